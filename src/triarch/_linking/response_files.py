"""Response files, which GCC, clang and the linkers all read with the same quoting."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator

from triarch._model.errors import TriarchError

# Unlike in a shell, a backslash escapes the next character within either kind of quotes too, and
# the end of the file closes a quote.
_QUOTED = r"""'((?:\\.|[^'\\])*)'?|"((?:\\.|[^"\\])*)"?"""
_WORD = re.compile(rf"""(?:\\.|{_QUOTED}|[^\s\\'"])+""", re.DOTALL | re.ASCII)
_QUOTING = re.compile(rf"\\(.)|{_QUOTED}", re.DOTALL)


def _unquoted(found: re.Match[str]) -> str:
    return found[1] or re.sub(r"(?s)\\(.)", r"\1", found[2] or found[3] or "")


def split(text: str) -> list[str]:
    """Returns the words in a response file's text, or in a command that a compiler prints."""
    return [_QUOTING.sub(_unquoted, word[0]) for word in _WORD.finditer(text)]


def read(path: str) -> list[str]:
    with open(path, "rb") as file:
        return split(os.fsdecode(file.read()))


def expand(words: Iterable[str], within: tuple[str, ...] = ()) -> Iterator[str]:
    """Replaces each @FILE with its words. Even a nested FILE is relative to the current folder."""
    for word in words:
        if not (word.startswith("@") and os.path.isfile(word[1:])):
            yield word
        elif (path := os.path.realpath(word[1:])) in within:
            raise TriarchError(
                f"the response file {word[1:]} includes itself.",
                f"Take {word} out of {within[-1]}.",
            )
        else:
            yield from expand(read(path), (*within, path))


def write(words: Iterable[str], path: os.PathLike[str]) -> str:
    """Writes the words to a response file, and returns the @FILE argument that stands for them."""
    escaped = (re.sub(r"""([\s\\'"])""", r"\\\1", word) or '""' for word in words)
    with open(path, "wb") as file:
        file.write(os.fsencode("\n".join(escaped)))
    return f"@{path}"
