"""The files in which a tuned program leaves its results."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from typing import IO

from triarch._model.errors import TriarchError

ASIDE = ".before-tune"
_CHUNK = 1 << 16


def _is_plain_file(path: str) -> bool:
    return os.path.isfile(path) and not os.path.islink(path)


def check(path: str) -> None:
    """Refuses a path that `cleared` could not safely move aside."""
    if not path or (os.path.lexists(path) and not _is_plain_file(path)):
        raise TriarchError(
            f"--results is '{path}', which is not a plain file.",
            "Name each file that the program writes, and no folder or link. "
            "Name its standard output as -.",
        )
    if os.path.lexists(path + ASIDE):
        raise TriarchError(
            f"{path}{ASIDE} is in the way: it is your {path}, from a tuner that was killed.",
            "Move it back or delete it, unless that tuner is still running.",
        )


@contextlib.contextmanager
def cleared(path: str) -> Iterator[None]:
    """Moves the user's file aside for one run, and then puts it back in place of the run's.

    This way no run is judged by an earlier run's file, and no rejected result is left behind.
    """
    check(path)
    is_users = os.path.exists(path)
    try:
        if is_users:
            os.rename(path, path + ASIDE)
        yield
    finally:
        if is_users and os.path.exists(path + ASIDE):
            os.replace(path + ASIDE, path)
        elif not is_users and os.path.isfile(path):
            os.unlink(path)


def is_binary(file: IO[bytes]) -> bool:
    """Returns whether the file has a zero byte near its start, as diff and git test it."""
    file.seek(0)
    return b"\0" in file.read(_CHUNK)


def have_the_same_bytes(one: IO[bytes], other: IO[bytes]) -> bool:
    one.seek(0)
    other.seek(0)
    while chunk := one.read(_CHUNK):
        if chunk != other.read(_CHUNK):
            return False
    return not other.read(1)
