"""The hip backend's `FlagWriter`, which writes a plan for compilers and build systems."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from triarch._backends.common import variables
from triarch._backends.hip.arch import processor
from triarch._model.kokkos import AS_LANGUAGE, KokkosBuild
from triarch._model.plan import Plan

_KOKKOS = "906 908 90a 940 942 950 1030 1100 1103 1201".split()


def _offload(plan: Plan) -> list[str]:
    return [f"--offload-arch={name}" for name in plan.names]


def compile_flags(plan: Plan) -> list[str]:
    return [*plan.tools.flags, *(f"--include={header}" for header in plan.tools.includes)]


def language_flags(plan: Plan) -> list[str]:
    return ["-x", "hip", *_offload(plan)]


def link_flags(plan: Plan) -> list[str]:
    runtime = plan.tools.runtime_library
    libraries = filter(None, (runtime, plan.tools.newer_libstdcxx))
    return [*libraries, f"-Wl,-rpath,{os.path.dirname(runtime)}"]


def cmake_variables(plan: Plan) -> dict[str, str]:
    # ROCm's packages read the last three, and pick architectures of their own if those are not set.
    targets = ("CMAKE_HIP_ARCHITECTURES", "GPU_TARGETS", "AMDGPU_TARGETS", "GPU_BUILD_TARGETS")
    return {
        **variables.for_cmake("HIP", plan.tools),
        "CMAKE_HIP_COMPILER_ROCM_ROOT": plan.tools.root,
        **dict.fromkeys(targets, ";".join(plan.names)),
    }


def is_cmake_default(name: str, project: Mapping[str, str]) -> bool:
    """Returns whether CMake or ROCm, and not the user, wrote this cache entry.

    CMake writes a default when it enables the language, and ROCm's package does when it is found.
    """
    value, described = project[name], project.get(f"{name}.help")
    if described == "HIP architectures" and "CMAKE_HIP_COMPILER_LOADED" in project:
        # CMake sets this variable only in the run that identifies the compiler, so it is absent
        # when an existing tree is configured again.
        output = project.get("CMAKE_HIP_COMPILER_PRODUCED_OUTPUT")
        listed = project.get("_CMAKE_HIP_ARCHITECTURES")
        return output is None or value == listed or (not listed and f" {value} " in output)
    if name == "GPU_TARGETS" and described == "AMD GPU targets to compile for":
        found_elsewhere = "hip_DIR" in project and "hip_FOUND" not in project
        return "AMDGPU_ARCH_RESULT" in project or (
            found_elsewhere and "_TRIARCH_TREE" not in project
        )
    if name == "GPU_BUILD_TARGETS" and described == "GPU targets to compile for":
        return value == project.get("GPU_TARGETS") or "_TRIARCH_TREE" in project
    return False


def environment(plan: Plan) -> dict[str, str]:
    options = dict(flag.partition("=")[::2] for flag in plan.tools.flags)
    bitcode = options.get("--rocm-device-lib-path")
    return {
        **variables.for_shell("HIP", plan.tools),
        "ROCM_PATH": plan.tools.root,
        **({"HIP_DEVICE_LIB_PATH": bitcode} if bitcode else {}),
        **dict.fromkeys(
            ("GPU_TARGETS", "AMDGPU_TARGETS", "PYTORCH_ROCM_ARCH"), ";".join(plan.names)
        ),
        "HCC_AMDGPU_TARGET": ",".join(plan.names),  # read by hipcc
    }


def _kokkos_arch(plan: Plan) -> str:
    number = processor(plan.names[0]).removeprefix("gfx")
    if number == "942" and any(s.selected and "MI300A" in s.device.name for s in plan.selections):
        return "AMD_GFX942_APU"
    return f"AMD_GFX{number.upper()}" if number in _KOKKOS else ""


def _rocthrust_package(plan: Plan) -> str:
    """Returns the prefix of rocThrust's CMake package, or "". Only Kokkos needs that package."""
    prefixes = (Path(folder).parent for folder in plan.tools.parts if folder)
    patterns = ("*/cmake/rocthrust", "lib/*/cmake/rocthrust")
    return next((str(p) for p in prefixes for pattern in patterns if any(p.glob(pattern))), "")


def kokkos(plan: Plan, shell: Mapping[str, str]) -> KokkosBuild:
    rocthrust, no_rocthrust = _rocthrust_package(plan), {"Kokkos_ENABLE_ROCTHRUST": "OFF"}
    options = {} if rocthrust else dict(no_rocthrust)
    if plan.names[0] != processor(plan.names[0]):
        # Kokkos's own flag names no feature, and clang cannot build both with and without one.
        options["Kokkos_IMPL_AMDGPU_FLAGS"] = _offload(plan)[0]
    planned = map(os.path.realpath, (plan.tools.compiler, f"{plan.tools.root}/bin/hipcc"))
    return KokkosBuild(
        device="HIP",
        arch=_kokkos_arch(plan),
        finds_compiler=os.path.realpath(plan.host_compiler.program) in planned,
        options=options,
        package_roots={"rocthrust_ROOT": rocthrust} if rocthrust else {},
        # rocThrust's package would hand clang's options to the project's C++ compiler.
        language_options={AS_LANGUAGE: "ON", **no_rocthrust},
        device_link_options=("-fno-gpu-rdc",),
    )
