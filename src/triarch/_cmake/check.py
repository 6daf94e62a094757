"""Compares a target's binary with the plan, under TRIARCH_CHECK_ARCH."""

from __future__ import annotations

import sys

from triarch._inspect import containers
from triarch._model.errors import TriarchError
from triarch._system.files import read_lines


def _held(paths: list[str]) -> set[frozenset[str]]:
    """Returns the distinct sets of architectures that the sources in these files were built for."""
    bundles = (bundle for path in paths for bundle in containers.read(path))
    return {frozenset(image.arch for image in bundle) for bundle in bundles}


def _compare(target: str, planned: frozenset[str], objects: list[str], binary: list[str]) -> None:
    held = _held(binary or objects)
    if binary and held != {planned}:
        # The binary may hold other libraries' code too, so the target's own objects are checked.
        own = _held(objects)
        held = held if own == {planned} and planned not in held else own
        held |= {frozenset()} if own and not held else set()
    for found in held - {planned}:
        raise TriarchError(
            f"{target} holds code for {' '.join(sorted(found)) or 'no GPU'}, "
            f"and the plan is for {' '.join(sorted(planned))}.",
            "Some flag or property names other architectures, or an object is stale.",
            "Name them all in TRIARCH_ARCH, and build from clean.",
        )


def main(target: str, planned: str, objects: str, *binary: str) -> int:
    """Checks a target. The file `objects` lists its objects; an object library has no `binary`."""
    try:
        _compare(target, frozenset(planned.split(",")), read_lines(objects), list(binary))
    except TriarchError as error:
        print(error, file=sys.stderr)
        return 1
    return 0
