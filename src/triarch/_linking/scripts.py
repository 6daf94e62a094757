"""Reads the commands of a linker script that name inputs."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from triarch._linking.arguments import Argument, Kind

_TOKEN = re.compile(r'/\*.*?\*/|#[^\n]*|("[^"]*"|[();{}]|[^\s(),;{}"][^\s();{}"]*)', re.DOTALL)
_LISTS = {**dict.fromkeys(("INPUT", "GROUP", "STARTUP"), Kind.FILE), "SEARCH_DIR": Kind.FOLDER}


def parse(text: str) -> Iterator[Argument]:
    """Yields the inputs and search folders that a script names.

    A comma separates two names only after a space or a quote, because a name may hold a comma.
    """
    tokens = (found[1] for found in _TOKEN.finditer(text) if found[1])
    previous, kind, depth = "", None, 0
    for token in tokens:
        if token == "(":
            kind, depth = kind if depth else _LISTS.get(previous), depth + 1
        elif token == ")":
            depth = max(depth - 1, 0)
        elif not depth and previous == "INCLUDE":
            yield Argument(Kind.SCRIPT, token.strip('"'))
        elif depth and kind and token != "AS_NEEDED":
            # GNU ld would take a trailing comma as part of the name, but the other linkers drop it.
            name = token.strip('"') if token.startswith('"') else token.rstrip(",")
            is_library = token.startswith("-l")
            yield Argument(Kind.LIBRARY, name[2:]) if is_library else Argument(kind, name)
        previous = token


def read(path: str) -> list[Argument]:
    return list(parse(os.fsdecode(Path(path).read_bytes())))
