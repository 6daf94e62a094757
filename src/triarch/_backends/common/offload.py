"""What OpenMP offload has in common between vendors."""

from __future__ import annotations

import re

CRAY = ["-fopenmp"]  # its craype-accel module names the architecture
# Ubuntu's GCC turns on two kinds of hardening that its offload compilers do not have.
GCC_EXTRAS = (
    ["-foffload-options=-lm"],
    ["-foffload-options=-lm", "-foffload-options=-fcf-protection=none -fno-stack-protector"],
)


def has_machine_code(program: bytes, machine: int) -> bool:
    """Whether an ELF file for this processor is within it."""
    header = rb"\x7fELF\x02\x01.{12}" + re.escape(machine.to_bytes(2, "little"))
    return bool(re.search(header, program, re.DOTALL))
