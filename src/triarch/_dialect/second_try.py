"""Retries a failed compile with patched files, for two things that only nvcc accepts.

They are unused inline PTX and launches with spaces in their chevrons. clang reads the patched
copies in place of the project's files, and only the code that it refused is changed.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pathlib import Path

_ERROR = re.compile(r"(?m)^(.+):(\d+):(\d+): error: (.*)$")
_ASM = re.compile(rb"\b(?:__asm__|__asm|asm)(?:\s|\b(?:__volatile__|volatile)\b)*(?=\()")
# This matches a parenthesis, or a string or comment, in which parentheses do not count.
_TOKEN = re.compile(rb'"(?:\\.|[^"\\])*"|//[^\n]*|/\*.*?\*/|[()]', re.DOTALL)
_STAND_IN = b"TRIARCH_DETAIL_PTX"  # defined in unavailable.hpp
_SPACED_LAUNCH = re.compile(rb"<<([ \t]+)<([^;]*?)>>([ \t]*)>(?=\s*\()")


def _end(text: bytes, opening: int) -> int:
    """Returns the offset after the parenthesis that closes the one at `opening`."""
    depth = 0
    for token in _TOKEN.finditer(text, opening):
        depth += {b"(": 1, b")": -1}.get(token[0], 0)
        if not depth:
            return token.end()
    return opening


def _without_ptx(text: bytes, offsets: list[int]) -> bytes:
    """Replaces each refused asm statement with one that is an error only if a kernel reaches it.

    Projects keep helpers of inline PTX in headers, and clang refuses their operands even if unused.
    """

    def replaced(start: re.Match[bytes]) -> bytes:
        end = _end(text, start.end())
        is_refused = any(start.start() <= offset < end for offset in offsets)
        return _STAND_IN + b"\n" * start[0].count(b"\n") if is_refused else start[0]

    return _ASM.sub(replaced, text)


def _with_whole_chevrons(text: bytes, offsets: list[int]) -> bytes:
    """Repairs launches that a C++ formatter split, as in k << <1, 1 >> > (), keeping the length."""
    for offset in offsets:
        if launch := _SPACED_LAUNCH.match(text, text.rfind(b"<<", 0, offset)):
            mended = launch.expand(rb"<<<\1\2\3>>>")
            text = text[: launch.start()] + mended + text[launch.end() :]
    return text


def _flags(said: str, temporary: Callable[[str], str]) -> list[str]:
    """Returns the options that make clang read mended files, if its errors allow any."""
    errors: dict[str, list[tuple[int, int, str]]] = {}
    for path, line, column, message in _ERROR.findall(said):
        errors.setdefault(path, []).append((int(line), int(column), message))
    words = []
    for path in filter(os.path.isfile, errors):
        text = Path(path).read_bytes()
        starts = [0, *(found.end() for found in re.finditer(b"\n", text))]
        places = [(starts[n - 1] + at - 1, why) for n, at, why in errors[path] if n <= len(starts)]
        mended = _with_whole_chevrons(text, [at for at, why in places if "expected expr" in why])
        mended = _without_ptx(mended, [at for at, why in places if why.endswith("' in asm")])
        if mended != text:
            copy = temporary("mended")
            Path(copy).write_bytes(mended)
            words += ["-Xclang", "-remap-file", "-Xclang", f"{path};{copy}"]
    return words


def mended(
    status: int,
    said: bytes,
    run: Callable[[list[str]], tuple[int, bytes]],
    temporary: Callable[[str], str],
) -> tuple[int, bytes]:
    """Returns the status and the errors of a second try, or else those of the first.

    `run` compiles again with further options, and `temporary` gives the name of a new file.
    """
    if b"too many errors" in said:
        _, said = run(["-ferror-limit=0"])
    more = _flags(os.fsdecode(said), temporary)
    return run(more) if more else (status, said)
