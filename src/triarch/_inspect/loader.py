"""Finds the shared libraries of a binary in the order of glibc's loader, by reading files alone."""

from __future__ import annotations

import os
import re
import shutil
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from triarch._system import process

_NO_DEFAULT_FOLDERS = 0x800  # DF_1_NODEFLIB, which `-z nodefaultlib` sets
_TOKEN = re.compile(r"\$(?:(ORIGIN|LIB|PLATFORM)\b|\{(ORIGIN|LIB|PLATFORM)\})")
_SECONDS = 60


class SharedLibrary(NamedTuple):
    name: str  # as the binary that needs it spells it
    path: str  # empty if the loader would not find it
    needed_by: str


class Binary(NamedTuple):
    """The facts that the loader reads from a program or a shared library."""

    path: str
    processor: tuple[int, str]  # the width of an address, and the instruction set
    is_program: bool
    soname: str
    needed: list[str]
    rpath: str
    runpath: str | None
    uses_default_folders: bool


def read_binary(path: str) -> Binary | None:
    """Returns None for a file that is not there, or is no ELF file that can be read."""
    from elftools.elf.dynamic import DynamicSegment
    from elftools.elf.elffile import ELFFile

    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as stream:
            file = ELFFile(stream)
            segments = list(file.iter_segments())
            dynamic = (segment for segment in segments if isinstance(segment, DynamicSegment))
            tags = [tag for segment in dynamic for tag in segment.iter_tags()]
    except Exception:  # pyelftools meets a damaged file with errors of many kinds.
        return None

    def texts(kind: str) -> list[str]:
        return [getattr(tag, kind) for tag in tags if tag["d_tag"] == f"DT_{kind.upper()}"]

    runpath = next(iter(texts("runpath")), None)
    flags = sum(tag["d_val"] for tag in tags if tag["d_tag"] == "DT_FLAGS_1")
    return Binary(
        path,
        (file.elfclass, file["e_machine"]),
        any(segment["p_type"] == "PT_INTERP" for segment in segments),
        "".join(texts("soname")),
        texts("needed"),
        ":".join(texts("rpath")) if runpath is None else "",
        runpath,
        not flags & _NO_DEFAULT_FOLDERS,
    )


@cache
def _cached() -> dict[str, list[str]]:
    """Returns the paths that /etc/ld.so.cache has for each name."""
    ldconfig = shutil.which("ldconfig", path="/sbin:/usr/sbin") or "ldconfig"
    listing = process.run([ldconfig, "-p"], _SECONDS).output
    paths: dict[str, list[str]] = {}
    for name, path in re.findall(r"(?m)^\t(\S+) \(.*\) => (.*)$", listing):
        paths.setdefault(name, []).append(path)
    return paths


class _Search:
    """The search for the libraries of one program."""

    def __init__(self, program: Binary, environment: Mapping[str, str]) -> None:
        self._processor = program.processor
        # The loader's own folder, which is also the value of $LIB, is that of the C library.
        libc = self._first(_cached().get("libc.so.6", ()))
        self._lib = os.path.dirname(libc.path).removeprefix("/usr")[1:] if libc else "lib64"
        self._defaults = [f"/{self._lib}", f"/usr/{self._lib}", "/lib", "/usr/lib"]
        named = environment.get("LD_LIBRARY_PATH", "").replace(";", ":")
        self._named = self._folders(named, program)

    def _expanded(self, text: str, owner: Binary) -> str:
        origin = os.path.dirname(os.path.join(os.getcwd(), owner.path))
        values = {"ORIGIN": origin, "LIB": self._lib, "PLATFORM": os.uname().machine}
        return _TOKEN.sub(lambda token: values[token[1] or token[2]], text)

    def _folders(self, text: str | None, owner: Binary) -> list[str]:
        """Splits a search path into folders. An empty entry stands for the current folder."""
        return [self._expanded(entry, owner) or "." for entry in text.split(":")] if text else []

    def _first(self, paths: Iterable[str]) -> Binary | None:
        """Returns the first library for this processor, or a damaged one, as the loader would."""
        for path in (path for path in paths if os.path.isfile(path) and os.access(path, os.R_OK)):
            binary = read_binary(path) or Binary(path, self._processor, False, "", [], "", "", True)
            if binary.processor == self._processor:
                return binary
        return None

    def _places(self, name: str, chain: tuple[Binary, ...]) -> Iterator[str]:
        asker = chain[0]
        if "/" in name:
            yield self._expanded(name, asker)
            return
        # An RPATH applies to indirect dependencies too. A RUNPATH does not, and disables RPATHs.
        inherited = chain if asker.runpath is None else ()
        folders = [folder for link in inherited for folder in self._folders(link.rpath, link)]
        folders += [*self._named, *self._folders(asker.runpath, asker)]
        yield from (os.path.join(folder, name) for folder in folders)
        usual = [*_cached().get(name, ()), *(f"{folder}/{name}" for folder in self._defaults)]
        barred = () if asker.uses_default_folders else tuple(f"{f}/" for f in self._defaults)
        yield from (path for path in usual if not path.startswith(barred))

    def find(self, name: str, chain: tuple[Binary, ...]) -> Binary | None:
        """Finds a library. `chain` is the binary that needs it, that one's dependent, and so on."""
        return self._first(self._places(name, chain))


def shared_libraries(first: Binary, environment: Mapping[str, str]) -> list[SharedLibrary]:
    """Returns every library that is loaded with a binary, breadth first and each once."""
    # The kernel follows a link to a program, so $ORIGIN is the folder of the program itself.
    start = first._replace(path=os.path.realpath(first.path)) if first.is_program else first
    search = _Search(start, environment)
    preloads = re.findall(r"[^\s:]+", environment.get("LD_PRELOAD", "")) if first.is_program else []
    # A preloaded library that is not found does not stop a program.
    preloads = [name for name in preloads if search.find(name, (start,))]

    libraries = []
    names, files = {start.soname}, {os.path.realpath(start.path)}
    waiting: deque[tuple[Binary, ...]] = deque(
        [(start._replace(needed=[*preloads, *start.needed]),)]
    )
    while waiting:
        chain = waiting.popleft()
        for name in (name for name in chain[0].needed if name not in names):
            names.add(name)
            found = search.find(name, chain)
            if not found:
                libraries.append(SharedLibrary(name, "", chain[0].path))
            elif os.path.realpath(found.path) not in files:
                names.add(found.soname)
                files.add(os.path.realpath(found.path))
                libraries.append(SharedLibrary(name, found.path, chain[0].path))
                waiting.append((found, *chain))
    return libraries
