"""Translates an option for another compiler, by the table in options.tsv."""

from __future__ import annotations

import functools
import re
import shlex
from typing import NamedTuple

from triarch._options import parsing, table
from triarch._options.parsing import Option

# The device languages whose compilers have a spelling of their own.
SPELLINGS = {"CUDA": table.NVCC, "HIP": table.CLANG}
# nvcc cuts a value at each comma that is neither escaped nor in double quotes.
_NVCC_VALUE = re.compile(r'(?:\\.|"[^"]*"|[^,])+', re.DOTALL)


class NoEqualError(Exception):
    """An option changes results, and the compiler has no equivalent. The message says why."""


class Translation(NamedTuple):
    """An option's equivalent: words that are sure to work, and options that must be probed."""

    parts: tuple[str | Option, ...] = ()

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(part for part in self.parts if isinstance(part, str))

    @property
    def doubtful(self) -> tuple[Option, ...]:
        return tuple(part for part in self.parts if isinstance(part, Option))


def for_nvcc(value: str) -> str:
    """Returns a value with each comma escaped at which nvcc would split it."""
    return re.sub(r'("[^"]*")|,', lambda found: found[1] or "\\,", value)


def values_of(option: Option) -> list[str]:
    """Returns the items of an option's value, which is a list if the option is nvcc's."""
    if option.spelling == table.NVCC and option.value:
        # In a definition, a backslash escapes any character.
        escaped = r"(?s)\\(.)" if option.name == "-D" else r"\\(,)"
        return [re.sub(escaped, r"\1", value) for value in _NVCC_VALUE.findall(option.value)]
    return [option.value]


def _filled(cell: str, option: Option, language: str) -> tuple[str, ...]:
    escape = for_nvcc if SPELLINGS.get(language) == table.NVCC else str
    whole = ",".join(map(escape, option.words))
    values = values_of(option) if "{}" in cell else [""]
    return tuple(
        word.replace("{all}", whole) if "{all}" in word else word.replace("{}", escape(value))
        for value in values
        for word in cell.split()
    )


def of_nvccs_host(option: Option, language: str) -> Translation:
    """Translates an option that nvcc would hand to its host compiler."""
    if option.has("host") and language not in ("CUDA", "CXX"):
        return Translation(("-Xarch_host", *option.words))
    if language == "CUDA" and not option.has("portable"):
        return Translation((option,))
    return translate(option, language)


@functools.cache
def translate(option: Option, language: str) -> Translation:
    """Returns what the compiler of a device language gets for an option."""
    cell = option.row.cell(language) if option.row else "="
    if cell.startswith("!"):
        raise NoEqualError(cell[1:])
    if cell == "-":
        return Translation()
    if cell == "device":
        inner = translate(parsing.first([option.value], table.CLANG), language)
        if any(doubtful.has("essential") for doubtful in inner.doubtful):
            raise NoEqualError("only host code can be given that")
        return Translation(tuple(w for w in inner.words if not w.startswith(("-Xcompiler", "-O"))))
    if cell == "host" and option.name in ("-Xcompiler", "-Xarch_host"):
        inner_options = parsing.parse(words_in(option), table.CLANG)
        each = (of_nvccs_host(inner, language) for inner in inner_options)
        return Translation(tuple(part for found in each for part in found.parts))
    if cell not in ("=", "host"):
        return Translation(_filled(cell, option, language))
    if option.has("portable") or (option.spelling == table.NVCC and cell == "="):
        return Translation(option.words)
    return Translation((option,))


def words_in(option: Option) -> list[str]:
    """Returns what an option such as -Xcompiler hands on. nvcc lets a shell split its value."""
    try:
        return [word for value in values_of(option) for word in shlex.split(value)]
    except ValueError as error:
        raise NoEqualError(f"its value cannot be split into options: {error}") from None
