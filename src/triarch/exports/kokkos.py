"""A plan in Kokkos's variables."""

from __future__ import annotations

from triarch.architectures import cuda, hip
from triarch.planning.plan import Plan

_DEVICES = {"cuda": "Cuda", "hip": "HIP", "sycl": "SYCL"}
_NVIDIA = {
    "Maxwell": "50 52 53",
    "Pascal": "60 61",
    "Volta": "70 72",
    "Turing": "75",
    "Ampere": "80 86 87",
    "Ada": "89",
    "Hopper": "90",
    "Blackwell": "100 103 120 121",
}
_AMD = "906 908 90a 940 942 950 1030 1100 1103 1201"
_ARCHITECTURES = {
    **{f"sm_{n}": f"{family}{n}" for family, numbers in _NVIDIA.items() for n in numbers.split()},
    **{f"gfx{n}": f"AMD_GFX{n.upper()}" for n in _AMD.split()},
    **dict.fromkeys(("acm-g10", "acm-g11", "acm-g12"), "INTEL_DG2"),
    "spir64": "INTEL_GEN",
    "tgllp": "INTEL_GEN12LP",
    "dg1": "INTEL_DG1",
    "pvc": "INTEL_PVC",
}


def _architecture(plan: Plan) -> str:
    if len(plan.names) != 1:
        return ""
    name = (cuda.plain if plan.backend == "cuda" else hip.processor)(plan.names[0])
    if name == "gfx942" and any(v.selected and "MI300A" in v.device.name for v in plan.verdicts):
        return "AMD_GFX942_APU"
    return _ARCHITECTURES.get(name, "")


def problem(plan: Plan) -> str:
    """Why Kokkos is given no variables, if that is so."""
    if plan.backend == "cpu" or _architecture(plan):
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
    return {"KOKKOS_DEVICES": _DEVICES[plan.backend], "KOKKOS_ARCH": arch} if arch else {}
