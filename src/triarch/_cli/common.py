"""The options and the output that several commands share."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from triarch._backends.machines import load_machines
from triarch._model import settings
from triarch._model.errors import printable
from triarch._model.machine import Machine
from triarch._model.plan import Plan
from triarch._model.request import Request, Setting
from triarch._model.settings import Definition

# These are the settings that a plan depends on.
PLAN_SETTINGS = tuple(setting for setting in settings.ALL if setting is not settings.CHECK_ARCH)


def add_settings(parser: argparse.ArgumentParser, *which: Definition) -> None:
    """Adds an option for each setting. The option of a list setting may be repeated."""
    for setting in which:
        option = f"--{setting.key}"
        described: dict[str, Any] = {"dest": setting.name, "help": setting.help}
        if setting.kind == "switch":
            parser.add_argument(option, action="store_const", const="ON", **described)
        else:
            action = "append" if setting.kind == "list" else "store"
            metavar = setting.metavar or setting.key.upper()
            parser.add_argument(option, action=action, metavar=metavar, **described)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def request(arguments: argparse.Namespace, environment: Mapping[str, str] = os.environ) -> Request:
    options = {}
    for setting in settings.ALL:
        value = getattr(arguments, setting.name, None) or ""
        text = ";".join(value) if isinstance(value, list) else value
        options[setting.name] = Setting(text, f"--{setting.key}")
    return Request(options, environment)


def machines(arguments: argparse.Namespace) -> list[Machine]:
    """Returns the machines in --machine or TRIARCH_MACHINE, or else this machine."""
    return load_machines(request(arguments).snapshots())


def print_json(document: object) -> None:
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
    if plan.selections:
        rows = [
            (card.name, card.arch or "unknown", card.address, "yes" if selected else "no", reason)
            for card, selected, reason in plan.selections
        ]
        print_table([("GPU", "arch", "address", "selected", "reason"), *rows])
        print()
    print("\n".join(plan.summary()))
    warn(plan.warnings)
