"""The sycl backend in conda and in wheels."""

from __future__ import annotations

import os
from collections.abc import Sequence

from triarch._model.machine import Device
from triarch._model.package import PackageOptions, Variant, VirtualPackage
from triarch._model.plan import Plan
from triarch._model.request import Request
from triarch._model.toolchain import BuildTarget

COMPILERS: tuple[str, ...] = ("icpx",)
VIRTUAL_PACKAGES: tuple[VirtualPackage, ...] = (VirtualPackage("intel_gpu", r"[0-9.]*[0-9]", "0"),)


def toolchain(target: BuildTarget, options: PackageOptions) -> None:
    return None


def variant(plan: Plan, request: Request, options: PackageOptions) -> Variant:
    plan.require("compiler", "sort")
    tools = plan.tools
    environment = {"SYCLCXX": tools.compiler, "DPL_ROOT": os.path.dirname(tools.parts[0])}
    return Variant({"runtime_version": tools.version}, environment)


def variant_cards(properties: dict[str, dict[str, list[str]]]) -> list[str]:
    return []


def virtual_versions(cards: Sequence[Device]) -> dict[str, str]:
    return {"intel_gpu": "0"}
