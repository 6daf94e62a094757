"""One architecture."""

from __future__ import annotations

from typing import NamedTuple


class Arch(NamedTuple):
    """A canonical name. `ptx` is None unless the user said whether to embed NVIDIA's PTX."""

    name: str
    ptx: bool | None = None


def is_newer(age: tuple[int, ...], known: list[tuple[int, ...]]) -> bool:
    """Whether a name comes after all known ones of its generation; others are taken for typos."""
    generation = [other for other in known if other[0] == age[0]]
    return age > max(generation or known)
