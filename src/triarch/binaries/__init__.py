"""Reads the device code in libraries, programs, objects, archives and wheels."""

from __future__ import annotations

from triarch.binaries.image import Bundle
from triarch.errors import TriarchError


def read(path: str) -> list[Bundle]:
    """The bundles in a file. The parsers are loaded here, as a bare checkout lacks them."""
    try:
        from triarch.binaries import containers
    except ImportError as error:
        raise TriarchError(
            f"reading a binary needs the module {error.name}.",
            "Run `pip install pyelftools msgpack zstandard lz4`.",
        ) from None
    return containers.read(path)
