"""The numbers that a program prints, and whether they agree with the reference's."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

# Fortran's D exponent too. A digit inside a name, as in sm_90, is not a number.
_NUMBER = re.compile(
    r"(?i)(?<![\w.])[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[ed][-+]?[0-9]+)?|(?:nan|inf(?:inity)?)\b)"
)


class PrintedNumber(NamedTuple):
    value: float
    line: str


class Tolerance(NamedTuple):
    relative: float
    absolute: float
    ignored: re.Pattern[str] | None  # lines, such as those with a time

    def numbers(self, output: str) -> list[PrintedNumber]:
        lines = (s for s in output.splitlines() if not (self.ignored and self.ignored.search(s)))
        return [
            PrintedNumber(float(number.lower().replace("d", "e")), line.strip()[:80])
            for line in lines
            for number in _NUMBER.findall(line)
        ]

    def difference(self, got: list[PrintedNumber], wanted: list[PrintedNumber]) -> str:
        """Empty if they agree."""
        if len(got) != len(wanted):
            return f"it printed {len(got)} numbers, and the reference {len(wanted)}"
        for ours, theirs in zip(got, wanted):
            same = math.isclose(
                ours.value, theirs.value, rel_tol=self.relative, abs_tol=self.absolute
            )
            if not same and not (math.isnan(ours.value) and math.isnan(theirs.value)):
                where = f"{ours.value:.9g} in '{ours.line}'"
                return f"{where} is not within the tolerance of {theirs.value:.9g}"
        return ""
