"""Compares a program's output with the reference's.

Every character is part of a number, which may be off by the tolerance, or of text, which may not.
Only spaces and the length of a row of dots or stars do not count, as they pad numbers to a width.
"""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

# A number may have Fortran's D exponent. A digit inside a name, as in sm_90, is text.
_TOKEN = re.compile(
    r"(?i)([^\w\s])\1+"
    r"|(?P<number>[-+]?(?:(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[ed][-+]?[0-9]+)?"
    r"|(?:nan|inf(?:inity)?)\b))"
    r"|\w+|\S"
)


def tokens(line: str) -> Iterator[float | str]:
    for found in _TOKEN.finditer(line):
        text = found[0]
        value = float(text.lower().replace("d", "e")) if found["number"] else None
        if value is None or (math.isinf(value) and text[-1].isdigit()):  # overflows a double
            # A row of dashes may end in a number's sign, so its length counts.
            yield text if not found[1] or found[1] in "+-" else text[:2]
        else:
            yield value


class Tolerance(NamedTuple):
    relative: float
    absolute: float
    ignored: re.Pattern[str] | None  # matches lines to skip, such as those with a time

    def _compared(self, lines: Iterable[str]) -> Iterator[str]:
        kept = filter(None, (line.rstrip("\r\n") for line in lines))
        return (s for s in kept if s.strip() and not (self.ignored and self.ignored.search(s)))

    def has_text(self, lines: Iterable[str]) -> bool:
        return any(self._compared(lines))

    def has_numbers(self, lines: Iterable[str]) -> bool:
        return any(isinstance(t, float) for line in self._compared(lines) for t in tokens(line))

    def _difference_in(self, got: str, wanted: str) -> str:
        shown = f"'{got.strip()[:80]}'"
        for ours, theirs in itertools.zip_longest(tokens(got), tokens(wanted)):
            if isinstance(ours, float) and isinstance(theirs, float):
                close = math.isclose(ours, theirs, rel_tol=self.relative, abs_tol=self.absolute)
                if not close and not (math.isnan(ours) and math.isnan(theirs)):
                    return f"{ours:.9g} in {shown} is not within the tolerance of {theirs:.9g}"
            elif ours != theirs:
                return f"it printed {shown} where the reference printed '{wanted.strip()[:80]}'"
        return ""

    def difference(self, got: Iterable[str], wanted: Iterable[str]) -> str:
        """Describes the first difference, or returns "" if the lines agree."""
        pairs = itertools.zip_longest(self._compared(got), self._compared(wanted), fillvalue="")
        differences = (self._difference_in(a, b) for a, b in pairs if a != b)
        return next(filter(None, differences), "")
