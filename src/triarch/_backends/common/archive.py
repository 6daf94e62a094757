"""Reads static libraries (ar archives)."""

from __future__ import annotations

import os
from collections.abc import Iterator

from triarch._backends.common import elf
from triarch._model.region import DamagedError, Region

MAGIC, THIN_MAGIC = b"!<arch>\n", b"!<thin>\n"
_HEADER = 60
_SYMBOL_TABLES, _NAME_TABLE = (b"/", b"/SYM64/"), b"//"
_BSD_NAME = b"#1/"  # is followed by the length of a name that comes before the member's content


def _number(text: bytes) -> int:
    if not text.strip().isdigit():
        raise DamagedError("a member's header is damaged")
    return int(text)


def _entries(file: Region) -> Iterator[tuple[bytes, Region]]:
    """Yields each entry's name field and content. In a thin archive, only tables have content."""
    is_thin, at = file.read(0, len(THIN_MAGIC)) == THIN_MAGIC, len(MAGIC)
    while at < file.size:
        header = file.take(at, _HEADER)
        name, size = header[:16].rstrip(), _number(header[48:58])
        if is_thin and name not in (*_SYMBOL_TABLES, _NAME_TABLE):
            size = 0
        skipped = _number(name.removeprefix(_BSD_NAME)) if name.startswith(_BSD_NAME) else 0
        yield name, file.part(at + _HEADER + skipped, size - skipped)
        at += _HEADER + size + size % 2


def objects(file: Region) -> Iterator[Region]:
    """Returns the members that are ELF files."""
    return (member for _, member in _entries(file) if member.read(0, 4) == elf.MAGIC)


def thin_members(file: Region) -> Iterator[str]:
    """Yields the paths that a thin archive lists. Relative ones start from the archive's folder.

    A member of an ordinary archive is listed by the path of that archive.
    """
    table = b""
    for name, content in _entries(file):
        if name == _NAME_TABLE:
            table = content.read()
        elif name not in _SYMBOL_TABLES:
            if name.startswith(b"/"):
                start = _number(name[1:].partition(b":")[0].rstrip(b"/ "))
                name = table[start:].partition(b"\n")[0]
            yield os.fsdecode(name.removesuffix(b"/"))
