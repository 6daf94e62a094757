"""Records of the device code that is found in a binary."""

from __future__ import annotations

from typing import NamedTuple


class Kernel(NamedTuple):
    """One kernel in an image. A field is None if the binary does not record it."""

    symbol: str
    uniform: bool | None = True  # whether the kernel needs a uniform grid
    wave_size: int | None = None
    registers: int | None = None  # per lane
    spills: int | None = None  # registers that did not fit
    stack_bytes: int | None = None  # private memory per lane, which holds spills and arrays


class Image(NamedTuple):
    """The device code of one source file for one architecture."""

    backend: str
    arch: str
    kind: str  # "machine code", "PTX", "SPIR-V", or "bitcode" that is yet to be linked
    kernels: tuple[Kernel, ...] = ()
    toolkit: int = 0  # CUDA's major version, if known


# A bundle holds images of the same code, of which the runtime loads one. A file runs on a card only
# if each of its bundles does.
Bundle = tuple[Image, ...]
