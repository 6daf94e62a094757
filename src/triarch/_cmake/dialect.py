"""Writes headers that give a runtime the other vendor's names, for cmake/detail/dialect.cmake."""

from __future__ import annotations

import os
from pathlib import Path

from triarch._system.files import read_lines, write_atomically

# Rows of a kind, CUDA's word and HIP's. Of several rows with one word, the first counts.
TABLE = os.path.join(os.path.dirname(__file__), "dialect_names.tsv")
# What cannot be had by renaming is in these, under triarch/detail/dialect.
_BY_HAND = {"CUDA": "cuda_on_hip", "HIP": "hip_on_cuda"}


def _headers(dialect: str) -> dict[str, str]:
    """The runtime's is the first."""
    by_hand = f"triarch/detail/dialect/{_BY_HAND[dialect]}"
    headers: dict[str, list[str]] = {}
    lines: list[str] = []
    for row in read_lines(TABLE)[1:]:
        kind, *words = row.split("\t")
        written, real = words if dialect == "CUDA" else reversed(words)
        if kind == "name":
            lines += [f"#ifndef {written}", f"#define {written} {real}", "#endif"]
            continue
        first = next(iter(headers), f"{by_hand}.h")
        lines = [f"#include <{first}>", f"#include <{real}>"]
        if written.startswith(("cub/", "hipcub/")):
            lines = [f"#include <{first}>", f"#include <{by_hand}_cub.hpp>", lines[1]]
        headers.setdefault(written, lines)
    headers["thrust/detail/config.h"] = [f"#include <{by_hand}_thrust.hpp>"]
    head = "#pragma once\n#pragma GCC system_header\n"
    return {name: head + "\n".join(lines) + "\n" for name, lines in headers.items()}


def main(dialect: str, folder: str) -> int:
    """Prints the name of the header that every device source must get."""
    headers = _headers(dialect)
    for name, text in headers.items():
        path = Path(folder, name)
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(str(path), text)
    print(next(iter(headers)), end="")
    return 0
