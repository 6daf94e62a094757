"""Decides whether a binary runs on a machine together with the shared libraries that it loads."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from triarch._backends import GPU_BACKENDS
from triarch._inspect import containers, loader
from triarch._inspect.compatibility import Compatibility, check_compatibility
from triarch._model.errors import TriarchError
from triarch._model.image import Bundle
from triarch._model.machine import Machine, usable_cards

_DRIVERS_AND_ADD_ONS = r"lib(cuda\.|nvidia-|cudnn|cutensor|[nr]ccl|MIOpen|ze_loader|OpenCL)"
# A vendor's library above this size takes minutes to read. A smaller one is read like any other,
# since a project's own library may have a name like the vendor's.
_MOST_VENDOR_BYTES = 32 << 20


class Library(NamedTuple):
    name: str
    path: str  # empty if the loader would not find it
    needed_by: str
    bundles: list[Bundle] | None = None  # None if it was not read
    damage: str = ""  # why reading it failed
    only_on: str = ""  # for a module of libtriarch, the backend whose GPU makes it load


class Linked(NamedTuple):
    """A file's own device code, and its libraries."""

    bundles: list[Bundle]
    libraries: list[Library]
    is_program: bool


def _has_a_vendors_name(name: str) -> bool:
    starts = [backend.family.runtime.libraries for backend in GPU_BACKENDS.values()]
    is_versioned = re.search(r"\.so\.[0-9]", name) is not None
    return is_versioned and any(re.match(s, name) for s in (*starts, _DRIVERS_AND_ADD_ONS))


def _with_code(library: Library) -> Library:
    if not library.path or (
        _has_a_vendors_name(library.name) and os.path.getsize(library.path) > _MOST_VENDOR_BYTES
    ):
        return library
    try:
        return library._replace(bundles=containers.read(library.path))
    except TriarchError as error:
        return library._replace(damage=" ".join(error.details[:1]))


def _modules(core: Library) -> Iterator[Library]:
    """Yields the GPU modules that libtriarch can load: those beside it or its symlink's target."""
    folders = [os.path.dirname(path) for path in (core.path, os.path.realpath(core.path))]
    for backend in GPU_BACKENDS:
        name = f"libtriarch_{backend}.so"
        if paths := [p for f in folders if os.path.isfile(p := os.path.join(f, name))]:
            yield Library(name, paths[0], core.path, only_on=backend)


def read(path: str, environment: Mapping[str, str]) -> Linked:
    bundles, binary = containers.read(path), loader.read_binary(path)
    if not binary:
        return Linked(bundles, [], is_program=False)
    libraries = [Library(*found) for found in loader.shared_libraries(binary, environment)]
    cores = [core for core in libraries if core.path and core.name.startswith("libtriarch.so")]
    libraries += [module for core in cores for module in _modules(core)]
    return Linked(bundles, list(map(_with_code, libraries)), binary.is_program)


def _check_missing(library: Library, linked: Linked, machine: Machine) -> Compatibility:
    lack = f"{library.needed_by} needs {library.name}, which the loader does not find here"
    # A missing library is tolerated in two cases. The program that opens a shared library may have
    # loaded it before, as Python packages do. And another machine has its own vendor libraries.
    if not linked.is_program or (machine.snapshot and _has_a_vendors_name(library.name)):
        return Compatibility(True, f"{lack}, so that is not inspected.")
    return Compatibility(False, f"{lack}. Put its folder in LD_LIBRARY_PATH, as the job must.")


def _check_libraries(linked: Linked, machine: Machine) -> Iterator[Compatibility]:
    backends = {card.backend for card in usable_cards([machine])}
    for library in linked.libraries:
        if library.only_on and library.only_on not in backends:
            continue
        if not library.path:
            yield _check_missing(library, linked, machine)
        elif library.damage:
            reason = f"It loads {library.path}, which cannot be inspected. {library.damage}"
            yield Compatibility(False, reason)
        elif library.bundles is None:
            yield Compatibility(True, f"The vendor's {library.name} is not inspected.")
        elif library.bundles:
            runs, reason = check_compatibility(library.bundles, machine)
            yield Compatibility(runs, f"It loads {library.path}. {reason}")


def check(linked: Linked, machine: Machine) -> Compatibility:
    """Returns whether the file runs, which needs its own code and each library's code to run."""
    results = [check_compatibility(linked.bundles, machine), *_check_libraries(linked, machine)]
    telling = [result for result in results if not result.runs] or results
    return Compatibility(telling[0].runs, " ".join(result.reason for result in telling))
