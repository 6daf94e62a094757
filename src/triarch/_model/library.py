"""A vendor's library, as a CMake target needs it."""

from __future__ import annotations

from typing import NamedTuple

# Each is the CMake target triarch::<name>.
NAMES = ("runtime", "blas", "fft", "rand", "sparse", "solver", "driver", "rtc")


class Library(NamedTuple):
    """The include folders, files and macros of an installed library."""

    include_dirs: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()
