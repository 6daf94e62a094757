"""`triarch plan`, which shows the whole decision with its reasons."""

from __future__ import annotations

import argparse

from triarch._cli import common
from triarch._model.plan import FORMAT_OF_SEVERAL
from triarch._planning.decide import plan_here
from triarch._planning.resolve import several_vendors


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_settings(parser, *common.PLAN_SETTINGS)
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    request = common.request(arguments)
    lists = several_vendors(request)
    each = [request.for_one_vendor(lists[name], frozenset(lists) - {name}) for name in lists]
    plans = [plan_here(one) for one in each or [request]]
    for plan in plans:
        plan.require("compiler")
    if arguments.json and len(plans) > 1:
        common.print_json({"format": FORMAT_OF_SEVERAL, "builds": [p.as_json() for p in plans]})
        return 0
    for number, plan in enumerate(plans):
        if number:
            print()
        common.show(plan, as_json=arguments.json)
    return 0
