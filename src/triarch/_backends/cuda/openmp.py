"""The cuda backend's `OpenMpOffload`: OpenMP offload to NVIDIA's GPUs."""

from __future__ import annotations

import re
from collections.abc import Sequence

from triarch._backends.common import offload
from triarch._backends.cuda.arch import age, number, plain
from triarch._backends.cuda.binary import ELF_MACHINE
from triarch._model.toolchain import Toolchain

INSTALL = {
    "clang": "Install clang's offload runtime (libomp-dev or liboffload-dev) and CUDA's ptxas and "
    "nvlink, of a version that knows the GPU",
    "nvhpc": "Install an NVIDIA HPC SDK whose CUDA knows the GPU",
    "gcc": "Install the package gcc-<version>-offload-nvptx (gcc-offload-nvptx with RPM)",
    "cray": "Load the module craype-accel-nvidia<number> of the GPU, and cudatoolkit",
}
_GCC = ["-fopenmp", "-foffload=nvptx-none"]
_GCC_PTX = ("80", "75", "70", "53", "35")
_FATBIN = (0xBA55ED50).to_bytes(4, "little")


def _numbers(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(map(number, names)))


def flags(names: Sequence[str]) -> dict[str, list[str]]:
    capabilities = list(dict.fromkeys(map(plain, _numbers(names))))
    return {
        "clang": ["-fopenmp", *(f"--offload-arch=sm_{n}" for n in _numbers(names))],
        "nvhpc": ["-mp=gpu", "-gpu=" + ",".join(f"cc{n}" for n in capabilities)],
        # GCC emits PTX, and the PTX of the oldest architecture runs on all of them.
        "gcc": [*_GCC, f"-foffload-options=nvptx-none=-march-map=sm_{capabilities[0]}"],
        "cray": offload.CRAY,
    }


def toolkit_flags(tools: Toolchain) -> list[str]:
    return [f"--cuda-path={tools.root}"]


def attempts(names: Sequence[str], family: str, language: str) -> list[list[str]]:
    usual = flags(names)[family]
    if family != "gcc":
        return [usual]
    # A GCC that is older than the card refuses it in -march-map, but its older PTX runs there.
    older = (n for n in _GCC_PTX if age(f"sm_{n}") <= age(f"sm_{number(names[0])}"))
    ways = [usual, *([*_GCC, f"-foffload-options=nvptx-none=-misa=sm_{n}"] for n in older)]
    return [[*way, *offload.gcc_extras(language)] for way in ways]


def holds_code(program: bytes, names: Sequence[str], family: str) -> bool:
    if family == "gcc":
        return bool(re.search(rb"\.target\s+sm_", program))
    if family == "nvhpc" and _FATBIN in program:  # a compressed fat binary hides the names
        return True
    named = all(f"sm_{n}".encode() in program for n in _numbers(names))
    return named and offload.has_machine_code(program, ELF_MACHINE)
