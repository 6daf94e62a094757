"""Plans for a CMake build tree: reads its variables, and writes the plan as CMake code."""

from __future__ import annotations

import contextlib
import json
import os
import shlex
import sys
from typing import Any

from triarch._backends import GPU_BACKENDS
from triarch._cmake.request import defaults, for_the_first_vendor, read_variables, request_of
from triarch._model import settings
from triarch._model.errors import TriarchError, printable
from triarch._model.plan import PLAN_FILE, Plan
from triarch._model.request import Request, Setting
from triarch._planning import profiles
from triarch._planning.decide import plan_here
from triarch._system.files import write_atomically
from triarch._system.quoting import cmake_error, cmake_text

_TREE_FORMAT = 1


def _hold_to_tree(plan: Plan, tree: dict[str, Any]) -> None:
    """CMake cannot swap a language or its compiler. New architectures rebuild by themselves."""
    tools = plan.toolchain
    now = {
        "backend": plan.backend,
        "compiler": tools.compiler if tools else "",
        "host compiler": tools.host_compiler if tools else "",
    }
    for what, value in now.items():
        if not tools and plan.target.is_gpu and what != "backend":
            continue  # it may yet be installed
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


def _missing(plan: Plan) -> dict[str, str]:
    """Returns the error of each missing part, which waits until the project needs that part."""
    return {
        f"MISSING_{part.upper() if part == 'compiler' else part}": cmake_error(error)
        for part, error in plan.missing.items()
    }


def _libraries(plan: Plan) -> dict[str, str]:
    results = {}
    for name, found in plan.libraries.items():
        # Naming /usr/include would break #include_next.
        folders = dict.fromkeys(f for f in found.include_dirs if f != "/usr/include")
        results[f"INCLUDE_DIRS_{name}"] = ";".join(folders)
        results[f"FILES_{name}"] = ";".join(found.files)
        results[f"DEFINITIONS_{name}"] = ";".join(found.definitions)
    return results


def _of_the_toolchain(plan: Plan) -> dict[str, str]:
    tools, backend = plan.tools, GPU_BACKENDS[plan.backend]
    writer, first = backend.flags, plan._replace(architectures=plan.architectures[:1])
    compiler = [tools.compiler, *tools.arguments]
    checking = [
        *writer.language_flags(first),
        *writer.compile_flags(plan),
        *writer.option_check_flags(),
    ]
    return {
        "DEVICE_COMPILER": shlex.join([*compiler, *tools.flags]),
        "OPTION_CHECK": shlex.join([*compiler, "-std=c++17", *checking]),
        "OPENMP_TOOLKIT": shlex.join(backend.openmp.toolkit_flags(tools)),
        "LANGUAGE_FLAGS": shlex.join(backend.flags.language_flags(plan)),
        "CHECK_FLAGS": shlex.join([*tools.arguments, *tools.flags]),
        "STANDARDS": ";".join(map(str, tools.standards)),
        "COMPILER_TITLE": tools.title,
        "SORT_INCLUDE_DIRS": ";".join(tools.sort_include_dirs),
        "RUNTIME_LIBRARY": tools.runtime_library,
        "NEWER_LIBSTDCXX": tools.newer_libstdcxx,
        "TOOL_DIR": tools.tool_dir,
        "ARCH_FLAGS": backend.arch.IN_FLAGS,
        "CODES": ",".join(dict.fromkeys([*plan.names, *plan.ptx])),
    }


def _has_compiler(plan: Plan) -> bool:
    return bool(plan.toolchain) or not plan.target.is_gpu


def _cmake_variables(plan: Plan) -> dict[str, str]:
    return plan.target.flags.cmake_variables(plan) if _has_compiler(plan) else {}


def _results(plan: Plan, request: Request, tree: dict[str, Any]) -> dict[str, str]:
    writer = plan.target.flags
    cmake_variables = _cmake_variables(plan)
    gpus, checked = GPU_BACKENDS.values(), request.get(settings.CHECK_ARCH.name)
    return {
        "BACKEND": plan.backend,
        "PLAN_FILE": os.environ.get(PLAN_FILE, ""),
        "ARCH": ";".join(plan.names),
        "SORT_LIBRARY": plan.target.sort_library,
        "SUMMARY": "\n".join(f"     {line}" for line in plan.summary()),
        "WARNINGS": "\n".join(f" Triarch: {printable(warning)}" for warning in plan.warnings),
        "COMPILE_FLAGS": ";".join(writer.compile_flags(plan) if _has_compiler(plan) else ()),
        **({**_of_the_toolchain(plan), **_libraries(plan)} if plan.toolchain else {}),
        "CHECK_ARCH": "ON" if checked and checked.as_switch() and plan.toolchain else "",
        "PROFILE": ";".join(plan.profiles),
        "PROFILES_FILE": profiles.file_for(request),
        "SNAPSHOTS": ";".join(request.snapshots()),
        "SETTINGS": ";".join(setting.name for setting in settings.ALL),
        "OTHERS_SETTINGS": ";".join(dict.fromkeys(name for gpu in gpus for name in gpu.settings)),
        "ARCH_SETTINGS": ";".join(
            name for gpu in gpus if gpu is plan.target for name in gpu.arch_options
        ),
        "VARIABLES": ";".join(cmake_variables),
        **cmake_variables,
        "TREE": json.dumps({**tree, "format": _TREE_FORMAT}),
    }


def _with_defaults(plan: Plan, written: dict[str, str]) -> Plan:
    """One may have been the user's after all, where it is just what CMake would have written."""
    why = "CMake or the project wrote it there as a default. Pass it with -D to ask for it"
    planned = _cmake_variables(plan)
    notes = (
        Setting(value, f"the cache's {name}").has_no_effect(why)
        for name, value in written.items()
        if name.endswith("_ARCHITECTURES") and value != planned.get(name, value)
    )
    return plan._replace(notes=(*plan.notes, *notes))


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
    variables = read_variables(variables_path)
    tree = json.loads(variables.get("_TRIARCH_TREE") or "{}")
    try:
        write_atomically(settings_path, _cache_entries())
        written = defaults(variables, tree)
        request = request_of({**variables, **dict.fromkeys(written, "")}, tree)
        request, others = for_the_first_vendor(request)
        plan = _with_defaults(plan_here(request), written)
        missing = _missing(plan)
        _hold_to_tree(plan, tree)
        if variables.get("SKBUILD"):
            _tell_the_terminal(plan)
        if os.environ.get(PLAN_FILE):
            write_atomically(os.environ[PLAN_FILE], json.dumps(_for_the_wheel(plan)))
        results = {**_results(plan, request, tree), **missing, "OTHER_VENDORS": ";".join(others)}
        results.update((f"ARCH_OF_{backend}", words) for backend, words in others.items())
        lines = (
            f"set_property(GLOBAL PROPERTY _TRIARCH_{name} {cmake_text(value)})\n"
            for name, value in results.items()
        )
        write_atomically(plan_path, "".join(lines))
    except TriarchError as error:
        print(cmake_error(error), file=sys.stderr)
        return 2
    return 0
