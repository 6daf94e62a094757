"""The record of a GPU architecture, and checks for misspelt architecture names."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from triarch._model.errors import suggestion

_LOOKALIKES = str.maketrans("oli-", "011_")
# Vendors are at about their twelfth generation. A number above this limit belongs to another
# vendor, or has a digit too many.
_LAST_PLAUSIBLE_GENERATION = 19


class Arch(NamedTuple):
    """An architecture's canonical name. `ptx` is None unless the user said whether to embed PTX."""

    name: str
    ptx: bool | None = None


def is_newer(age: tuple[int, ...], known: list[tuple[int, ...]]) -> bool:
    """Returns whether `age` is later than all known architectures of its generation.

    An unknown name that is not later is taken for a typo.
    """
    generation = [other for other in known if other[0] == age[0]]
    return age > max(generation or known) and age[0] <= _LAST_PLAUSIBLE_GENERATION


def _is_slip(word: str, name: str) -> bool:
    """Returns whether `word` is a typo of `name`.

    A typo swaps two neighbours, adds or drops a character, or has a lookalike such as o for 0.
    """
    shorter, longer = sorted((word, name), key=len)
    swaps = (word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) - 1))
    return (
        any(longer[:i] + longer[i + 1 :] == shorter for i in range(len(longer)))
        or name in swaps
        or word.translate(_LOOKALIKES) == name.translate(_LOOKALIKES)
    )


def chip_suggestion(word: str, known: Iterable[str]) -> str:
    """Suggests a known name only for a typo, as a name that is merely similar is another chip's."""
    near = (name for name in known if abs(len(name) - len(word)) < 2)
    return suggestion(word, [name for name in near if _is_slip(word.lower(), name.lower())])
