"""Reads the table of equivalent CUDA and HIP names, which tools/make_dialect_table.py writes.

A row has a kind, CUDA's word and HIP's. Of several rows with one word, the first counts.

| kind | the two words are | further columns |
|---|---|---|
| header | headers, which own the rows up to the next of this kind | |
| include | headers that this one brings with it | |
| error | errors of the runtime | |
| call | functions of the runtime that return an error | |
| enum | types of an enumeration that the vendors number differently | its name |
| member | members of such an enumeration | its name, CUDA's number, HIP's number |
| constant | a member that only CUDA has, and nothing | its enumeration, its number |
| wrapped | functions that take or return one | CUDA's prototype |
| name | anything else | |
"""

from __future__ import annotations

import os
from typing import NamedTuple

from triarch._system.files import read_lines

TABLE = os.path.join(os.path.dirname(__file__), "names.tsv")


class Row(NamedTuple):
    kind: str
    cuda: str
    hip: str
    details: tuple[str, ...]


class Header(NamedTuple):
    cuda: str
    hip: str
    includes: list[Row]
    names: list[Row]


def read_table() -> list[Header]:
    """Returns the table's headers with their rows. The runtime's header is the first."""
    headers: list[Header] = []
    for line in read_lines(TABLE)[1:]:
        kind, cuda, hip, *details = line.split("\t")
        if kind == "header":
            headers.append(Header(cuda, hip, [], []))
        else:
            rows = headers[-1].includes if kind == "include" else headers[-1].names
            rows.append(Row(kind, cuda, hip, tuple(details)))
    return headers


def includes(*headers: str) -> list[str]:
    return [f"#include <{header}>" for header in headers]


def with_macros(macros: dict[str, str], lines: list[str]) -> list[str]:
    """Surrounds lines, so that in them each macro has its value, or none if that is empty."""
    for name, value in macros.items():
        define = [f"#define {name} {value}"] if value else []
        change = [f'#pragma push_macro("{name}")', f"#undef {name}", *define]
        lines = [*change, *lines, f'#pragma pop_macro("{name}")']
    return lines


def rename(written: str, real: str) -> list[str]:
    """Returns the lines that define `written` as `real`, unless it is a macro already."""
    return [f"#ifndef {written}", f"#define {written} {real}", "#endif"]
