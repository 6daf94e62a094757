"""One architecture."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from triarch._model.errors import suggestion

_LOOKALIKES = str.maketrans("oli-", "011_")
# Vendors are at about the twelfth. A higher number is another vendor's, or has a digit too many.
_LAST_PLAUSIBLE_GENERATION = 19


class Arch(NamedTuple):
    """A canonical name. `ptx` is None unless the user said whether to embed NVIDIA's PTX."""

    name: str
    ptx: bool | None = None


def is_newer(age: tuple[int, ...], known: list[tuple[int, ...]]) -> bool:
    """Whether a name comes after all known ones of its generation; others are taken for typos."""
    generation = [other for other in known if other[0] == age[0]]
    return age > max(generation or known) and age[0] <= _LAST_PLAUSIBLE_GENERATION


def _is_slip(word: str, name: str) -> bool:
    """Two neighbours swapped, a character too many or too few, or a letter for a digit."""
    shorter, longer = sorted((word, name), key=len)
    swaps = (word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) - 1))
    return (
        any(longer[:i] + longer[i + 1 :] == shorter for i in range(len(longer)))
        or name in swaps
        or word.translate(_LOOKALIKES) == name.translate(_LOOKALIKES)
    )


def chip_suggestion(word: str, known: Iterable[str]) -> str:
    """Only for a slip of the fingers. A name that is merely similar is another chip's."""
    near = (name for name in known if abs(len(name) - len(word)) < 2)
    return suggestion(word, [name for name in near if _is_slip(word.lower(), name.lower())])
