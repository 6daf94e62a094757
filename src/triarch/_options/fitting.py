"""Finds the form in which a device compiler takes each option of a host compiler."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from triarch._options.parsing import Option

Words = tuple[str, ...]


class Compiler(Protocol):
    """A compiler that can be asked about options."""

    def takes(self, lists: Sequence[Words]) -> list[bool]:
        """Returns for each list whether it compiles an empty file with those options."""

    def builds(self, options: Words) -> bool:
        """Returns whether it compiles a realistic program with the options."""


class Fitter(NamedTuple):
    """Fits options to a compiler. `forms` lists the ways to pass an option, the best first."""

    device: Compiler
    forms: Callable[[Option], list[Words]]

    def fit(self, doubtful: Sequence[Option], sure: Words) -> dict[Option, Words | None]:
        """Returns the form of each option that works beside the others and `sure`, or None."""
        # Of two options that clash, the later one is dropped. -Werror goes first so that it is
        # kept.
        ordered = sorted(dict.fromkeys(doubtful), key=lambda option: option.words != ("-Werror",))
        left = {option: self.forms(option) for option in ordered}
        if any(left.values()) and not self._builds(left, sure, len(left)):
            usable = (words for words in (sure, ()) if self.device.builds(words))
            if (base := next(usable, None)) is not None:  # if none builds, the real build shows why
                self._drop_forms_that_fail_alone(left)
                self._drop_forms_that_clash(left, base)
        return {option: forms[0] if forms else None for option, forms in left.items()}

    def _builds(self, left: dict[Option, list[Words]], base: Words, count: int) -> bool:
        """Returns whether the best forms of the first `count` options build together."""
        return self.device.builds(sum((f[0] for f in list(left.values())[:count] if f), base))

    def _drop_forms_that_fail_alone(self, left: dict[Option, list[Words]]) -> None:
        untried = list(left.values())
        while untried := [forms for forms in untried if forms]:
            taken = self.device.takes([forms[0] for forms in untried])
            untried = [forms for forms, is_taken in zip(untried, taken) if not is_taken]
            for forms in untried:
                del forms[0]

    def _drop_forms_that_clash(self, left: dict[Option, list[Words]], base: Words) -> None:
        good = 0  # the first `good` options are known to build together
        while not self._builds(left, base, len(left)):
            bad = len(left)
            while bad - good > 1:
                middle = (good + bad) // 2
                good, bad = (middle, bad) if self._builds(left, base, middle) else (good, middle)
            del list(left.values())[bad - 1][0]
