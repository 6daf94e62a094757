"""The wheels that a build needs because the machine lacks a part of the toolchain."""

from __future__ import annotations

from collections.abc import Sequence

from triarch._backends import GPU_BACKENDS
from triarch._backends.machines import load_machines
from triarch._inspect.containers import absent_readers
from triarch._model.errors import TriarchError
from triarch._model.request import Request
from triarch._model.toolchain import BuildTarget, NoToolchainError, Toolchain
from triarch._planning import profiles, toolchains
from triarch._planning.decide import decide


def for_build(request: Request, libraries: Sequence[str]) -> list[str]:
    """Plans as if the vendors' wheels were installed, and names those that the plan then uses."""
    wanted: dict[str, list[str]] = {}

    def find(target: BuildTarget) -> Toolchain:
        flags = profiles.chosen(request).on(target.backend).flags
        try:
            tools = toolchains.find(request, target, flags)
        except NoToolchainError as missing:
            if not missing.wheel:
                raise
            source = GPU_BACKENDS[target.backend].toolchain
            wanted[target.backend] = [missing.wheel, *source.library_wheels(libraries)]
            return Toolchain("", missing.wheel, "", target.architectures)
        if tools.sort_obstacle and tools.sort_obstacle.wheel:
            wanted[target.backend] = [tools.sort_obstacle.wheel]
            return tools._replace(sort_obstacle=None)
        return tools

    try:
        plan = decide(load_machines(request.snapshots()), request, find)
    except TriarchError:
        return []  # the project's CMake code may still fix the request, and otherwise reports it
    lacking = absent_readers() if plan.target.is_gpu else []
    return [*wanted.get(plan.backend, ()), *lacking]
