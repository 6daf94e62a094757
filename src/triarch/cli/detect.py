"""`triarch detect`."""

from __future__ import annotations

import argparse

from triarch import hardware
from triarch.cli import common
from triarch.planning.cards import detect


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_machine(parser)
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    common.show(detect(hardware.machines(common.snapshots(arguments))), as_json=arguments.json)
    return 0
