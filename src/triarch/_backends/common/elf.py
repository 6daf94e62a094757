"""Reads ELF files. pyelftools is imported late, as detection must work without it."""

from __future__ import annotations

import io
import struct
from collections.abc import Container, Iterable, Iterator
from typing import Any, NamedTuple

from triarch._model.region import DamagedError, Region

MAGIC = b"\x7fELF"
_DYNAMIC, _NEEDED = 6, 1  # a type of section, and a tag in it
_SYMBOLS, _HIDDEN = 2, 2  # a type of section, and a symbol's visibility
_DYNAMIC_SYMBOLS = 11  # a type of section
_WEAK = 2  # a symbol's binding
_OBJECT = 1  # a symbol's type


class _Stream(io.RawIOBase):
    """A file object that reads from a region."""

    def __init__(self, region: Region) -> None:
        self._region, self._at = region, 0

    def seek(self, offset: int, whence: int = 0) -> int:
        self._at = (0, self._at, self._region.size)[whence] + offset
        return self._at

    def read(self, size: int = -1) -> bytes:
        data = self._region.read(self._at, None if size < 0 else size)
        self._at += len(data)
        return data


def take(data: bytes, start: int, size: int) -> bytes:
    """Returns a slice of `data`, or raises DamagedError if the data ends first."""
    if start + size > len(data):
        raise DamagedError("it is cut short")
    return data[start : start + size]


def machine(data: bytes) -> int:
    """Returns the e_machine field, which names the processor that an ELF file is for."""
    return int.from_bytes(take(data, 18, 2), "little")


def in_memory(data: bytes) -> Region:
    return Region.of(io.BytesIO(data))


def _opened(region: Region) -> Any:
    from elftools.elf.elffile import ELFFile

    file = ELFFile(_Stream(region))  # type: ignore[arg-type]
    if not file.num_sections():
        raise DamagedError("its section table was stripped")
    region.part(file["e_shoff"], file.num_sections() * file["e_shentsize"])
    return file


def notes(data: bytes, owner: str, kind: int) -> list[bytes]:
    """Returns the content of an owner's notes of type `kind`.

    `kind` must be over 5, as pyelftools replaces the lower types with names.
    """
    parts = _opened(in_memory(data)).iter_sections("SHT_NOTE")
    found = (note for part in parts for note in part.iter_notes())
    return [n["n_descdata"] for n in found if (n["n_name"], n["n_type"]) == (owner, kind)]


def sections(file: Region, wanted: tuple[str, ...]) -> Iterator[tuple[str, Region]]:
    """Yields the sections whose names start with one of `wanted`."""
    for section in _opened(file).iter_sections():
        if section.name.startswith(wanted):
            if section["sh_type"] == "SHT_NOBITS":
                raise DamagedError("it holds only debug information")
            yield section.name, file.part(section["sh_offset"], section["sh_size"])


def _section_table(file: Region) -> tuple[list[tuple[int, ...]], int]:
    """Reads a 64-bit file's section table without pyelftools, which a build may not have.

    Returns each section's name, type, offset, size and link, and the index of the section that
    holds the names.
    """
    table, count, index = struct.unpack("<40xQ12xHH", file.take(0, 64))
    if not table or file.take(4, 1) != b"\x02":
        return [], 0
    # The first entry holds the numbers that are too large for the header.
    many, far = struct.unpack("<32xQI20x", file.take(table, 64))
    entries = struct.iter_unpack("<II16xQQI20x", file.take(table, 64 * (count or many)))
    return list(entries), far if index == 0xFFFF else index


def _strings(file: Region, section: tuple[int, ...], places: Iterable[int]) -> list[str]:
    text = file.take(*section[2:4])
    return [text[at : text.index(0, at)].decode(errors="replace") for at in places]


def section_names(file: Region) -> list[str]:
    entries, names = _section_table(file)
    return _strings(file, entries[names], (entry[0] for entry in entries)) if entries else []


def needed(file: Region) -> list[str]:
    """Returns the shared libraries that the file names in its DT_NEEDED entries."""
    entries, _ = _section_table(file)
    for _, _, at, size, strings in (entry for entry in entries if entry[1] == _DYNAMIC):
        tags = struct.iter_unpack("<qQ", file.take(at, size))
        return _strings(file, entries[strings], (value for tag, value in tags if tag == _NEEDED))
    return []


class _Symbol(NamedTuple):
    name: str
    place: int  # the offset of the symbol's entry in the file
    kind: int  # its binding in the upper four bits, and its type in the lower
    section: int  # 0 if the file does not define it


def _symbol_table(file: Region, which: int = _SYMBOLS) -> Iterator[_Symbol]:
    entries, _ = _section_table(file)
    for _, _, at, size, strings in (entry for entry in entries if entry[1] == which):
        table = list(struct.iter_unpack("<IBxH16x", file.take(at, size)))
        names = _strings(file, entries[strings], (entry[0] for entry in table))
        for i, (name, (_, kind, section)) in enumerate(zip(names, table)):
            yield _Symbol(name, at + 24 * i, kind, section)


def symbols(file: Region, starts: tuple[str, ...]) -> dict[str, bool]:
    """Maps each symbol that has one of these prefixes to whether the object defines it."""
    return {s.name: bool(s.section) for s in _symbol_table(file) if s.name.startswith(starts)}


def undefined(files: Iterable[Region]) -> list[str]:
    """Returns the symbols that these shared libraries need, and that none of them defines."""
    found = [symbol for file in files for symbol in _symbol_table(file, _DYNAMIC_SYMBOLS)]
    wanted = {s.name for s in found if not s.section and s.kind >> 4 != _WEAK}
    return sorted(wanted - {symbol.name for symbol in found if symbol.section})


def variables(file: Region) -> list[str]:
    """Returns the names of the variables that a file defines and that are not local to it."""
    defined = (symbol for symbol in _symbol_table(file) if symbol.section)
    return [s.name for s in defined if s.kind >> 4 and s.kind & 15 == _OBJECT]


def with_hidden(data: bytes, starts: tuple[str, ...]) -> bytes:
    """Returns a copy of an object in which the symbols with these prefixes are hidden."""
    result = bytearray(data)
    for symbol in _symbol_table(in_memory(data)):
        if symbol.name.startswith(starts):
            result[symbol.place + 5] = _HIDDEN
    return bytes(result)


def contents(data: bytes, wanted: tuple[str, ...]) -> dict[str, bytes]:
    """Returns the content, by name, of the sections whose names start with one of `wanted`."""
    return {name: section.read() for name, section in sections(in_memory(data), wanted)}


def embedded(region: Region, machines: Container[int]) -> Iterator[bytes]:
    """Yields the 64-bit ELF files for these processors that lie anywhere in the region."""
    magics = (MAGIC + b"\x02\x01",)
    start = region.find(magics)
    while start is not None:
        size, header = len(MAGIC), region.read(start, 64)
        if machine(header) in machines:
            table, count = struct.unpack_from("<Q12xH", header, 40)
            spans = struct.iter_unpack("<4xI16xQQ24x", region.take(start + table, 64 * count))
            # Sections of types from 0x70000000 up may be NVIDIA's, which take no room in the file.
            ends = [at + length for kind, at, length in spans if kind != 8 and kind >> 28 != 7]
            size = max([table + 64 * count, size, *ends])
            yield region.take(start, size)
        start = region.find(magics, start + size)
