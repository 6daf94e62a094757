"""The cpu backend's `OpenMpOffload`: OpenMP runs on the host's threads."""

from __future__ import annotations

from collections.abc import Sequence

from triarch._model.toolchain import Toolchain

_FLAGS = {
    "clang": "-fopenmp",
    "gcc": "-fopenmp",
    "nvhpc": "-mp",
    "icx": "-fiopenmp",
    "cray": "-fopenmp",
}
INSTALL = dict.fromkeys(_FLAGS, "Install its OpenMP runtime, such as libomp-dev for clang")


def flags(names: Sequence[str]) -> dict[str, list[str]]:
    return {family: [flag] for family, flag in _FLAGS.items()}


def toolkit_flags(tools: Toolchain) -> list[str]:
    return []


def attempts(names: Sequence[str], family: str, language: str) -> list[list[str]]:
    # A GCC with offload compilers installed would use them all.
    usual = flags(names)[family]
    return [[*usual, "-foffload=disable"], usual] if family == "gcc" else [usual]


def holds_code(program: bytes, names: Sequence[str], family: str) -> bool:
    return True
