"""What conda-build is told for one backend: see recipe/conda_build_config.yaml."""

from __future__ import annotations

import hashlib
import os
import re
from pathlib import Path
from typing import NamedTuple

from triarch.architectures import FAMILIES, cuda
from triarch.errors import TriarchError
from triarch.planning.decide import plan_here
from triarch.planning.plan import Plan
from triarch.settings import Request
from triarch.toolchains import rocm, search

_SOURCES = (
    "CMakeLists.txt",
    "pyproject.toml",
    "cmake/**/*",
    "csrc/**/*",
    "presets/*",
    "recipe/**/*",
    "src/**/*",
)


class Variant(NamedTuple):
    keys: dict[str, str]
    environment: dict[str, str]

    def as_config(self) -> dict[str, list[str]]:
        gated = self.keys.get("arch_gate", "none") != "none"
        suits = ["vendor", "card"] if gated else ["vendor"]
        return {**{name: [value] for name, value in self.keys.items()}, "suits": suits}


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


def _cuda(plan: Plan, version: str | None) -> Variant:
    """CUDA 12 where it can, as its code runs with older drivers too."""
    oldest, newest = cuda.age(plan.names[0])[:2], cuda.age(plan.names[-1])[:2]
    version = version or ("13.0" if newest == (11, 0) else "12.9")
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
        {**_architecture_keys(plan), **keys},
        {"CONDA_OVERRIDE_CUDA": version, "CONDA_OVERRIDE_CUDA_ARCH": "{}.{}".format(*oldest)},
    )


def _hip(plan: Plan, request: Request) -> Variant:
    root = plan.tools.root
    if any("compile tests" in warning for warning in plan.warnings):
        raise TriarchError(f"cannot package with {root}.", *plan.warnings)
    family = FAMILIES["hip"]
    cards = [c for c in family.KNOWN if any(family.runs_on(name, c) for name in plan.names)]
    versions = [".".join(map(str, age)) for age in map(family.age, cards) if len(age) == 3]
    keys = {
        "runtime_version": rocm.version(root).partition(".")[0],
        "arch_gate": "__amdgpu_arch " + "|".join(f"=={v}" for v in versions)
        if versions
        else "none",
    }
    overrides = {"CONDA_OVERRIDE_AMDGPU": "0", "CONDA_OVERRIDE_AMDGPU_ARCH": "".join(versions[:1])}
    # conda-build clears the environment, and Spack's ROCm is found only through it.
    bitcode = next(filter(None, map(request.get, rocm.DEVICE_LIBRARY_VARIABLES)), None)
    parts = {
        "ROCM_PATH": root,
        "HIPCXX": plan.tools.compiler,
        "HIP_DEVICE_LIB_PATH": os.path.abspath(bitcode.value) if bitcode else "",
        "ROCM_PREFIXES": os.pathsep.join(path for path, _ in search.prefixes(request, rocm.ROOTS)),
    }
    return Variant({**_architecture_keys(plan), **keys}, {**parts, **overrides})


def _sycl(plan: Plan) -> Variant:
    tools = plan.tools
    environment = {
        "SYCLCXX": tools.compiler,
        "DPL_ROOT": os.path.dirname(tools.sort_include_dirs[0]),
        "CONDA_OVERRIDE_INTEL_GPU": "0",
    }
    version = re.findall(r"[0-9]+\.[0-9]+", tools.title)[0]
    return Variant({**_architecture_keys(plan), "runtime_version": version}, environment)


def for_backend(request: Request, cuda_version: str | None) -> Variant | None:
    """None for the CPU. The overrides let the packages be tested on a machine without the GPU."""
    plan = plan_here(request, with_toolchain=False)
    if plan.backend == "cpu":
        return None
    if plan.backend == "cuda":  # its compiler comes from conda-forge
        return _cuda(plan, cuda_version)
    plan = plan_here(request)
    return _hip(plan, request) if plan.backend == "hip" else _sycl(plan)
