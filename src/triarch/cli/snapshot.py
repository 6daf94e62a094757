"""`triarch snapshot`."""

from __future__ import annotations

import argparse
import json

from triarch.files import write_atomically
from triarch.hardware import examine
from triarch.hardware.facts import LiveFacts
from triarch.hardware.snapshot import document_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help="write to a file, atomically")
    parser.add_argument("--json", action="store_true", help="a snapshot is always JSON")


def run(arguments: argparse.Namespace) -> int:
    facts = LiveFacts()
    examine(facts)
    text = json.dumps(document_of(facts), indent=1) + "\n"
    if arguments.output:
        write_atomically(arguments.output, text)
    else:
        print(text, end="")
    return 0
