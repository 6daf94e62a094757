"""Finds a compiler that can build the architectures."""

from __future__ import annotations

import re
from collections.abc import Sequence

from triarch._backends import GPU_BACKENDS
from triarch._backends.common import commands
from triarch._backends.common.search import candidates
from triarch._model.backend import GpuBackend
from triarch._model.plan import Plan
from triarch._model.request import Request
from triarch._model.toolchain import (
    BuildCommand,
    BuildTarget,
    NoToolchainError,
    Toolchain,
    UnsuitableError,
)
from triarch._planning import pytorch
from triarch._system import locations


def _build_command(request: Request, backend: GpuBackend, profile: Sequence[str]) -> BuildCommand:
    """Returns the probes' command, which has the flags that CMake and `triarch flags` are given."""
    given = commands.user_flags(request, backend.toolchain)
    names = ("CMAKE_CXX_STANDARD", f"CMAKE_{backend.toolchain.language}_STANDARD")
    asked = [int(s.value) for s in map(request.option, names) if s and re.match(r"2\d$", s.value)]

    def command(tools: Toolchain) -> list[str]:
        plan = Plan(backend, "", backend.merged(tools.architectures), toolchain=tools)
        standard = max(number for number in tools.standards if number <= max(asked, default=17))
        ours = plan.device_flags(locations.include_dir(), standard)
        # -w keeps the user's -Werror from failing on a warning that the probe itself causes.
        return [tools.compiler, *tools.arguments, *ours, *given, *profile, "-w"]

    return command


def _is_known(target: BuildTarget) -> bool:
    """Returns whether Triarch knows all the chips, and so which toolkit would build for them."""
    age = GPU_BACKENDS[target.backend].arch.age
    return {age(arch.name) for arch in target.architectures} <= set(map(age, target.known))


def find(request: Request, target: BuildTarget, profile_flags: Sequence[str] = ()) -> Toolchain:
    """Returns the user's compiler, or else the first that can build the target.

    Failing that, it takes one whose minor version is not PyTorch's, and then one that lacks only
    the sort library. An installation that the user named need not have PyTorch's minor version.
    """
    backend = GPU_BACKENDS[target.backend]
    source, command = backend.toolchain, _build_command(request, backend, profile_flags)
    request = commands.with_parts_in_flags(request, source)
    obstacles: list[UnsuitableError] = []
    without_sort: list[Toolchain] = []
    of_another_minor: list[Toolchain] = []
    named = False
    for candidate in candidates(request, source):
        named = candidate.named
        try:
            tools = source.probe(candidate, request, target, command)
            tools = pytorch.checked(tools, target, source)
        except UnsuitableError as obstacle:
            obstacles.append(obstacle)
            continue
        passed_over = tuple(f"Passed over: {obstacle.reason}" for obstacle in obstacles)
        tools = tools._replace(notes=passed_over + tools.notes)
        if tools.sort_obstacle:
            obstacles.append(tools.sort_obstacle)
            without_sort.append(tools)
        elif target.toolkit in ("", tools.version) or candidate.origin in source.roots:
            return tools
        else:
            obstacles.append(UnsuitableError(f"{tools.title} is not of PyTorch's minor version."))
            of_another_minor.append(tools)
    if next_best := [*of_another_minor, *without_sort]:
        return next_best[0]

    reasons = [obstacle.reason for obstacle in obstacles]
    reasons = reasons or [f"Found no {source.programs[0].rpartition('/')[2]}."]
    wheel = ""
    if source.compiler_wheel and not named and request.option("SKBUILD"):
        wheel, remark = source.compiler_wheel(target)
        reasons.append(remark)
    # A user who names a compiler only needs to know its fault.
    if (not named or target.toolkit) and _is_known(target):
        reasons.append(source.without_root(target))
    fix = next((obstacle.fix for obstacle in obstacles if obstacle.fix), source.install)
    raise NoToolchainError(reasons, fix, named=named, wheel=wheel)
