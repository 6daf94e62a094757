"""Translates a plan into Kokkos's build variables."""

from __future__ import annotations

import os
from collections.abc import Mapping

from triarch._model.kokkos import KokkosBuild
from triarch._model.plan import Plan


def _build(plan: Plan, shell: Mapping[str, str] = os.environ) -> KokkosBuild | None:
    """Returns Kokkos's settings, or None unless the plan has one architecture that Kokkos knows."""
    build = plan.target.flags.kokkos(plan, shell)
    return build if build.arch and len(plan.names) == 1 else None


def problem(plan: Plan) -> str:
    """Returns why a GPU plan gives Kokkos no variables, or "" if there is no problem."""
    if not plan.target.is_gpu or _build(plan):
        return ""
    why = (
        "builds for one architecture" if len(plan.names) > 1 else f"has no name for {plan.names[0]}"
    )
    return f"Kokkos {why}, so its variables are left out."


def cmake_variables(plan: Plan, shell: Mapping[str, str]) -> dict[str, str]:
    """Returns the options for Kokkos's CMake build, which will run in the environment `shell`."""
    build = _build(plan, shell)
    return {build.device_option: "ON", build.arch_option: "ON", **build.options} if build else {}


def package_roots(plan: Plan) -> Mapping[str, str]:
    """Returns the package root variables, which CMake reads from its cache or the environment."""
    build = _build(plan)
    return build.package_roots if build else {}


def environment(plan: Plan) -> dict[str, str]:
    """Returns the variables for Makefile.kokkos."""
    build = _build(plan)
    return {"KOKKOS_DEVICES": build.device, "KOKKOS_ARCH": build.arch} if build else {}
