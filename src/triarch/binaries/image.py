"""What is found in a binary."""

from __future__ import annotations

from typing import NamedTuple


class Kernel(NamedTuple):
    """`uniform` is whether it needs a uniform grid, or None if the code does not say."""

    symbol: str
    uniform: bool | None = True


class Image(NamedTuple):
    """The device code of one source file for one architecture."""

    backend: str
    arch: str
    kind: str  # "machine code", "PTX", "SPIR-V", or "bitcode" that is yet to be linked
    kernels: tuple[Kernel, ...] = ()
    toolkit: int = 0  # CUDA's major version, if known


# Images of the same code, of which the runtime loads one. A file runs only if each bundle does.
Bundle = tuple[Image, ...]


class DamagedError(Exception):
    """Device code that is cut short, or in a form that cannot be read."""
