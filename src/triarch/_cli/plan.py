"""`triarch plan`."""

from __future__ import annotations

import argparse

from triarch._cli import common
from triarch._planning.decide import plan_here


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_settings(parser, *common.PLAN_SETTINGS)
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    plan = plan_here(common.request(arguments))
    plan.require("compiler")
    common.show(plan, as_json=arguments.json)
    return 0
