"""The wheels that a build needs because the machine lacks a part of the toolchain."""

from __future__ import annotations

from triarch import hardware, toolchains
from triarch.errors import TriarchError
from triarch.planning.decide import decide
from triarch.settings import Request
from triarch.toolchains import Need, NoToolchainError, Toolchain


def for_build(request: Request) -> list[str]:
    """Plans as if the vendors' wheels were installed, and names those that the plan then uses."""
    wanted: dict[str, str] = {}

    def find(need: Need) -> Toolchain:
        try:
            return toolchains.find(request, need)
        except NoToolchainError as missing:
            if not missing.wheel:
                raise
            wanted[need.backend] = missing.wheel
            return Toolchain("", missing.wheel, "", need.architectures)

    try:
        plan = decide(hardware.machines(request.snapshots()), request, find)
    except TriarchError:
        return []  # the project's CMake code may still change the request, and reports what is left
    return [wanted[plan.backend]] if plan.backend in wanted else []
