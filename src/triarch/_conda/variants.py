"""Computes the recipe's variant values for one backend: see recipe/conda_build_config.yaml."""

from __future__ import annotations

import hashlib
import os
import re
from pathlib import Path

from triarch._backends import GPU_BACKENDS
from triarch._model.backend import GpuBackend
from triarch._model.machine import Machine
from triarch._model.package import PackageOptions, Variant
from triarch._model.plan import Plan
from triarch._model.request import Request
from triarch._model.toolchain import BuildTarget, Toolchain
from triarch._planning import toolchains
from triarch._planning.decide import decide

_SOURCES = (
    "CMakeLists.txt",
    "pyproject.toml",
    "cmake/**/*",
    "csrc/**/*",
    "presets/*",
    "recipe/**/*",
    "src/**/*",
    "templates/**/*",
)


def as_config(variant: Variant) -> dict[str, list[str]]:
    """Returns the content of the variant file."""
    gated = variant.keys.get("arch_gate", "none") != "none"
    suits = ["vendor", "card"] if gated else ["vendor"]
    return {**{name: [value] for name, value in variant.keys.items()}, "suits": suits}


def source_tag(checkout: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(path for pattern in _SOURCES for path in checkout.glob(pattern)):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(os.fsencode(path.relative_to(checkout)) + b"\0" + path.read_bytes())
    return "s" + digest.hexdigest()[:7]


def _architecture_keys(plan: Plan) -> dict[str, str]:
    words = [word.replace("+PTX", "ptx").replace("-real", "real") for word in plan.spelling]
    tag = "_".join(word.replace("_", "") for word in words)
    tag = re.sub(r"[^\w]", "", tag.replace("+", "on").replace("-_", "off_"))
    if len(tag) > 40:
        tag = f"{len(plan.names)}archs{hashlib.sha256(tag.encode()).hexdigest()[:6]}"
    return {"backend": plan.backend, "architectures": ",".join(plan.spelling), "arch_tag": tag}


def for_backend(request: Request, options: PackageOptions) -> Variant | None:
    """Returns the backend's variant, or None for the CPU, whose packages all backends share."""

    def find(target: BuildTarget) -> Toolchain:
        packager = GPU_BACKENDS[target.backend].packages
        return packager.toolchain(target, options) or toolchains.find(request, target)

    plan = decide([Machine(())], request, find)
    if not isinstance(plan.target, GpuBackend):
        return None
    variant = plan.target.packages.variant(plan, request, options)
    return variant._replace(keys={**_architecture_keys(plan), **variant.keys})
