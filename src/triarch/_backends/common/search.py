"""Where compilers and their libraries are looked for, in order."""

from __future__ import annotations

import glob
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator

from triarch._model.errors import TriarchError
from triarch._model.request import Request, Setting, split_paths
from triarch._model.toolchain import SECONDS, Candidate, ToolchainSource
from triarch._system import process

# An option that a build tree sets to its compiler, so that a later change of PATH leaves it alone.
TREE_COMPILER = "_TRIARCH_TREE_COMPILER"


def program(request: Request, name: str) -> str | None:
    """The absolute path of a program, by its path or on the request's PATH."""
    found = shutil.which(name, path=request.environment.get("PATH", os.defpath))
    return os.path.abspath(found) if found else None


def named_program(request: Request, setting: Setting) -> str:
    """The program that a setting names."""
    found = program(request, setting.value)
    if not found:
        raise TriarchError(
            f"{setting.origin} is '{setting.value}', which is not a program.",
            "Give the compiler's path, without flags, or unset it.",
        )
    return found


def user_flags(request: Request, option: str, variable: str) -> list[str]:
    """The user's flags for a language, which can decide what its compiler accepts."""
    setting = request.option(option) or request.variable(variable)
    try:
        return shlex.split(setting.value) if setting else []
    except ValueError as error:
        raise TriarchError(
            f"cannot split {option} into flags: {error}.", "Mend its quotes."
        ) from None


def _newest_first(pattern: str) -> list[str]:
    def version(path: str) -> list[int]:
        return [int(part) for part in re.findall(r"[0-9]+", path)]

    return sorted(glob.glob(pattern), key=version, reverse=True)


def prefixes(request: Request, roots: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The installations that the user pointed at, each with the setting's name."""
    for name in (*roots, "CMAKE_PREFIX_PATH"):
        for setting in (request.option(name), request.variable(name)):
            for path in split_paths(setting.value) if setting else ():
                yield os.path.abspath(path), name


def conda_prefixes(request: Request) -> list[str]:
    """The active conda environment, after conda-build's."""
    settings = (request.variable(name) for name in ("BUILD_PREFIX", "CONDA_PREFIX"))
    return [setting.value for setting in settings if setting]


def _located(request: Request, folder: str, locator: tuple[str, ...]) -> str:
    """The first call may take a while, as AMD's wheels unpack their headers then."""
    found = locator and shutil.which(locator[0], path=folder)
    if not found:
        return ""
    answer = process.run([found, *locator[1:]], SECONDS, request.environment)
    return "" if answer.failure else answer.output.strip().rpartition("\n")[2]


def _places(request: Request, source: ToolchainSource) -> Iterator[tuple[str, str]]:
    def within(root: str, origin: str) -> list[tuple[str, str]]:
        return [(os.path.join(root, name), origin) for name in source.programs]

    for root, origin in prefixes(request, source.roots):
        yield from within(root, origin)
    kept = request.option(TREE_COMPILER)
    if kept and os.path.basename(kept.value) in map(os.path.basename, source.programs):
        yield kept.value, "this build tree"
    for root in conda_prefixes(request):
        yield from within(root, "the conda prefix")
    for folder in request.environment.get("PATH", "").split(os.pathsep):
        if folder and (root := _located(request, folder, source.locator)):
            yield from within(root, source.locator[0])
        for name in source.programs if folder else ():
            yield os.path.join(os.path.abspath(folder), os.path.basename(name)), "PATH"
    for pattern in source.usual:
        for root in _newest_first(pattern):
            yield from within(root, root)
    for folder in [*(root for root, _ in prefixes(request, ())), *sys.path]:
        for pattern in source.wheels:
            for root in _newest_first(os.path.join(glob.escape(folder), pattern)):
                yield from within(os.path.abspath(root), "the vendor's wheels")


def candidates(request: Request, source: ToolchainSource) -> Iterator[Candidate]:
    """The compiler that the user named, or else every one to be found."""
    named = request.option(source.option) or request.variable(source.variable)
    if named:
        yield Candidate(named_program(request, named), named.origin, named=True)
        return
    seen = set()
    for path, origin in _places(request, source):
        if os.path.isfile(path) and os.access(path, os.X_OK) and os.path.realpath(path) not in seen:
            seen.add(os.path.realpath(path))
            yield Candidate(path, origin)


def folder_with(name: str, folders: Iterable[str]) -> str:
    """The first folder that holds `name`, or nothing."""
    return next((os.path.normpath(f) for f in folders if os.path.exists(os.path.join(f, name))), "")
