"""The hip backend in conda and in wheels."""

from __future__ import annotations

import os
from collections.abc import Sequence

from triarch._backends.common import search
from triarch._backends.hip import arch, rocm
from triarch._model.errors import TriarchError
from triarch._model.machine import Device
from triarch._model.package import PackageOptions, Variant, VirtualPackage
from triarch._model.plan import Plan
from triarch._model.request import Request
from triarch._model.toolchain import BuildTarget

COMPILERS: tuple[str, ...] = ("hipcc", "amdclang++")
VIRTUAL_PACKAGES: tuple[VirtualPackage, ...] = (
    VirtualPackage("amdgpu", r"[0-9.]*[0-9]", "0"),
    VirtualPackage("amdgpu_arch", r"[0-9]+\.[0-9]+\.[0-9]+", "9.0.10", "amdgpu"),
)


def toolchain(target: BuildTarget, options: PackageOptions) -> None:
    return None


def _runtime(major: str, options: PackageOptions) -> tuple[str, tuple[str, ...]]:
    """Returns the source of libamdhip64, "conda" or "system", with a warning if it fell back."""
    asked = options.hip_runtime
    if asked == "system" or options.conda_forge_has(f"hip-runtime-amd={major}"):
        return asked or "conda", ()
    lack = f"conda-forge has no hip-runtime-amd {major}, to go with this ROCm"
    if asked:
        raise TriarchError(f"{lack}.", "Give --hip-runtime system, or build with another ROCm.")
    return "system", (
        f"{lack}. So the package brings no runtime: where it is installed, "
        f"libamdhip64.so.{major} must be on the loader's path, as in LD_LIBRARY_PATH.",
    )


def variant(plan: Plan, request: Request, options: PackageOptions) -> Variant:
    plan.require("compiler", "sort")
    root = plan.tools.root
    cards = [c for c in arch.KNOWN if any(arch.runs_on(name, c) for name in plan.names)]
    versions = [".".join(map(str, age)) for age in map(arch.age, cards) if len(age) == 3]
    major = plan.tools.version.partition(".")[0]
    runtime, warnings = _runtime(major, options)
    keys = {
        "runtime_version": major,
        "hip_runtime": runtime,
        "arch_gate": "__amdgpu_arch " + "|".join(f"=={v}" for v in versions)
        if versions
        else "none",
    }
    # conda-build clears the environment, and Spack's ROCm is found only through it.
    bitcode = next(filter(None, map(request.get, rocm.DEVICE_LIBRARY_VARIABLES)), None)
    parts = {
        "ROCM_PATH": root,
        "HIPCXX": plan.tools.compiler,
        "HIP_DEVICE_LIB_PATH": os.path.abspath(bitcode.value) if bitcode else "",
        "ROCM_PREFIXES": os.pathsep.join(
            path for path, _ in search.prefixes(request, rocm.PREFIXES)
        ),
    }
    return Variant(keys, parts, warnings)


def variant_cards(properties: dict[str, dict[str, list[str]]]) -> list[str]:
    return properties.get("amd", {}).get("gfx_arch", [])


def virtual_versions(cards: Sequence[Device]) -> dict[str, str]:
    """Reports the card with the most compute units (in a tie, the newest), as rattler does."""
    ranked = [(card.compute_units, arch.age(card.arch)) for card in cards if card.arch]
    found = {"amdgpu_arch": ".".join(map(str, max(ranked)[1]))} if ranked else {}
    return {"amdgpu": "0", **found}
