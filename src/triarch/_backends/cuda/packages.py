"""The cuda backend in conda. Its compiler comes from conda-forge."""

from __future__ import annotations

import re
from collections.abc import Sequence

from triarch._backends.cuda import arch
from triarch._model.errors import TriarchError
from triarch._model.machine import Device
from triarch._model.package import PackageOptions, Variant, VirtualPackage
from triarch._model.plan import Plan
from triarch._model.request import Request

NEEDS_TOOLCHAIN = False
VIRTUAL_PACKAGES: tuple[VirtualPackage, ...] = (
    VirtualPackage("cuda_arch", r"[0-9]+\.[0-9]+", "9.0", "cuda"),
)


def variant(plan: Plan, request: Request, options: PackageOptions) -> Variant:
    """CUDA 12 where it can, as its code runs with older drivers too."""
    oldest, newest = arch.age(plan.names[0])[:2], arch.age(plan.names[-1])[:2]
    version = options.cuda_version or ("13.0" if newest == (11, 0) else "12.9")
    if not re.fullmatch(r"[0-9]+\.[0-9]+", version):
        raise TriarchError(f"--cuda is '{version}'.", "Give a version such as 12.9.")
    if oldest < ((7, 5) if int(version.partition(".")[0]) >= 13 else (5, 0)):
        raise TriarchError(f"CUDA {version} cannot build {plan.names[0]}.", "Give an older --cuda.")
    keys = {
        "cuda_compiler_version": version,
        "arch_gate": "__cuda_arch >={}.{}".format(*oldest),
        "arch_rank": str(10 * oldest[0] + oldest[1]),
    }
    return Variant(
        keys,
        {"CONDA_OVERRIDE_CUDA": version, "CONDA_OVERRIDE_CUDA_ARCH": "{}.{}".format(*oldest)},
    )


def virtual_versions(cards: Sequence[Device]) -> dict[str, str]:
    """By convention, the oldest card's."""
    ages = [arch.age(card.arch) for card in cards if card.arch]
    return {"cuda_arch": ".".join(map(str, min(ages)))} if ages else {}
