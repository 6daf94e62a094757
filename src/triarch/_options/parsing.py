"""Groups the words of a command line into options, as nvcc or clang would."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from triarch._options import table

_TAKES_THE_NEXT = re.compile(r"-X[\w=-]+|-mllvm")
_LAST_VALUE_WINS = (
    "-O -std -march -mtune -mcpu -ffp-contract -fvisibility -fgpu-default-stream "
    "--fmad --ftz --default-stream -rdc"
).split()


class Option(NamedTuple):
    """An option with its value. `name` is the same for each of its spellings."""

    words: tuple[str, ...]
    spelling: str
    name: str
    value: str = ""
    row: table.Row | None = None

    def has(self, trait: str) -> bool:
        return self.row is not None and trait in self.row.traits

    @property
    def subject(self) -> tuple[str, ...]:
        """Returns what the option sets, if a later option that sets it wins; otherwise ()."""
        if self.name in ("-D", "-U"):
            return ("-D", re.split(r"[=(]", self.value)[0])
        if self.name in _LAST_VALUE_WINS:
            return (self.name,)
        if len(self.words) == 1 and re.match("-[fWmg]", self.words[0]):
            return (re.sub(r"^-([fWm])no-", r"-\1", self.words[0]),)
        return ()


def _known(spelling: str, words: Sequence[str], name: str, value: str | None) -> Option | None:
    row = table.find(spelling, name, value)
    if row is None:
        return None
    # A row with one or two names spells a single option. A longer row may list several options.
    same = row.names[0] if len(row.names) <= 2 else name
    return Option(tuple(words), spelling, same, value or "", row)


def first(words: Sequence[str], spelling: str) -> Option:
    """Returns the option with which the words start."""
    word, following = words[0], words[1:2]
    name, equals, value = word.partition("=")
    found = _known(spelling, [word], name, value if equals else None)
    if not found and not equals and following:
        found = _known(spelling, words[:2], word, following[0])
    for prefix in table.prefixes(spelling):
        if not found and word.startswith(prefix):
            found = _known(spelling, [word], prefix, word[len(prefix) :])
    if found:
        return found
    if spelling == table.NVCC:  # nvcc hands an option that it does not know to the host compiler
        return first(words, table.CLANG)
    if following and (_TAKES_THE_NEXT.fullmatch(word) or re.match(r"[\w./]", following[0])):
        return Option(tuple(words[:2]), spelling, word, following[0])
    return Option((word,), spelling, name, value)


def parse(words: Sequence[str], spelling: str) -> list[Option]:
    options, at = [], 0
    while at < len(words):
        options.append(first(words[at : at + 2], spelling))
        at += len(options[-1].words)
    return options
