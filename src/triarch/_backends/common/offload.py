"""What OpenMP offload has in common between vendors."""

from __future__ import annotations

import re

CRAY = ["-fopenmp"]  # Cray's craype-accel module names the architecture


def gcc_extras(language: str) -> list[str]:
    """Returns what GCC's offload compilers need beside their target.

    They lack two kinds of hardening that distributions turn on for the host. Before version 14,
    they do not link Fortran's library by themselves.
    """
    libraries = "-lm -lgfortran" if language == "Fortran" else "-lm"
    options = [*libraries.split(), "-fcf-protection=none", "-fno-stack-protector"]
    return [f"-foffload-options={option}" for option in options]


def has_machine_code(program: bytes, machine: int) -> bool:
    """Returns whether the program embeds an ELF file for this processor."""
    header = rb"\x7fELF\x02\x01.{12}" + re.escape(machine.to_bytes(2, "little"))
    return bool(re.search(header, program, re.DOTALL))
