"""Static libraries."""

from __future__ import annotations

from collections.abc import Iterator

from triarch._backends.common import elf
from triarch._model.image import Region

MAGIC, THIN_MAGIC = b"!<arch>\n", b"!<thin>\n"


def objects(file: Region) -> Iterator[Region]:
    at = len(MAGIC)
    while at < file.size:
        member = file.part(at + 60, int(file.take(at, 60)[48:58]))
        if member.read(0, 4) == elf.MAGIC:
            yield member
        at += 60 + member.size + member.size % 2
