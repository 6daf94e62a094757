"""Compiles a `DIALECT CUDA` source again, after clang has refused something that nvcc takes."""

from __future__ import annotations

import itertools
import subprocess
import sys
import tempfile

from triarch._dialect import second_try


def main(*command: str) -> int:
    """Retries a compile.

    The first try's errors come from the standard input, and are repeated if nothing helps.
    """
    said, numbers = sys.stdin.buffer.read(), itertools.count()
    with tempfile.TemporaryDirectory() as folder:

        def run(more: list[str]) -> tuple[int, bytes]:
            done = subprocess.run([*command, *more], stderr=subprocess.PIPE)
            return done.returncode, done.stderr

        status, said = second_try.mended(1, said, run, lambda _: f"{folder}/{next(numbers)}")
    sys.stderr.buffer.write(said)
    return status
