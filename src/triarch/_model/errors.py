"""The error that users see, and help with wording it."""

from __future__ import annotations

from collections.abc import Iterable


class TriarchError(Exception):
    """A request that cannot be met: what failed, then lines with the cause and the fix."""

    def __init__(self, what: str, *details: str) -> None:
        super().__init__(what, *details)
        self.what = what
        self.details = tuple(line for line in details if line)

    def __str__(self) -> str:
        return "\n  ".join(printable(line) for line in (f"Triarch: {self.what}", *self.details))

    def as_sentences(self) -> str:
        """Returns the error on one line, for a note or a warning."""
        # A name such as triarch::blas keeps its case.
        first = self.what[0].upper() if self.what.split()[0].isalpha() else self.what[0]
        return " ".join([first + self.what[1:], *self.details])


def printable(text: str) -> str:
    """Escapes text from a file or a tool into one line that has no terminal control codes."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def suggestion(word: str, known: Iterable[str]) -> str:
    """Returns a sentence that offers the nearest known word, or "" if none is near."""
    import difflib  # Only a refusal needs it, and every configure would pay for the import.

    by_lower = {name.lower(): name for name in known}
    word = word.lower()
    transposed = [name for name in by_lower if name != word and sorted(name) == sorted(word)]
    nearest = difflib.get_close_matches(word, transposed or list(by_lower), n=1)
    return f"Did you mean {by_lower[nearest[0]]}?" if nearest else ""
