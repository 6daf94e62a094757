"""What is found in a binary."""

from __future__ import annotations

from typing import NamedTuple


class Kernel(NamedTuple):
    """None stands for what the code does not say."""

    symbol: str
    uniform: bool | None = True  # it needs a uniform grid
    wave_size: int | None = None
    registers: int | None = None  # of each lane
    spills: int | None = None  # registers that did not fit
    stack_bytes: int | None = None  # of each lane's private memory, which holds spills and arrays


class Image(NamedTuple):
    """The device code of one source file for one architecture."""

    backend: str
    arch: str
    kind: str  # "machine code", "PTX", "SPIR-V", or "bitcode" that is yet to be linked
    kernels: tuple[Kernel, ...] = ()
    toolkit: int = 0  # CUDA's major version, if known


# Images of the same code, of which the runtime loads one. A file runs only if each bundle does.
Bundle = tuple[Image, ...]
