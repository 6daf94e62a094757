"""Fits options that a project means for its host compiler to the device compiler.

For cmake/detail/host_options.cmake. An option is left as it is where the device compiler takes it,
and where the host compiler does not, as it is then not the host's.
"""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable, Iterator

from triarch._backends import GPU_BACKENDS
from triarch._backends.common import compiler_probes
from triarch._model.request import Request
from triarch._system.files import read_lines, write_atomically
from triarch._system.quoting import cmake_text

# A whole option, which may be within a generator expression.
_OPTION = re.compile(
    r"(?<![^;:,])(?:-W[pla],[^;<>$]*|-[fWmOgp][^;<>,$\s]*(?:,\w[^;<>,$\s]*)*|--coverage)(?![^;>,])"
)
_FOR_A_COMPILER = re.compile(r"COMPILE_LANG|SHELL:|(?<![^;:,])(-X|-mllvm|--compiler-options)")
_TAKES_THE_NEXT = re.compile(r"-X[\w-]+|-mllvm|--compiler-options")


def _items(text: str) -> Iterator[str]:
    """Of a CMake list, with each generator expression whole."""
    parts: list[str] = []
    for part in text.split(";"):
        parts.append(part)
        item = ";".join(parts)
        if item.count("$<") <= item.count(">"):
            parts.clear()
            yield item
    if parts:
        yield ";".join(parts)


def rewrite(text: str, replace: Callable[[str], str]) -> str:
    """A list of options, with each replaced that may be the host's."""
    items = list(_items(text))
    for i, (before, item, after) in enumerate(zip(["", *items], items[:], [*items[1:], "-"])):
        has_value = after[:1].isalnum() and not after.startswith("SHELL:")
        if not (_FOR_A_COMPILER.search(item) or _TAKES_THE_NEXT.fullmatch(before) or has_value):
            items[i] = _OPTION.sub(lambda option: replace(option[0]), item)
    return ";".join(items)


def _taken(compiler: list[str], lists: list[list[str]]) -> list[bool]:
    files = ["-c", compiler_probes.SOURCE, "-o", compiler_probes.OUTPUT]
    commands = [[*compiler, *options, *files] for options in lists]
    return [not a.failure for a in compiler_probes.run_all(Request({}, os.environ), commands)]


def _respelt(
    backend: str, device: list[str], host: list[str], options: list[str]
) -> dict[str, list[str]]:
    """The words for each option that must change, which are none if it has no equal."""
    spellings = {option: GPU_BACKENDS[backend].flags.host_option(option) for option in options}
    plain = [option for option in options if spellings[option][:1] == [[option]]]
    works, all_taken = _taken(device, [[], plain])
    left = [option for option in options if works and not (all_taken and option in plain)]
    left = [option for option, ours in zip(left, _taken(host, [[o] for o in left])) if ours]
    found: dict[str, list[str]] = {}
    while trying := [option for option in left if option not in found and spellings[option]]:
        tries = [spellings[option].pop(0) for option in trying]
        found.update(
            pair for pair, taken in zip(zip(trying, tries), _taken(device, tries)) if taken
        )
    return {option: found.get(option, []) for option in left if found.get(option) != [option]}


def main(backend: str, language: str, device: str, host: str, lists: str, answer: str) -> int:
    """`lists` has a line for each property: its target, its name, and its value in hexadecimal.

    `answer` becomes the CMake code that changes them.
    """
    rows = [
        (t, name, os.fsdecode(bytes.fromhex(v))) for t, name, v in map(str.split, read_lines(lists))
    ]
    seen: dict[str, str] = {}
    for _, _, value in rows:
        rewrite(value, lambda option: seen.setdefault(option, option))
    changes = _respelt(backend, shlex.split(device), [host], list(seen)) if seen else {}
    is_device = f"$<COMPILE_LANGUAGE:{language}>"

    def replace(option: str) -> str:
        if option not in changes:
            return option
        words = f"$<{is_device}:SHELL:{shlex.join(changes[option])}>" if changes[option] else ""
        return f"{words}$<$<NOT:{is_device}>:{option}>"

    code = [
        f"set_property(TARGET {target} PROPERTY {name} {cmake_text(new)})\n"
        for target, name, value in rows
        if (new := rewrite(value, replace)) != value
    ]
    if dropped := " ".join(option for option, words in changes.items() if not words):
        note = f"Triarch: note: only host sources get {dropped}, which device sources cannot take."
        code.append(f"message(STATUS {cmake_text(note)})\n")
    write_atomically(answer, "".join(code))
    return 0
