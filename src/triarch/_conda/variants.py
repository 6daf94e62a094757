"""What conda-build is told for one backend: see recipe/conda_build_config.yaml."""

from __future__ import annotations

import hashlib
import os
import re
from pathlib import Path

from triarch._model.backend import GpuBackend
from triarch._model.package import PackageOptions, Variant
from triarch._model.plan import Plan
from triarch._model.request import Request
from triarch._planning.decide import plan_here

_SOURCES = (
    "CMakeLists.txt",
    "pyproject.toml",
    "cmake/**/*",
    "csrc/**/*",
    "presets/*",
    "recipe/**/*",
    "src/**/*",
)


def as_config(variant: Variant) -> dict[str, list[str]]:
    """The content of conda-build's variant file."""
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
    tag = "_".join(name.replace("_", "") for name in plan.names)
    tag = re.sub(r"[^\w]", "", tag.replace("+", "on").replace("-_", "off_"))
    if len(tag) > 40:
        tag = f"{len(plan.names)}archs{hashlib.sha256(tag.encode()).hexdigest()[:6]}"
    return {"backend": plan.backend, "architectures": ",".join(plan.names), "arch_tag": tag}


def for_backend(request: Request, options: PackageOptions) -> Variant | None:
    """None for the CPU, whose packages all backends share."""
    plan = plan_here(request, with_toolchain=False)
    if not isinstance(plan.target, GpuBackend):
        return None
    packager = plan.target.packages
    plan = plan_here(request) if packager.NEEDS_TOOLCHAIN else plan
    variant = packager.variant(plan, request, options)
    return variant._replace(keys={**_architecture_keys(plan), **variant.keys})
