"""`triarch detect`."""

from __future__ import annotations

from triarch import hardware
from triarch.cli import common
from triarch.planning.cards import detect

TYPE_CHECKING = False
if TYPE_CHECKING:
    import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_machine(parser)
    common.add_json(parser)


def report(machines: list[str], *, as_json: bool) -> int:
    common.show(detect(hardware.machines(common.snapshots(machines))), as_json=as_json)
    return 0


def run(arguments: argparse.Namespace) -> int:
    return report(arguments.machine, as_json=arguments.json)
