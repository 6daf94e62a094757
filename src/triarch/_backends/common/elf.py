"""Help with ELF files held in memory. pyelftools is imported late, as detection has none."""

from __future__ import annotations

import io
import struct
from collections.abc import Container, Iterator
from typing import Any

from triarch._model.image import DamagedError

MAGIC = b"\x7fELF"


def take(data: bytes, start: int, size: int) -> bytes:
    """A slice that must be whole."""
    if start + size > len(data):
        raise DamagedError("it is cut short")
    return data[start : start + size]


def machine(data: bytes) -> int:
    """The processor that an ELF file is for."""
    return int.from_bytes(take(data, 18, 2), "little")


def _opened(data: bytes) -> Any:
    from elftools.elf.elffile import ELFFile

    file = ELFFile(io.BytesIO(data))
    if not file.num_sections():
        raise DamagedError("its section table was stripped")
    take(data, file["e_shoff"], file.num_sections() * file["e_shentsize"])
    return file


def notes(data: bytes, owner: str) -> dict[int, bytes]:
    """The content of one owner's notes, by their types' numbers."""
    found = (note for part in _opened(data).iter_sections("SHT_NOTE") for note in part.iter_notes())
    # pyelftools gives the types from 1 to 5 GNU's names. None of those is read here.
    return {note["n_type"]: note["n_descdata"] for note in found if note["n_name"] == owner}


def sections(data: bytes, wanted: tuple[str, ...]) -> Iterator[tuple[str, bytes]]:
    """The sections whose names start with one of `wanted`."""
    for section in _opened(data).iter_sections():
        if section.name.startswith(wanted):
            if section["sh_type"] == "SHT_NOBITS":
                raise DamagedError("it holds only debug information")
            yield section.name, take(data, section["sh_offset"], section["sh_size"])


def embedded(data: bytes, machines: Container[int]) -> Iterator[bytes]:
    """The 64-bit ELF files for these processors that lie anywhere in `data`."""
    start = data.find(MAGIC + b"\x02\x01")
    while start >= 0:
        size = len(MAGIC)
        if machine(data[start : start + 64]) in machines:
            table, count = struct.unpack_from("<Q12xH", data, start + 40)
            spans = struct.iter_unpack("<4xI16xQQ24x", take(data, start + table, 64 * count))
            # Sections of types from 0x70000000 up may be NVIDIA's, which take no room in the file.
            ends = [at + length for kind, at, length in spans if kind != 8 and kind >> 28 != 7]
            size = max([table + 64 * count, size, *ends])
            yield take(data, start, size)
        start = data.find(MAGIC + b"\x02\x01", start + size)
