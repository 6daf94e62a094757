"""Help with ELF files held in memory."""

from __future__ import annotations

import io
import struct
from collections.abc import Iterator

from elftools.elf.elffile import ELFFile

from triarch.binaries.image import DamagedError

MAGIC = b"\x7fELF"
NVIDIA, INTEL, AMD = 190, 205, 224  # values of e_machine


def take(data: bytes, start: int, size: int) -> bytes:
    """A slice that must be whole."""
    if start + size > len(data):
        raise DamagedError("it is cut short")
    return data[start : start + size]


def machine(data: bytes) -> int:
    """The processor that an ELF file is for."""
    return int.from_bytes(take(data, 18, 2), "little")


def sections(data: bytes, wanted: tuple[str, ...]) -> Iterator[tuple[str, bytes]]:
    """The sections whose names start with one of `wanted`."""
    file = ELFFile(io.BytesIO(data))
    if not file.num_sections():
        raise DamagedError("its section table was stripped")
    take(data, file["e_shoff"], file.num_sections() * file["e_shentsize"])
    for section in file.iter_sections():
        if section.name.startswith(wanted):
            if section["sh_type"] == "SHT_NOBITS":
                raise DamagedError("it holds only debug information")
            yield section.name, take(data, section["sh_offset"], section["sh_size"])


def embedded(data: bytes) -> Iterator[bytes]:
    """The 64-bit ELF files for GPUs that lie anywhere in `data`."""
    start = data.find(MAGIC + b"\x02\x01")
    while start >= 0:
        size = len(MAGIC)
        if machine(data[start : start + 64]) in (NVIDIA, INTEL, AMD):
            table, count = struct.unpack_from("<Q12xH", data, start + 40)
            spans = struct.iter_unpack("<4xI16xQQ24x", take(data, start + table, 64 * count))
            # Sections of types from 0x70000000 up may be NVIDIA's, which take no room in the file.
            ends = [at + length for kind, at, length in spans if kind != 8 and kind >> 28 != 7]
            size = max([table + 64 * count, size, *ends])
            yield take(data, start, size)
        start = data.find(MAGIC + b"\x02\x01", start + size)
