"""A hip plan for other tools. This is its `FlagWriter`."""

from __future__ import annotations

import os

from triarch._backends.hip.arch import processor
from triarch._model.plan import Plan

_KOKKOS = "906 908 90a 940 942 950 1030 1100 1103 1201".split()


def _offload(plan: Plan) -> list[str]:
    return [f"--offload-arch={name}" for name in plan.names]


def compile_flags(plan: Plan) -> list[str]:
    return list(plan.tools.flags)


def language_flags(plan: Plan) -> list[str]:
    return ["-x", "hip", *_offload(plan)]


def link_flags(plan: Plan) -> list[str]:
    runtime = plan.tools.runtime_library
    libraries = filter(None, (runtime, plan.tools.newer_libstdcxx))
    return [*libraries, f"-Wl,-rpath,{os.path.dirname(runtime)}"]


def cmake_variables(plan: Plan) -> dict[str, str]:
    # ROCm's packages read the last two, and pick architectures of their own if those are not set.
    targets = ("CMAKE_HIP_ARCHITECTURES", "GPU_TARGETS", "AMDGPU_TARGETS")
    return {
        "CMAKE_HIP_COMPILER": plan.tools.compiler,
        "CMAKE_HIP_COMPILER_ROCM_ROOT": plan.tools.root,
        **dict.fromkeys(targets, ";".join(plan.names)),
    }


def environment(plan: Plan) -> dict[str, str]:
    options = dict(flag.partition("=")[::2] for flag in plan.tools.flags)
    bitcode = options.get("--rocm-device-lib-path")
    return {
        "HIPCXX": plan.tools.compiler,
        "ROCM_PATH": plan.tools.root,
        **({"HIP_DEVICE_LIB_PATH": bitcode} if bitcode else {}),
        **dict.fromkeys(
            ("GPU_TARGETS", "AMDGPU_TARGETS", "PYTORCH_ROCM_ARCH"), ";".join(plan.names)
        ),
        "HCC_AMDGPU_TARGET": ",".join(plan.names),  # hipcc's
    }


def openmp_flags(plan: Plan) -> dict[str, list[str]]:
    flags = {"clang": ["-fopenmp", *_offload(plan)]}
    if len(plan.names) == 1:  # GCC builds for one
        march = f"-foffload-options=amdgcn-amdhsa=-march={processor(plan.names[0])}"
        flags["gcc"] = ["-fopenmp", "-foffload=amdgcn-amdhsa", march]
    return flags


def kokkos_names(plan: Plan) -> tuple[str, str]:
    number = processor(plan.names[0]).removeprefix("gfx")
    if number == "942" and any(s.selected and "MI300A" in s.device.name for s in plan.selections):
        return "HIP", "AMD_GFX942_APU"
    return "HIP", f"AMD_GFX{number.upper()}" if number in _KOKKOS else ""
