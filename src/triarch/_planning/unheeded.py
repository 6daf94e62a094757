"""Makes a note for each setting of a request that the plan does not follow."""

from __future__ import annotations

import os
from collections.abc import Iterator

from triarch._backends import BACKENDS, GPU_BACKENDS
from triarch._backends.common import commands
from triarch._model import settings
from triarch._model.errors import TriarchError
from triarch._model.paths import split_paths
from triarch._model.plan import Plan
from triarch._model.request import Request, Setting
from triarch._model.toolchain import Toolchain, ToolchainSource
from triarch._planning.resolve import ArchSetting, ResolvedRequest

_Unheeded = Iterator[tuple[Setting, str]]  # each ignored setting, with the reason


def notes(request: Request, resolved: ResolvedRequest, plan: Plan) -> tuple[str, ...]:
    found = [*_outranked(request), *_architectures(request, resolved, plan)]
    for gpu in GPU_BACKENDS.values():
        if gpu.name in request.other_vendors:
            continue
        if gpu is not plan.target:
            named = request.ranked(gpu.toolchain.settings)
            found += [(setting, f"the backend is {plan.backend}") for setting in named]
        elif plan.toolchain:
            found += _toolchain(request, gpu.toolchain, plan.toolchain)
        elif "compiler" in plan.missing:
            named = request.ranked(gpu.toolchain.settings)
            found += [(setting, "no device compiler is usable") for setting in named]
    first_reasons = dict(reversed(found))
    return tuple(s.has_no_effect(first_reasons[s]) for s in dict.fromkeys(s for s, _ in found))


def _outranked(request: Request) -> _Unheeded:
    for name in (setting.name for setting in settings.ALL if setting is not settings.ARCH):
        option, variable = request.option(name), request.variable(name)
        # A build tree copies the snapshots' variable to an option with absolute paths.
        is_copy = option and variable and option.origin == variable.origin
        if option and variable and not is_copy and option.value.lower() != variable.value.lower():
            yield variable, f"{option.origin} comes first"
    for language in (gpu.toolchain.language for gpu in GPU_BACKENDS.values()):
        option = request.option(f"CMAKE_{language}_FLAGS")
        variable = request.variable(f"{language}FLAGS")
        if option and variable and f" {variable.value} " not in f" {option.value} ":
            yield variable, f"{option.origin} comes first"


def _is_built(given: ArchSetting, plan: Plan) -> bool:
    try:
        wanted = given.parse()
    except TriarchError:
        return False
    chosen = {s.device.arch for s in plan.selections if s.device.backend == plan.backend}
    native = chosen if "native" in wanted.keywords else set()
    return (
        wanted.keywords <= {"native"}
        and {arch.name for arch in wanted.architectures} | native <= set(plan.names)
        and (not wanted.architectures or wanted.backend == plan.backend)
    )


def _architectures(request: Request, resolved: ResolvedRequest, plan: Plan) -> _Unheeded:
    lists, flags, site = resolved.arch_settings[plan.target]
    own = {given.setting for given in (*lists, *flags, *site)}
    for name in request.other_vendors:
        own |= {given.setting for kind in resolved.arch_settings[BACKENDS[name]] for given in kind}
    for given in (*lists[1:], *site):
        if not _is_built(given, plan):
            why = f"the architectures are {plan.arch_reason}"
            yield given.setting, why if plan.target.is_gpu else f"the backend is {plan.backend}"
    for backend in BACKENDS.values():
        for given in (given for kind in resolved.arch_settings[backend] for given in kind):
            if given.setting not in own:
                fix = f". TRIARCH_BACKEND={backend.name} builds it" if plan.fell_back else ""
                yield given.setting, f"the backend is {plan.backend}{fix}"


def _holds(folder: str, path: str) -> bool:
    places = ((resolve(folder), resolve(path)) for resolve in (os.path.abspath, os.path.realpath))
    return any(os.path.commonpath(pair) == pair[0] for pair in places)


def _uses(tools: Toolchain, path: str) -> bool:
    """Returns whether the path is part of the toolchain, above a part, or in its installation."""
    used = (tools.compiler, tools.root, tools.host_compiler, tools.runtime_library, *tools.parts)
    inside = tools.root not in ("", "/", "/usr") and _holds(tools.root, path)
    return inside or any(_holds(path, part) for part in filter(None, used))


def _toolchain(request: Request, source: ToolchainSource, tools: Toolchain) -> _Unheeded:
    def is_program(setting: Setting, path: str) -> bool:
        found = commands.parse(request, setting.value)
        return bool(found and path and os.path.samefile(found.program, path))

    why = f"the compiler is {tools.title}"
    for setting in request.ranked(*source.compilers):
        if not is_program(setting, tools.compiler):
            yield setting, why
    for setting in request.ranked((*source.roots, *source.parts)):
        if commands.parse(request, setting.value):
            if not is_program(setting, tools.host_compiler):
                host = tools.host_compiler or "not named by it"
                yield setting, f"the host compiler is {host}"
        elif not any(_uses(tools, path) for path in split_paths(setting.value)):
            yield setting, f"the build takes nothing from there, and {why}"
    for setting, name in request.ranked(tuple(source.ignored)).items():
        if not setting.is_off and setting.value.lower() not in source.harmless:
            yield setting, source.ignored[name]
