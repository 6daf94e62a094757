"""What each backend's module says about its architectures."""

from __future__ import annotations

from typing import Protocol

from triarch.architectures.arch import Arch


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
