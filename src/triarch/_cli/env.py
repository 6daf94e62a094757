"""`triarch env`."""

from __future__ import annotations

import argparse
import shlex

from triarch._cli import common, kokkos
from triarch._planning.decide import plan_here
from triarch._system.quoting import cmake_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_settings(parser, *common.PLAN_SETTINGS)
    parser.add_argument(
        "--format",
        choices=("sh", "json", "cmake"),
        default="sh",
        help="sh for eval, json, or cmake for `cmake -C FILE`",
    )
    parser.add_argument(
        "--json", action="store_const", const="json", dest="format", help="--format json"
    )


def run(arguments: argparse.Namespace) -> int:
    plan = plan_here(common.request(arguments))
    writer = plan.target.flags
    answer = {
        "TRIARCH_BACKEND_USED": plan.backend,
        "TRIARCH_ARCH_USED": ";".join(plan.names),
        "TRIARCH_SORT_LIBRARY": plan.target.sort_library,
    }
    for_cmake = {**writer.cmake_variables(plan), **kokkos.cmake_variables(plan)}
    variables = {
        **answer,
        **writer.environment(plan),
        **kokkos.environment(plan),
        # Single words only, so that an unquoted $TRIARCH_CMAKE_ARGS is safe. CMake takes the
        # compilers from the environment.
        "TRIARCH_CMAKE_ARGS": " ".join(
            f"-D{name}={value}" for name, value in for_cmake.items() if "COMPILER" not in name
        ),
    }
    if arguments.format == "json":
        common.print_json(variables)
    elif arguments.format == "cmake":
        for name, value in for_cmake.items():
            print(f'set({name} {cmake_text(value)} CACHE STRING "From triarch env" FORCE)')
    else:
        for name, value in variables.items():
            print(f"export {name}={shlex.quote(value)}")
    unused = "The profiles' flags are in no variable. `triarch flags` prints them."
    common.warn(
        [
            *plan.caveats(),
            *filter(None, [kokkos.problem(plan), unused if plan.profile_flags else ""]),
        ]
    )
    return 0
