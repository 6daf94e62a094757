"""Architecture names, with a module for each GPU backend."""

from __future__ import annotations

from collections.abc import Iterable

from triarch.architectures import cuda, hip, sycl
from triarch.architectures.arch import Arch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from triarch.architectures.family import Family

FAMILIES: dict[str, Family] = {"cuda": cuda, "hip": hip, "sycl": sycl}


def oldest_first(backend: str, names: Iterable[str]) -> tuple[str, ...]:
    """The names in order of age, each once."""
    return tuple(sorted(set(names), key=lambda name: (FAMILIES[backend].age(name), name)))


__all__ = ["FAMILIES", "Arch", "oldest_first"]
