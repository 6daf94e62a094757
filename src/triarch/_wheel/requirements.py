"""The wheels that a build needs because the machine lacks a part of the toolchain."""

from __future__ import annotations

from importlib.util import find_spec

from triarch._backends.machines import load_machines
from triarch._inspect.containers import READERS
from triarch._model import settings
from triarch._model.errors import TriarchError
from triarch._model.request import Request
from triarch._model.toolchain import BuildTarget, NoToolchainError, Toolchain
from triarch._planning import toolchains
from triarch._planning.decide import decide


def for_build(request: Request) -> list[str]:
    """Plans as if the vendors' wheels were installed, and names those that the plan then uses."""
    wanted: dict[str, str] = {}

    def find(target: BuildTarget) -> Toolchain:
        try:
            return toolchains.find(request, target)
        except NoToolchainError as missing:
            if not missing.wheel:
                raise
            wanted[target.backend] = missing.wheel
            return Toolchain("", missing.wheel, "", target.architectures)

    try:
        plan = decide(load_machines(request.snapshots()), request, find)
    except TriarchError:
        return []  # the project's CMake code may still change the request, and reports what is left
    check = request.get(settings.CHECK_ARCH.name)
    inspected = check and check.as_switch() and plan.target.is_gpu
    lacking = [name for name, module in READERS.items() if inspected and not find_spec(module)]
    return [*([wanted[plan.backend]] if plan.backend in wanted else []), *lacking]
