"""Plans for a CMake build tree: reads its variables, and writes the plan as CMake code."""

from __future__ import annotations

import contextlib
import json
import os
import shlex
from typing import Any

from triarch._backends import GPU_BACKENDS
from triarch._cmake import kokkos, language_flags, targets
from triarch._cmake.commands import Commands
from triarch._cmake.plan_setup import setup_of
from triarch._cmake.request import defaults, for_the_first_vendor, read_variables, request_of
from triarch._cmake.setup import Setup
from triarch._model import settings
from triarch._model.errors import TriarchError, printable
from triarch._model.plan import PLAN_FILE, Plan
from triarch._model.request import Request, Setting
from triarch._planning import pytorch
from triarch._planning.decide import plan_here
from triarch._system.files import write_atomically
from triarch._system.quoting import cmake_error

_TREE_FORMAT = 1


def _hold_to_tree(plan: Plan, tree: dict[str, Any]) -> None:
    """Refuses a plan that changes the tree's backend or compilers, and records them in `tree`.

    CMake cannot swap a language or its compiler. New architectures just cause a rebuild.
    """
    tools = plan.toolchain
    now = {
        "backend": plan.backend,
        "compiler": tools.compiler if tools else "",
        "host compiler": tools.host_compiler if tools else "",
    }
    for what, value in now.items():
        if not tools and plan.target.is_gpu and what != "backend":
            continue  # the compiler may yet be installed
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


def _has_compiler(plan: Plan) -> bool:
    return "compiler" not in plan.missing


def _cmake_variables(plan: Plan) -> dict[str, str]:
    return plan.target.flags.cmake_variables(plan) if _has_compiler(plan) else {}


def _properties(plan: Plan, setup: Setup, tree: dict[str, Any]) -> dict[str, str]:
    """Returns what CMake itself needs of the plan, to enable the language and to report."""
    variables = {
        **_cmake_variables(plan),
        "TRIARCH_BACKEND_USED": plan.backend,
        "TRIARCH_ARCH_USED": ";".join(plan.names),
        "TRIARCH_SORT_LIBRARY": plan.target.sort_library,
    }
    watched = [name for name, each in setup.settings.items() if each.names_architectures]
    found = {
        "BACKEND": plan.backend,
        "FOLLOWS_TORCH": "ON" * bool(plan.pytorch),
        "SETTINGS": ";".join(setup.own_settings),
        "OTHERS_SETTINGS": ";".join(n for n in setup.settings if n not in setup.own_settings),
        "WATCHED_SETTINGS": ";".join([*setup.own_settings, *watched]),
        "TREE": json.dumps({**tree, "format": _TREE_FORMAT}),
        "VARIABLES": ";".join(variables),
        **variables,
    }
    if "compiler" in plan.missing:
        found["MISSING_COMPILER"] = cmake_error(plan.missing["compiler"])
    if language := setup.language:
        found.update(
            LANGUAGE=language.enabled_as,
            MODULE_FOLDER=language.module_folder,
            NONUNIFORM_GRIDS="ON" * setup.nonuniform_grids,
            CHECK_ARCH="ON" * setup.checks_architectures,
            CHECK_ENVIRONMENT=";".join(language.check_environment),
            CHECK_FLAGS=shlex.join([*setup.compiler[1:], *language.check_flags]),
            LANGUAGE_FLAGS=shlex.join(setup.language_flags),
            STANDARDS=";".join(map(str, setup.standards)),
            NEWER_LIBSTDCXX=setup.newer_libstdcxx,
            RUNTIME_LIBRARY=plan.toolchain.runtime_library if plan.toolchain else "",
        )
    return found


def _add_plan(commands: Commands, plan: Plan, setup: Setup, request: Request) -> None:
    summary = "".join(f"\n     {line}" for line in plan.summary())
    commands.add("message", "STATUS", f"Triarch:{summary}")
    if plan.warnings:
        lines = (f" Triarch: {printable(warning)}" for warning in plan.warnings)
        commands.add("message", "WARNING", "\n".join(lines))
    torch_version = setup.torch_folder and f"{setup.torch_folder}/version.py"
    inputs = filter(None, [*request.snapshots(), setup.profiles_file, torch_version])
    depends = ("DIRECTORY", "APPEND", "PROPERTY", "CMAKE_CONFIGURE_DEPENDS")
    commands.add("set_property", *depends, *inputs)
    targets.define(commands, plan, setup.language)


def _with_defaults(plan: Plan, written: dict[str, str]) -> Plan:
    """Adds a note for each cached list of architectures that was ignored as a default.

    The user may have meant such a list, if it happens to equal what CMake would have written.
    """
    why = "CMake or the project wrote it there as a default. Pass it with -D to ask for it"
    planned = _cmake_variables(plan)
    notes = (
        Setting(value, f"the cache's {name}").has_no_effect(why)
        for name, value in written.items()
        if name.endswith("_ARCHITECTURES") and value != planned.get(name, value)
    )
    return plan._replace(notes=(*plan.notes, *notes))


def _for_the_wheel(plan: Plan) -> dict[str, object]:
    """Returns the parts of the plan that go into a wheel, with nothing about the build machine."""
    whole = plan.as_json()
    keys = ("backend", "architectures", "ptx", "sort_library", "torch")
    kept = {key: whole[key] for key in keys if key in whole}
    return {**kept, "toolkit": plan.toolchain.toolkit if plan.toolchain else 0}


def _tell_the_terminal(plan: Plan) -> None:
    """Prints the plan's caveats to the terminal, as pip hides the output of a successful build."""
    with contextlib.suppress(OSError), open(os.ctermid(), "w", encoding="utf-8") as terminal:
        for caveat in plan.caveats():
            print(f"\nTriarch: {printable(caveat)}", file=terminal)


def _plan_tree(commands: Commands, variables: dict[str, str], folder: str) -> None:
    tree = json.loads(variables.get("_TRIARCH_TREE") or "{}")
    written = defaults(variables, tree)
    request = request_of({**variables, **dict.fromkeys(written, "")}, tree)
    request, others = for_the_first_vendor(request)
    plan = _with_defaults(plan_here(request), written)
    _hold_to_tree(plan, tree)
    if variables.get("SKBUILD"):
        _tell_the_terminal(plan)
    if os.environ.get(PLAN_FILE):
        write_atomically(os.environ[PLAN_FILE], json.dumps(_for_the_wheel(plan)))
    setup = setup_of(plan, request, variables, _cmake_variables(plan))
    if torch := pytorch.extension(plan, request):
        targets.define_torch(commands, torch, setup.language, folder)
        setup = setup._replace(torch_definitions=torch.vendor_definitions)
    setup.save(f"{folder}/setup.json")

    _add_plan(commands, plan, setup, request)
    properties = {**_properties(plan, setup, tree), "OTHER_VENDORS": ";".join(others)}
    properties["KOKKOS"] = kokkos.describe(plan, request)
    properties.update((f"ARCH_OF_{backend}", words) for backend, words in others.items())
    if setup.language:
        names = (gpu.toolchain.language for gpu in GPU_BACKENDS.values())
        for name in (name for name in names if name != setup.language.enabled_as):
            language_flags.initialise(commands, name, variables, os.environ)
        # A wheel gets no path to the runtime: it is for other machines, and finds one on import.
        is_wheel = setup.plan_file and variables.get("SKBUILD_STATE") == "wheel"
        name = "CMAKE_INSTALL_RPATH_USE_LINK_PATH"
        if setup.language.keeps_runtime_path and not is_wheel:
            properties.update({"DEFAULTS": name, name: "ON"})
    for name, value in properties.items():
        commands.add("set_property", "GLOBAL", "PROPERTY", f"_TRIARCH_{name}", value)
    # CMake warns of each -D that nothing reads, so read the options that the plan has looked up.
    for name in sorted(request.asked & variables.keys()):
        commands.add("get_directory_property", "_triarch_read", "DEFINITION", name)


def main(folder: str) -> int:
    """Reads variables.json in the tree's folder for Triarch, and writes plan.cmake there."""
    commands = Commands()
    for setting in settings.ALL:
        commands.add("set", setting.name, "", "CACHE", "STRING", setting.help)
    try:
        _plan_tree(commands, read_variables(f"{folder}/variables.json"), folder)
    except TriarchError as error:
        commands.fail(error)
    commands.write(f"{folder}/plan.cmake")
    return 0
