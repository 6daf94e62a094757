"""`triarch env`."""

from __future__ import annotations

import argparse
import os
import shlex
from collections.abc import Iterator

from triarch._backends import GPU_BACKENDS
from triarch._backends.common.variables import needed_flags
from triarch._cli import common, kokkos
from triarch._model.plan import Plan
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


def _linker_flags(plan: Plan) -> list[str]:
    """With the project's own libstdc++, a runtime that needs a newer one would not link."""
    library = plan.toolchain.newer_libstdcxx if plan.toolchain else ""
    if not library:
        return []
    # These flags come before the objects, where --as-needed would drop the library.
    kept = ["-Wl,--push-state,--no-as-needed", library, "-Wl,--pop-state"]
    return [*kept, f"-Wl,-rpath,{os.path.dirname(library)}"]


def _language(plan: Plan) -> str:
    return GPU_BACKENDS[plan.backend].toolchain.language if plan.toolchain else "CXX"


def _flags_for_shell(plan: Plan) -> Iterator[tuple[str, str]]:
    """The user's own flags stay, and come last so that they win."""
    needed = {f"{_language(plan)}FLAGS": needed_flags(plan), "LDFLAGS": _linker_flags(plan)}
    for name, flags in needed.items():
        ours, own = shlex.join(flags), os.environ.get(name, "")
        if ours:  # The variable holds them already if this command has run in the shell before.
            yield name, own if ours in own else f"{ours} {own}".strip()


def _flags_for_cmake(plan: Plan) -> dict[str, str]:
    """CMake joins these variables to the flags in the environment."""
    links = dict.fromkeys(("EXE_LINKER", "SHARED_LINKER", "MODULE_LINKER"), _linker_flags(plan))
    needed = {_language(plan): needed_flags(plan), **links}
    return {f"CMAKE_{use}_FLAGS_INIT": shlex.join(flags) for use, flags in needed.items() if flags}


def run(arguments: argparse.Namespace) -> int:
    plan = plan_here(common.request(arguments))
    writer = plan.target.flags
    answer = {
        "TRIARCH_BACKEND_USED": plan.backend,
        "TRIARCH_ARCH_USED": ";".join(plan.names),
        "TRIARCH_SORT_LIBRARY": plan.target.sort_library,
    }
    roots = kokkos.package_roots(plan)
    for_shell = {**writer.environment(plan), **kokkos.environment(plan), **roots}
    for_shell.update(_flags_for_shell(plan))
    # A file for `cmake -C` cannot change the environment in which the build runs.
    shell = os.environ if arguments.format == "cmake" else {**os.environ, **for_shell}
    for_cmake = {**writer.cmake_variables(plan), **kokkos.cmake_variables(plan, shell)}
    variables = {
        **answer,
        **for_shell,
        # Single words only, so that an unquoted $TRIARCH_CMAKE_ARGS is safe. CMake takes the
        # compilers from the environment.
        "TRIARCH_CMAKE_ARGS": " ".join(
            f"-D{name}={value}" for name, value in for_cmake.items() if "COMPILER" not in name
        ),
    }
    if arguments.format == "json":
        common.print_json(variables)
    elif arguments.format == "cmake":
        for name, value in {**for_cmake, **roots, **_flags_for_cmake(plan)}.items():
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
