"""Where compilers and their libraries are looked for, in order."""

from __future__ import annotations

import glob
import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence

from triarch._backends.common import commands
from triarch._model.errors import TriarchError
from triarch._model.paths import split_paths
from triarch._model.request import Request
from triarch._model.toolchain import SECONDS, Candidate, ToolchainSource
from triarch._system import process
from triarch._system.installations import newest_first

# A build tree sets this option to its compiler, so that a later change of PATH does not switch
# compilers.
TREE_COMPILER = "_TRIARCH_TREE_COMPILER"
_ANY_ROOTS = ("CMAKE_PREFIX_PATH",)


def prefixes(request: Request, roots: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yields the installations that the user pointed at, each with the setting's name."""
    for setting, name in (*request.ranked(roots).items(), *request.ranked(_ANY_ROOTS).items()):
        for path in split_paths(setting.value):
            yield os.path.abspath(path), name


def conda_prefixes(request: Request) -> list[str]:
    """Returns conda-build's build prefix and then the active conda environment, where set."""
    settings = (request.variable(name) for name in ("BUILD_PREFIX", "CONDA_PREFIX"))
    return [setting.value for setting in settings if setting]


def _located(request: Request, folder: str, locator: tuple[str, ...]) -> str:
    """Returns the installation that the `locator` command in this folder prints, or "".

    The first call may take a while, as AMD's wheels unpack their headers then.
    """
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
    for root in newest_first(*source.usual):
        yield from within(root, root)
    for folder in [*(root for root, _ in prefixes(request, ())), *sys.path]:
        for pattern in source.wheels:
            for root in newest_first(os.path.join(glob.escape(folder), pattern)):
                yield from within(os.path.abspath(root), "the vendor's wheels")


def _is_program(path: str) -> bool:
    return os.path.isfile(path) and os.access(path, os.X_OK)


def _named(request: Request, source: ToolchainSource) -> Candidate | None:
    """Returns the compiler that any setting names, or the one in a root that an option names."""
    options, variables = source.compilers
    for setting in request.ranked(options, variables):
        more = commands.arguments_of(request, options[0], setting)
        path, arguments, launcher = commands.named(request, setting, more)
        return Candidate(path, setting.origin, True, arguments, launcher)
    for root in filter(None, map(request.option, source.roots if source.self_contained else ())):
        folders = split_paths(root.value)
        paths = (os.path.abspath(f"{f}/{name}") for f in folders for name in source.programs)
        for path in filter(_is_program, paths):
            return Candidate(path, root.origin, named=True)
        raise TriarchError(
            f"{root.origin} is '{root.value}', which holds no {source.programs[0]}.",
            "Point it at the installation to use, or unset it.",
        )
    return None


def candidates(request: Request, source: ToolchainSource) -> Iterator[Candidate]:
    """Yields the compiler that the user named, or else every compiler that can be found."""
    if named := _named(request, source):
        yield named
        return
    seen = set()
    for path, origin in _places(request, source):
        is_new = os.path.realpath(path) not in seen
        if _is_program(path) and is_new and not request.is_in_own_toolkit(path):
            seen.add(os.path.realpath(path))
            yield Candidate(path, origin)


def folder_with(name: str, folders: Iterable[str]) -> str:
    """Returns the first folder that holds `name`, or ""."""
    return next((os.path.normpath(f) for f in folders if os.path.exists(os.path.join(f, name))), "")
