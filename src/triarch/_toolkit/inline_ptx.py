"""Lets a source compile whose inline PTX is in functions that no kernel calls.

Projects keep such helpers in headers, and clang refuses their operands wherever they stand. So a
compile that fails for them is repeated, with copies of those files that clang reads in their place.
In a copy, each refused statement is a call that is an error only if a kernel reaches it.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pathlib import Path

_REFUSAL = re.compile(
    r"(?m)^(.+):(\d+):(\d+): error: invalid (?:in|out)put constraint '.*' in asm$"
)
_START = re.compile(rb"\b(?:__asm__|__asm|asm)(?:\s|\b(?:__volatile__|volatile)\b)*(?=\()")
# What may hide a bracket, or else a bracket.
_TOKEN = re.compile(rb'"(?:\\.|[^"\\])*"|//[^\n]*|/\*.*?\*/|[()]', re.DOTALL)
_STAND_IN = b"TRIARCH_DETAIL_PTX"  # in unavailable.hpp


def _end(text: bytes, opening: int) -> int:
    """Returns where the bracket closes that opens here."""
    depth = 0
    for token in _TOKEN.finditer(text, opening):
        depth += {b"(": 1, b")": -1}.get(token[0], 0)
        if not depth:
            return token.end()
    return opening


def without_statements(text: bytes, places: set[tuple[int, int]]) -> bytes:
    """Replaces the keywords of each asm statement that holds one of these lines and columns."""
    line_starts = [0, *(found.end() for found in re.finditer(b"\n", text))]
    offsets = [line_starts[line - 1] + at - 1 for line, at in places if line <= len(line_starts)]

    def replaced(start: re.Match[bytes]) -> bytes:
        end = _end(text, start.end())
        is_refused = any(start.start() <= offset < end for offset in offsets)
        return _STAND_IN + b"\n" * start[0].count(b"\n") if is_refused else start[0]

    return _START.sub(replaced, text)


def flags_for_another_try(said: str, temporary: Callable[[str], str]) -> list[str]:
    """Returns nothing if clang has refused no statement that can be replaced."""
    places: dict[str, set[tuple[int, int]]] = {}
    for path, line, column in _REFUSAL.findall(said):
        places.setdefault(path, set()).add((int(line), int(column)))
    flags = []
    for path in filter(os.path.isfile, places):
        text, copy = Path(path).read_bytes(), temporary("without_ptx")
        if (changed := without_statements(text, places[path])) != text:
            Path(copy).write_bytes(changed)
            flags += ["-Xclang", "-remap-file", "-Xclang", f"{path};{copy}"]
    return flags
