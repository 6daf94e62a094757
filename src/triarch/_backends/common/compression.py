"""Unpacks a compressed stream whose end is not known beforehand."""

from __future__ import annotations

import io
import zlib

from triarch._model.region import DamagedError, Region


def unpack(section: Region, at: int, *, zstd: bool = True) -> tuple[Region, int]:
    """Returns the unpacked content and the stream's end offset. Without `zstd`, it uses zlib."""
    import zstandard

    stream = zstandard.ZstdDecompressor().decompressobj() if zstd else zlib.decompressobj()
    whole = io.BytesIO()
    while not stream.eof:
        chunk = section.read(at, 1 << 16)
        if not chunk:
            raise DamagedError("it is cut short")
        whole.write(stream.decompress(chunk))
        at += len(chunk)
    return Region.of(whole), at - len(stream.unused_data)
