"""The options and the output that several commands share."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from triarch.errors import printable
from triarch.planning.plan import Plan
from triarch.settings import Request, Setting

TYPE_CHECKING = False
if TYPE_CHECKING:
    import argparse


def add_machine(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--machine",
        action="append",
        default=[],
        metavar="FILE",
        help="use a snapshot in place of this machine; may be repeated",
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_request(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--backend", default="", help="auto, cuda, hip, sycl or cpu")
    parser.add_argument(
        "--arch",
        action="append",
        default=[],
        help="such as sm_90, gfx942, pvc, H100, native or all",
    )
    parser.add_argument("--require-gpu", action="store_true", help="refuse to fall back to the CPU")
    add_machine(parser)


def snapshots(given: list[str]) -> list[str]:
    return given or Request({}, os.environ).snapshots()


def request(arguments: argparse.Namespace) -> Request:
    options = {
        "TRIARCH_BACKEND": Setting(arguments.backend, "--backend"),
        "TRIARCH_ARCH": Setting(";".join(arguments.arch), "--arch"),
        "TRIARCH_REQUIRE_GPU": Setting("ON" if arguments.require_gpu else "", "--require-gpu"),
        "TRIARCH_MACHINE": Setting(";".join(arguments.machine), "--machine"),
    }
    return Request(options, os.environ)


def print_json(document: object) -> None:
    import json

    print(json.dumps(document, indent=2))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip())


def warn(warnings: Sequence[str]) -> None:
    sys.stdout.flush()
    for warning in warnings:
        print(f"Triarch: warning: {printable(warning)}", file=sys.stderr)


def show(plan: Plan, *, as_json: bool) -> None:
    if as_json:
        print_json(plan.as_json())
        return
    if plan.verdicts:
        rows = [
            (card.name, card.arch or "unknown", card.address, "yes" if selected else "no", reason)
            for card, selected, reason in plan.verdicts
        ]
        print_table([("GPU", "arch", "address", "selected", "reason"), *rows])
        print()
    print("\n".join(plan.summary()))
    warn(plan.warnings)
