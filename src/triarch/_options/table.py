"""Reads options.tsv, whose header explains its columns."""

from __future__ import annotations

import functools
import os
import re
from typing import NamedTuple

NVCC, CLANG = "nvcc", "clang"


class Row(NamedTuple):
    """One option, or several that mean the same to other compilers."""

    names: tuple[str, ...]
    value: str
    traits: frozenset[str]
    cells: tuple[tuple[str, str], ...]  # (language, cell) pairs

    def cell(self, language: str) -> str:
        """Returns what the compiler of this device language gets in the option's place."""
        by_language = dict(self.cells)
        return by_language.get(language, by_language["other"])


@functools.cache
def _rows(spelling: str) -> dict[str, list[Row]]:
    with open(os.path.join(os.path.dirname(__file__), "options.tsv"), encoding="utf-8") as file:
        header, *lines = (line.rstrip("\n").split("\t") for line in file if line[0] != "#")
    by_name: dict[str, list[Row]] = {}
    for own, names, value, traits, *cells in lines:
        if own == spelling:
            plain = tuple(name.rstrip("*") for name in names.split())
            row = Row(plain, value, frozenset(traits.split()), tuple(zip(header[4:], cells)))
            for name in names.split():
                by_name.setdefault(name, []).append(row)
    return by_name


def find(spelling: str, name: str, value: str | None) -> Row | None:
    """Returns the first row that fits an option and its value, which is None if it has none."""
    rows = _rows(spelling)
    for row in rows.get(name, []) + rows.get(f"{name}*", []):
        if value is None and not row.value:
            return row
        if value is not None and row.value and re.fullmatch(row.value, value, re.DOTALL):
            return row
    return None


def names(spelling: str) -> list[str]:
    return [name.rstrip("*") for name in _rows(spelling)]


@functools.cache
def prefixes(spelling: str) -> tuple[str, ...]:
    """Returns the names to which a value may be joined, as in -DNAME."""
    return tuple(name[:-1] for name in _rows(spelling) if name.endswith("*"))
