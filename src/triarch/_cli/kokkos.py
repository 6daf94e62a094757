"""A plan in Kokkos's variables."""

from __future__ import annotations

from triarch._model.plan import Plan


def _architecture(plan: Plan) -> str:
    return plan.target.flags.kokkos_names(plan)[1] if len(plan.names) == 1 else ""


def problem(plan: Plan) -> str:
    """Why Kokkos is given no variables, if that is so."""
    if not plan.target.is_gpu or _architecture(plan):
        return ""
    why = (
        "builds for one architecture" if len(plan.names) > 1 else f"has no name for {plan.names[0]}"
    )
    return f"Kokkos {why}, so its variables are left out."


def cmake_variables(plan: Plan) -> dict[str, str]:
    """For Kokkos's CMake build."""
    arch = _architecture(plan)
    names = (f"Kokkos_ENABLE_{plan.backend.upper()}", f"Kokkos_ARCH_{arch.upper()}")
    return dict.fromkeys(names, "ON") if arch else {}


def environment(plan: Plan) -> dict[str, str]:
    """For Makefile.kokkos."""
    arch = _architecture(plan)
    if not arch:
        return {}
    return {"KOKKOS_DEVICES": plan.target.flags.kokkos_names(plan)[0], "KOKKOS_ARCH": arch}
