"""The cuda backend's `FlagWriter`, which writes a plan for compilers and build systems."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping

from triarch._backends.common import variables
from triarch._backends.cuda.arch import number, plain
from triarch._model.kokkos import AS_LANGUAGE, KokkosBuild
from triarch._model.plan import Plan

_KOKKOS = {
    "Maxwell": "50 52 53",
    "Pascal": "60 61",
    "Volta": "70 72",
    "Turing": "75",
    "Ampere": "80 86 87",
    "Ada": "89",
    "Hopper": "90",
    "Blackwell": "100 103 120 121",
}


def _codes(plan: Plan) -> list[tuple[str, bool, bool]]:
    """Returns each architecture's number, whether it has machine code, and whether it has PTX."""
    numbers = dict.fromkeys(map(number, plan.names))
    return [(n, f"sm_{n}" in plan.names, f"compute_{n}" in plan.ptx) for n in numbers]


def _for_cmake(plan: Plan) -> str:
    return ";".join(
        n if real and ptx else f"{n}-real" if real else f"{n}-virtual"
        for n, real, ptx in _codes(plan)
    )


def _for_pytorch(plan: Plan) -> str:
    def dotted(n: str) -> str:
        point = len(plain(n)) - 1
        return f"{n[:point]}.{n[point:]}"

    return ";".join(dotted(n) + ("+PTX" if ptx else "") for n, _, ptx in _codes(plan))


def compile_flags(plan: Plan) -> list[str]:
    # These allow lambdas as kernels, and std::min and the like in device code, as the other
    # backends do.
    return ["--extended-lambda", "--expt-relaxed-constexpr"]


def language_flags(plan: Plan) -> list[str]:
    host = [f"-ccbin={plan.tools.host_compiler}"] if plan.tools.host_compiler else []
    codes = [*(name for name in plan.names if name.startswith("sm_")), *plan.ptx]
    return ["-x", "cu", *host, *(f"-gencode=arch=compute_{number(c)},code={c}" for c in codes)]


def link_flags(plan: Plan) -> list[str]:
    folder = os.path.dirname(plan.tools.runtime_library)
    return [*([f"-L{folder}"] if folder else []), "-lcudart_static", "-ldl", "-lrt", "-lpthread"]


def cmake_variables(plan: Plan) -> dict[str, str]:
    host = plan.tools.host_compiler
    return {
        **variables.for_cmake("CUDA", plan.tools),
        **({"CMAKE_CUDA_HOST_COMPILER": host} if host else {}),
        "CMAKE_CUDA_ARCHITECTURES": _for_cmake(plan),
    }


def is_cmake_default(name: str, project: Mapping[str, str]) -> bool:
    """Returns whether CMake, and not the user, wrote this cache entry.

    CMake writes nvcc's default, or CUDAARCHS, when the project enables the language itself.
    """
    if project.get(f"{name}.help") != "CUDA architectures":
        return False
    # CMake sets this variable only in the run that identifies the compiler, so it is absent when an
    # existing tree is configured again.
    output = project.get("CMAKE_CUDA_COMPILER_PRODUCED_OUTPUT")
    value = project[name]
    written = (
        output is None or f"-arch compute_{value} " in output or value == os.getenv("CUDAARCHS")
    )
    return written and "CMAKE_CUDA_COMPILER_LOADED" in project


def environment(plan: Plan) -> dict[str, str]:
    host = plan.tools.host_compiler
    return {
        **variables.for_shell("CUDA", plan.tools),
        **dict.fromkeys(("CUDAHOSTCXX", "NVCC_WRAPPER_DEFAULT_COMPILER") if host else (), host),
        # PyTorch reads the first, Kokkos's nvcc_wrapper the second, and its Makefile the third.
        **dict.fromkeys(("CUDA_HOME", "CUDA_ROOT", "CUDA_PATH"), plan.tools.root),
        "CUDAARCHS": _for_cmake(plan),
        "TORCH_CUDA_ARCH_LIST": _for_pytorch(plan),
    }


def _nvcc_wrapper_follows(plan: Plan, shell: Mapping[str, str]) -> bool:
    """Returns whether Kokkos's nvcc_wrapper would run the plan's nvcc.

    It runs the nvcc in CUDA_ROOT, or else the first on PATH.
    """
    root = shell.get("CUDA_ROOT")
    taken = f"{root}/bin/nvcc" if root else shutil.which("nvcc", path=shell.get("PATH"))
    planned = map(os.path.realpath, (plan.tools.compiler, f"{plan.tools.root}/bin/nvcc"))
    return taken is not None and os.path.realpath(taken) in planned


def kokkos(plan: Plan, shell: Mapping[str, str]) -> KokkosBuild:
    wanted = number(plain(plan.names[0]))
    named = (family + wanted for family, numbers in _KOKKOS.items() if wanted in numbers.split())
    follows, as_language = _nvcc_wrapper_follows(plan, shell), {AS_LANGUAGE: "ON"}
    return KokkosBuild(
        device="Cuda",
        arch=next(named, ""),
        finds_compiler=follows,
        options={} if follows else as_language,
        language_options=as_language,
    )
