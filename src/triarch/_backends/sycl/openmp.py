"""The sycl backend's `OpenMpOffload`: OpenMP offload to Intel's GPUs."""

from __future__ import annotations

from collections.abc import Sequence

from triarch._backends.common import offload
from triarch._backends.sycl.arch import PORTABLE
from triarch._backends.sycl.binary import ELF_MACHINE
from triarch._model.toolchain import Toolchain

INSTALL = {"icx": "Install Intel's compilers whole, and intel-ocloc on PATH for machine code"}


def flags(names: Sequence[str]) -> dict[str, list[str]]:
    if PORTABLE in names:
        return {"icx": ["-fiopenmp", "-fopenmp-targets=spir64"]}
    backend = ["-Xopenmp-target-backend", f"-device {','.join(names)}"]
    return {"icx": ["-fiopenmp", "-fopenmp-targets=spir64_gen", *backend]}


def toolkit_flags(tools: Toolchain) -> list[str]:
    return []


def attempts(names: Sequence[str], family: str, language: str) -> list[list[str]]:
    return [flags(names)[family]]


def holds_code(program: bytes, names: Sequence[str], family: str) -> bool:
    complete = PORTABLE in names or offload.has_machine_code(program, ELF_MACHINE)
    return complete and b"__CLANG_OFFLOAD_BUNDLE__openmp-spir" in program
