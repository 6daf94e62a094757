"""Finds the objects and static libraries that a link command will read."""

from __future__ import annotations

import contextlib
import functools
import os
import struct
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from triarch._backends.common import archive, elf
from triarch._linking import arguments, folders, response_files, scripts
from triarch._linking.arguments import Argument, Kind
from triarch._model.errors import TriarchError
from triarch._model.region import DamagedError, Region

_RELOCATABLE = b"\x01\x00"  # an ELF file's type
_TEXT_SAMPLE = 1024  # any binary format has a zero within this many bytes


class Inputs(NamedTuple):
    """What a link reads. Each file is there once, under its real path."""

    code: list[str]  # the objects and ordinary archives, in order
    files: set[str]  # `code`, and the shared libraries, scripts and thin archives


@contextlib.contextmanager
def opened(path: str) -> Iterator[Region]:
    """Opens a file, and turns any damage that is found while it is open into an error naming it."""
    try:
        with open(path, "rb") as file:
            yield Region.of(file)
    except (DamagedError, struct.error, IndexError, ValueError) as error:
        reason = error if isinstance(error, DamagedError) else "it is damaged"
        raise TriarchError(f"cannot link {path}: {reason}.", "Build it again.") from None


def is_archive(file: Region) -> bool:
    return file.read(0, len(archive.MAGIC)) == archive.MAGIC


def objects_in(file: Region) -> Iterator[Region]:
    """Returns an archive's members, or else the file itself."""
    return archive.objects(file) if is_archive(file) else iter([file])


def _processor(file: Region) -> bytes:
    """Returns the word size, byte order and machine of a file's code, or b"" if it has none."""
    first = next(objects_in(file), None)
    header = first.read(0, 20) if first else b""
    return header[4:6] + header[18:20] if header.startswith(elf.MAGIC) else b""


class _Search:
    """Goes through the arguments as a linker does. What it cannot find, the linker will report."""

    def __init__(self, compiler: str, words: list[str]) -> None:
        self._compiler, self._words = compiler, words
        self._script_folders: list[str] = []
        self._processor = b""
        self._static = self._as_data = False
        self._saved: list[bool] = []
        self.found = Inputs([], set())

    @functools.cached_property
    def _given(self) -> list[Argument]:
        return folders.of_compiler(self._compiler, self._words)

    @functools.cached_property
    def _built_in(self) -> list[str]:
        return folders.of_linker(self._compiler)

    @property
    def _sysroot(self) -> str:
        named = [value for kind, value in self._given if kind is Kind.SYSROOT]
        return named[-1].rstrip("/") if named else ""

    def _rooted(self, path: str) -> str:
        for mark in ("=", "$SYSROOT"):
            if path.startswith(mark):
                return self._sysroot + path.removeprefix(mark)
        return path

    def _folders(self) -> Iterator[str]:
        """Yields the library folders in order. Every -L counts, wherever it stands on the line."""
        yield from (self._rooted(value) for kind, value in self._given if kind is Kind.FOLDER)
        yield from map(self._rooted, self._built_in)
        yield from map(self._rooted, self._script_folders)

    def _fits(self, path: str) -> bool:
        """Returns whether a library is there and for this processor, as the linker requires."""
        if not os.path.isfile(path):
            return False
        with opened(path) as file:
            return not self._processor or _processor(file) in (self._processor, b"")

    def _in_folders(self, *names: str) -> str:
        paths = (f"{folder}/{name}" for folder in self._folders() for name in names)
        return next(filter(self._fits, paths), "")

    def _library(self, name: str) -> str:
        if name.startswith(":"):
            return self._in_folders(name[1:])
        return self._in_folders(*([] if self._static else [f"lib{name}.so"]), f"lib{name}.a")

    def _named_in(self, script: str, name: str) -> str:
        """Returns the path of a file that a linker script names."""
        if name.startswith("/") and self._sysroot:
            root = os.path.join(os.path.realpath(self._sysroot), "")
            return self._sysroot + name if os.path.realpath(script).startswith(root) else name
        path = self._rooted(name)
        near = (os.path.join(os.path.dirname(script), path), path)
        return next(filter(os.path.isfile, near), "") or self._in_folders(path)

    def _take(self, path: str) -> None:
        """Adds a file and any files that it names. Its content decides its kind, not its suffix."""
        real = os.path.realpath(path)
        if self._as_data or real in self.found.files or not os.path.isfile(path):
            return
        self.found.files.add(real)
        with opened(path) as file:
            head = file.read(0, _TEXT_SAMPLE)
            if is_archive(file) or (head.startswith(elf.MAGIC) and head[16:18] == _RELOCATABLE):
                self._processor = self._processor or _processor(file)
                self.found.code.append(real)
            elif head.startswith(archive.THIN_MAGIC):
                for member in list(archive.thin_members(file)):
                    self._take(os.path.join(os.path.dirname(path), member))
            elif b"\0" not in head:
                self.follow(scripts.read(path), script=path)

    def follow(self, given: Iterable[Argument], script: str = "") -> None:
        for kind, value in given:
            if kind is Kind.FILE:
                self._take(self._named_in(script, value) if script else value)
            elif kind is Kind.LIBRARY:
                self._take(self._library(value))
            elif kind is Kind.SCRIPT:
                self._take(value if os.path.isfile(value) else self._in_folders(value))
            elif kind is Kind.FOLDER and script:
                self._script_folders.append(value)
            elif kind is Kind.FORMAT:
                self._as_data = value == "binary"
            elif kind in (Kind.STATIC, Kind.DYNAMIC):
                self._static = kind is Kind.STATIC
            elif kind is Kind.PUSH_STATE:
                self._saved.append(self._static)
            elif kind is Kind.POP_STATE and self._saved:
                self._static = self._saved.pop()


def find(compiler: str, words: list[str]) -> Inputs:
    """Returns the inputs of a compiler's link, given the words after the compiler's name.

    Groups and --whole-archive choose among an archive's members, so they change nothing here.
    """
    words = list(response_files.expand(words))
    search = _Search(compiler, words)
    search.follow(arguments.of_compiler(words))
    return search.found
