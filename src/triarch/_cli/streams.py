"""Wraps standard output and standard error, so that no failure to write goes unnoticed."""

from __future__ import annotations

import contextlib
import io
import os
import sys
from collections.abc import Iterator
from typing import Any

from triarch._model.errors import TriarchError
from triarch._system.files import cannot_write

_CLOSED = -1  # Writing to this descriptor fails as writing to a closed one does.


class ReaderGoneError(Exception):
    """The reader has closed the pipe. This is not an OSError, because argparse ignores those."""


class _Descriptor(io.RawIOBase):
    """A raw stream that handles its first write error, and discards everything written later."""

    def __init__(self, number: int, *, is_for_messages: bool) -> None:
        self._number, self._is_for_messages, self._has_failed = number, is_for_messages, False

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._number

    def isatty(self) -> bool:
        return os.isatty(self._number)

    def write(self, data: Any) -> int:
        if self._has_failed:
            return len(data)
        try:
            return os.write(self._number, data)
        except OSError as error:
            self._has_failed = True
            if isinstance(error, BrokenPipeError):
                raise ReaderGoneError from None
            if self._is_for_messages:  # A message that is lost does not stop the work.
                return len(data)
            raise cannot_write("the standard output", error) from None


def _checked(stream: io.TextIOWrapper | None, *, is_for_messages: bool) -> io.TextIOWrapper:
    """Returns a checked stream in place of `stream`, which is None if it was closed at startup.

    The result has a buffer even under PYTHONUNBUFFERED, as only a buffer retries a short write.
    """
    if stream:
        stream.flush()
    number = stream.fileno() if stream else _CLOSED
    return io.TextIOWrapper(
        io.BufferedWriter(_Descriptor(number, is_for_messages=is_for_messages)),
        encoding=stream.encoding if stream else "utf-8",
        errors="backslashreplace" if is_for_messages else "surrogateescape",
        line_buffering=not stream or stream.line_buffering or stream.write_through,
    )


@contextlib.contextmanager
def checked_errors() -> Iterator[None]:
    """Replaces standard error with a checked stream, unless a caller has redirected it."""
    errors = sys.stderr
    if errors is None:  # A command's child needs a descriptor for its messages.
        errors = open(os.devnull, "w")  # noqa: SIM115
    elif errors is sys.__stderr__:
        errors = _checked(sys.__stderr__, is_for_messages=True)
    with contextlib.redirect_stderr(errors):
        yield


@contextlib.contextmanager
def checked_output() -> Iterator[None]:
    """Replaces standard output with a checked stream, and flushes it however the command ends."""
    output = sys.stdout
    if output is sys.__stdout__:
        output = _checked(sys.__stdout__, is_for_messages=False)
    with contextlib.redirect_stdout(output):
        try:
            yield
        except UnicodeEncodeError as error:
            raise TriarchError(
                f"cannot write {error.object[error.start : error.end]!a} in {error.encoding}.",
                "Use a UTF-8 locale, as with LC_ALL=C.UTF-8, and unset PYTHONIOENCODING.",
            ) from None
        finally:
            output.flush()
