"""The cuda backend in conda and in wheels. Its compiler comes from conda-forge."""

from __future__ import annotations

import re
from collections.abc import Sequence

from triarch._backends.cuda import arch
from triarch._model.errors import TriarchError
from triarch._model.machine import Device
from triarch._model.package import PackageOptions, Variant, VirtualPackage
from triarch._model.plan import Plan
from triarch._model.request import Request
from triarch._model.toolchain import BuildTarget, Toolchain

COMPILERS: tuple[str, ...] = ("nvcc",)
VIRTUAL_PACKAGES: tuple[VirtualPackage, ...] = (
    VirtualPackage("cuda_arch", r"[0-9]+\.[0-9]+", "9.0", "cuda"),
)


def toolchain(target: BuildTarget, options: PackageOptions) -> Toolchain:
    """Picks CUDA 12 by default where it builds the target, as its code runs with older drivers."""
    needs_13 = any(
        arch.FIRST_TOOLKIT.get(arch.plain(a.name)) == (13, 0) for a in target.architectures
    )
    version = options.cuda_version or ("13.0" if needs_13 else "12.9")
    if not re.fullmatch(r"[0-9]+\.[0-9]+", version):
        raise TriarchError(f"--cuda is '{version}'.", "Give a version such as 12.9.")
    numbers = tuple(map(int, version.split(".")))
    for name in (a.name for a in target.architectures if not arch.is_built_by(numbers, a.name)):
        raise TriarchError(f"CUDA {version} cannot build {name}.", "Give another --cuda.")
    optional = (a for a in target.optional if arch.is_built_by(numbers, a.name))
    return Toolchain("", "conda-forge's", "", (*target.architectures, *optional), version=version)


def variant(plan: Plan, request: Request, options: PackageOptions) -> Variant:
    oldest, version = arch.age(plan.names[0])[:2], plan.tools.version
    keys = {
        "cuda_compiler_version": version,
        "arch_gate": "__cuda_arch >={}.{}".format(*oldest),
        "arch_rank": str(10 * oldest[0] + oldest[1]),
    }
    # conda would refuse this toolkit on a builder whose own driver is older.
    return Variant(keys, {"CONDA_OVERRIDE_CUDA": version})


def variant_cards(properties: dict[str, dict[str, list[str]]]) -> list[str]:
    values = properties.get("nvidia", {}).get("sm_arch", [])  # such as 90_real
    return [f"sm_{value.partition('_')[0]}" for value in values]


def virtual_versions(cards: Sequence[Device]) -> dict[str, str]:
    """Returns the oldest card's compute capability as cuda_arch, which is the convention."""
    ages = [arch.age(card.arch) for card in cards if card.arch]
    return {"cuda_arch": ".".join(map(str, min(ages)))} if ages else {}
