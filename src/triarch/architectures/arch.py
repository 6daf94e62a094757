"""One architecture, and what each backend's module says about its own."""

from __future__ import annotations

from typing import NamedTuple, Protocol


class Arch(NamedTuple):
    """A canonical name. `ptx` is None unless the user said whether to embed NVIDIA's PTX."""

    name: str
    ptx: bool | None = None


class Family(Protocol):
    """The architectures of one backend."""

    KNOWN: tuple[str, ...]
    MAIN: tuple[str, ...]
    CARDS: dict[str, str]  # architecture -> the cards that have it, with commas between

    def read(self, word: str) -> Arch | None:
        """The architecture that a lower-case word spells, if it is known or newer than those."""

    def age(self, name: str) -> tuple[int, ...]:
        """A key that sorts older architectures first."""

    def runs_on(self, name: str, card: str) -> bool:
        """Whether code built for `name` runs on a card of architecture `card`."""


def is_newer(age: tuple[int, ...], known: list[tuple[int, ...]]) -> bool:
    """Whether a name comes after all known ones of its generation; others are taken for typos."""
    generation = [other for other in known if other[0] == age[0]]
    return age > max(generation or known)
