"""Plans for a CMake build tree: reads its variables, and writes the plan as CMake code."""

from __future__ import annotations

import contextlib
import json
import os
import shlex
import sys
from typing import Any

from triarch._backends import GPU_BACKENDS
from triarch._backends.common.search import TREE_COMPILER
from triarch._cmake import profiles
from triarch._model import settings
from triarch._model.errors import TriarchError, printable
from triarch._model.plan import PLAN_FILE, Plan
from triarch._model.request import Request, Setting, split_paths
from triarch._planning.decide import plan_here
from triarch._system.files import write_atomically
from triarch._system.quoting import cmake_text

# A build reconfigures by itself, often in a shell without the variables of the first configure. So
# the tree keeps these, as CMake keeps CXX.
_KEPT_VARIABLES = (
    *(setting.name for setting in settings.ALL),
    *(name for backend in GPU_BACKENDS.values() for name in backend.variables),
    "CMAKE_PREFIX_PATH",
)
_TREE_FORMAT = 1


def _read_variables(path: str) -> dict[str, str]:
    """Lines of NAME=VALUE, with each value in hexadecimal."""
    with open(path, encoding="ascii") as file:
        pairs = (line.strip().partition("=") for line in file)
        return {name: os.fsdecode(bytes.fromhex(value)) for name, _, value in pairs}


def _locate_snapshots(text: str, variables: dict[str, str], known: dict[str, str]) -> str:
    """CMake runs this in the build tree, so a relative path is resolved once and then kept."""
    if text not in known or not all(map(os.path.exists, known[text].split(";"))):
        bases = (os.environ.get("PWD", ""), variables["CMAKE_SOURCE_DIR"])
        paths = []
        for path in split_paths(text):
            places = [os.path.abspath(os.path.join(base, path)) for base in bases]
            paths.append(next(filter(os.path.exists, places), places[0]))
        known[text] = ";".join(paths)
    return known[text]


def _request(variables: dict[str, str], tree: dict[str, Any]) -> Request:
    options = {name: Setting(value, f"the option {name}") for name, value in variables.items()}
    options[TREE_COMPILER] = Setting(tree.get("compiler", ""), "")
    kept = {k: v for k, v in tree.get("environment", {}).items() if k not in os.environ}
    environment = {**os.environ, **kept}
    tree["environment"] = {k: environment[k] for k in _KEPT_VARIABLES if k in environment}
    machine = Request(options, environment, frozenset(kept)).get("TRIARCH_MACHINE")
    if machine:
        located = _locate_snapshots(machine.value, variables, tree.setdefault("snapshots", {}))
        options["TRIARCH_MACHINE"] = Setting(located, machine.origin)
    return Request(options, environment, frozenset(kept))


def _hold_to_tree(plan: Plan, tree: dict[str, Any]) -> None:
    """CMake cannot swap a language or its compiler. New architectures rebuild by themselves."""
    tools = plan.toolchain
    now = {
        "backend": plan.backend,
        "compiler": tools.compiler if tools else "",
        "host compiler": tools.host_compiler if tools else "",
    }
    for what, value in now.items():
        before = tree.get(what, value)
        if before != value and (
            what == "backend" or os.path.realpath(before) != os.path.realpath(value)
        ):
            why = f" ({plan.backend_reason})" if what == "backend" else ""
            raise TriarchError(
                f"this build tree's {what} is {before}, and it cannot change to {value}{why}.",
                "Configure it again with `cmake --fresh` and your options, or use another tree.",
            )
        tree[what] = before


def _results(plan: Plan, request: Request, tree: dict[str, Any]) -> dict[str, str]:
    writer = plan.target.flags
    cmake_variables = writer.cmake_variables(plan)
    tools = plan.toolchain
    return {
        "BACKEND": plan.backend,
        "ARCH": ";".join(plan.names),
        "SORT_LIBRARY": plan.target.sort_library,
        "SUMMARY": "\n".join(f"     {line}" for line in plan.summary()),
        "WARNINGS": "\n".join(f" Triarch: {printable(warning)}" for warning in plan.warnings),
        "COMPILE_FLAGS": ";".join(writer.compile_flags(plan)),
        "LANGUAGE_FLAGS": shlex.join(writer.language_flags(plan)),
        "SORT_INCLUDE_DIRS": ";".join(tools.sort_include_dirs) if tools else "",
        "RUNTIME_LIBRARY": tools.runtime_library if tools else "",
        "NEWER_LIBSTDCXX": tools.newer_libstdcxx if tools else "",
        "TOOL_DIR": tools.tool_dir if tools else "",
        "SNAPSHOTS": ";".join(request.snapshots()),
        "SETTINGS": ";".join(setting.name for setting in settings.ALL),
        "VARIABLES": ";".join(cmake_variables),
        **cmake_variables,
        "TREE": json.dumps({**tree, "format": _TREE_FORMAT}),
    }


def _for_the_wheel(plan: Plan) -> dict[str, object]:
    """Nothing that tells of the builder's machine."""
    whole = plan.as_json()
    kept = {key: whole[key] for key in ("backend", "architectures", "ptx", "sort_library")}
    return {**kept, "toolkit": plan.toolchain.toolkit if plan.toolchain else 0}


def _tell_the_terminal(plan: Plan) -> None:
    """pip hides the output of a build that succeeds."""
    with contextlib.suppress(OSError), open(os.ctermid(), "w", encoding="utf-8") as terminal:
        for caveat in plan.caveats():
            print(f"\nTriarch: {printable(caveat)}", file=terminal)


def _cache_entries() -> str:
    return "".join(
        f'set({setting.name} "" CACHE STRING {cmake_text(setting.help)})\n'
        for setting in settings.ALL
    )


def main(variables_path: str, settings_path: str, plan_path: str) -> int:
    """Each result becomes the global property _TRIARCH_<NAME>. Errors go to standard error."""
    variables = _read_variables(variables_path)
    tree = json.loads(variables.get("_TRIARCH_TREE") or "{}")
    try:
        write_atomically(settings_path, _cache_entries())
        request = _request(variables, tree)
        plan = plan_here(request)
        _hold_to_tree(plan, tree)
        if variables.get("SKBUILD"):
            _tell_the_terminal(plan)
        if os.environ.get(PLAN_FILE):
            write_atomically(os.environ[PLAN_FILE], json.dumps(_for_the_wheel(plan)))
        source_dir = variables["CMAKE_SOURCE_DIR"]
        results = {
            **_results(plan, request, tree),
            **profiles.properties(plan, request, source_dir),
        }
        lines = (
            f"set_property(GLOBAL PROPERTY _TRIARCH_{name} {cmake_text(value)})\n"
            for name, value in results.items()
        )
        write_atomically(plan_path, "".join(lines))
    except TriarchError as error:
        # CMake rewraps the lines of a message unless they are indented.
        print(" " + str(error).replace("\n", "\n "), file=sys.stderr)
        return 2
    return 0
