"""A stretch of a binary file."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import IO

_CHUNK = 1 << 16


class DamagedError(Exception):
    """Device code that is cut short, or in a form that cannot be read."""


@dataclass(frozen=True)
class Region:
    """A stretch of an open file, which is read only where it is asked for."""

    file: IO[bytes]
    start: int
    size: int

    @classmethod
    def of(cls, file: IO[bytes]) -> Region:
        return cls(file, 0, file.seek(0, 2))

    def part(self, at: int, size: int) -> Region:
        """Returns a part of this region, or raises DamagedError if the part does not fit."""
        if size < 0 or at + size > self.size:
            raise DamagedError("it is cut short")
        return Region(self.file, self.start + at, size)

    def read(self, at: int = 0, most: int | None = None) -> bytes:
        """Returns up to `most` bytes from offset `at`, and fewer if the region ends first."""
        left = max(self.size - at, 0)
        self.file.seek(self.start + min(at, self.size))
        return self.file.read(left if most is None else min(most, left))

    def take(self, at: int, size: int) -> bytes:
        return self.part(at, size).read()

    def find(self, magics: tuple[bytes, ...], at: int = 0) -> int | None:
        """Returns the first offset from `at` on where one of `magics` starts, or None."""
        pattern = re.compile(b"|".join(map(re.escape, magics)))
        for offset in range(at, self.size, _CHUNK):
            if found := pattern.search(self.read(offset, _CHUNK + max(map(len, magics)))):
                return offset + found.start()
        return None
