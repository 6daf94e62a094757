"""The hip backend's `OpenMpOffload`: OpenMP offload to AMD's GPUs."""

from __future__ import annotations

from collections.abc import Sequence

from triarch._backends.common import offload
from triarch._backends.hip.arch import processor
from triarch._backends.hip.binary import ELF_MACHINE
from triarch._model.toolchain import Toolchain

INSTALL = {
    "clang": "Use ROCm's amdclang with the package openmp-extras-dev, or install clang's offload "
    "runtime (libomp-dev or liboffload-dev) and lld, of a version that knows the GPU",
    "gcc": "Install the package gcc-<version>-offload-amdgcn, of a version that knows the GPU",
    "cray": "Load the module craype-accel-amd-<architecture> of the GPU, and rocm",
}


def flags(names: Sequence[str]) -> dict[str, list[str]]:
    found = {"clang": ["-fopenmp", *(f"--offload-arch={name}" for name in names)]}
    if len(names) == 1:  # GCC and Cray's compilers build for one architecture only
        march = f"-foffload-options=amdgcn-amdhsa=-march={processor(names[0])}"
        found.update(gcc=["-fopenmp", "-foffload=amdgcn-amdhsa", march], cray=offload.CRAY)
    return found


def toolkit_flags(tools: Toolchain) -> list[str]:
    return [flag for flag in tools.flags if flag.startswith("--rocm-")]


def attempts(names: Sequence[str], family: str, language: str) -> list[list[str]]:
    usual = flags(names)[family]
    if family == "gcc":
        return [[*usual, *offload.gcc_extras(language)]]
    # amdflang has a separate library for the runtime that array assignments call on the device.
    is_flang = family == "clang" and language == "Fortran"
    return [[*usual, "-lflang_rt.hostdevice"], usual] if is_flang else [usual]


def holds_code(program: bytes, names: Sequence[str], family: str) -> bool:
    # GCC builds for one architecture, and may write a form of code object that does not name it.
    named = family == "gcc" or all(
        f"amdhsa--{processor(name)}".encode() in program for name in names
    )
    return named and offload.has_machine_code(program, ELF_MACHINE)
