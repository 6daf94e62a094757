"""`triarch snapshot`, which prints this machine's raw facts, to build for it elsewhere."""

from __future__ import annotations

import argparse
import json

from triarch._backends.machines import detect_machine
from triarch._hardware.snapshot import document_of
from triarch._hardware.system import LiveSystem
from triarch._system.files import write_atomically


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help="write to a file, atomically")
    parser.add_argument("--json", action="store_true", help="a snapshot is always JSON")


def run(arguments: argparse.Namespace) -> int:
    system = LiveSystem()
    detect_machine(system)
    text = json.dumps(document_of(system), indent=1) + "\n"
    if arguments.output:
        write_atomically(arguments.output, text)
    else:
        print(text, end="")
    return 0
