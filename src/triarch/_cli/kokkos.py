"""A plan in Kokkos's variables."""

from __future__ import annotations

import os
from collections.abc import Mapping

from triarch._model.kokkos import KokkosBuild
from triarch._model.plan import Plan


def _build(plan: Plan, shell: Mapping[str, str] = os.environ) -> KokkosBuild | None:
    """Nothing unless the plan is for one architecture that Kokkos has a name for."""
    build = plan.target.flags.kokkos(plan, shell)
    return build if build.arch and len(plan.names) == 1 else None


def problem(plan: Plan) -> str:
    """Why Kokkos is given no variables, if that is so."""
    if not plan.target.is_gpu or _build(plan):
        return ""
    why = (
        "builds for one architecture" if len(plan.names) > 1 else f"has no name for {plan.names[0]}"
    )
    return f"Kokkos {why}, so its variables are left out."


def cmake_variables(plan: Plan, shell: Mapping[str, str]) -> dict[str, str]:
    """For Kokkos's CMake build, which will run in the environment `shell`."""
    build = _build(plan, shell)
    return {build.device_option: "ON", build.arch_option: "ON", **build.options} if build else {}


def package_roots(plan: Plan) -> Mapping[str, str]:
    """CMake takes these from its cache or from the environment."""
    build = _build(plan)
    return build.package_roots if build else {}


def environment(plan: Plan) -> dict[str, str]:
    """For Makefile.kokkos."""
    build = _build(plan)
    return {"KOKKOS_DEVICES": build.device, "KOKKOS_ARCH": build.arch} if build else {}
