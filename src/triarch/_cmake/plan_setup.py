"""Makes a build tree's `Setup` from its plan."""

from __future__ import annotations

import os
from collections.abc import Mapping

from triarch._backends import GPU_BACKENDS
from triarch._backends.common import commands
from triarch._cmake.setup import Setup, Watched
from triarch._model import settings
from triarch._model.plan import PLAN_FILE, Plan
from triarch._model.request import Request
from triarch._planning import profiles
from triarch._system import locations


def _with_toolchain(setup: Setup, plan: Plan, request: Request) -> Setup:
    tools, backend = plan.tools, GPU_BACKENDS[plan.backend]
    first = plan._replace(architectures=plan.architectures[:1])
    strict = setup.language.strict_flags if setup.language else ()
    checked = request.get(settings.CHECK_ARCH.name)
    given = commands.flag_settings(request, backend.toolchain)
    kokkos = backend.flags.kokkos(plan, request.environment)
    return setup._replace(
        links_with_kokkos=bool(kokkos.language_options) or kokkos.relocatable,
        codes=tuple(dict.fromkeys([*plan.names, *plan.ptx])),
        compiler=(tools.compiler, *tools.arguments, *tools.flags),
        compiler_title=tools.title,
        language_flags=backend.flags.language_flags(plan),
        probe_command=(
            *(tools.compiler, *tools.arguments, *backend.flags.language_flags(first)),
            *(*backend.flags.compile_flags(plan), *strict, *setup.probe_command),
        ),
        planned_flags=[word.strip("'\"") for setting in given for word in setting.value.split()],
        include_dirs=plan.include_dirs,
        standards=tools.standards,
        newer_libstdcxx=tools.newer_libstdcxx,
        tool_dir=tools.tool_dir,
        openmp_toolkit=backend.openmp.toolkit_flags(tools),
        architecture_flags=backend.arch.IN_FLAGS,
        nonuniform_grids=backend.nonuniform_grids,
        checks_architectures=bool(checked and checked.as_switch()),
    )


def setup_of(
    plan: Plan, request: Request, seen: Mapping[str, str], planned: Mapping[str, str]
) -> Setup:
    """Returns a plan's setup. `seen` has the tree's variables, and `planned` the plan's."""
    gpus = GPU_BACKENDS.values()
    own = [setting.name for setting in settings.ALL]
    lists = [name for gpu in gpus if gpu is plan.target for name in gpu.arch_options]
    watched = {
        name: Watched(
            seen.get(name, ""), seen.get(f"{name}.cached", ""), planned.get(name, ""), name in lists
        )
        for name in (*own, *(name for gpu in gpus for name in gpu.settings))
    }
    in_environment = {
        source.language: {name: os.environ.get(name, "") for name in source.flag_variables}
        for source in (gpu.toolchain for gpu in gpus)
    }
    language = None if "compiler" in plan.missing else plan.target.cmake.describe(plan)
    on_the_host = language.source_flags if language and not plan.toolchain else ()
    setup = Setup(
        plan.backend,
        language,
        plan.names,
        missing={name: (error.what, *error.details) for name, error in plan.missing.items()},
        settings=watched,
        own_settings=own,
        probe_command=("-std=c++17", "-isystem", locations.include_dir(), *on_the_host),
        flags_in_environment=in_environment,
        profiles=plan.profiles,
        profiles_file=profiles.file_for(request),
        torch_folder=plan.pytorch.folder if plan.pytorch else "",
        plan_file=os.environ.get(PLAN_FILE, ""),
    )
    return _with_toolchain(setup, plan, request) if plan.toolchain else setup
