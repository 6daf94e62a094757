"""Runs the compilers for one call of nvcc, and explains the errors that are specific to AMD."""

from __future__ import annotations

import fnmatch
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from triarch._model.errors import TriarchError
from triarch._system.files import read_lines
from triarch._toolkit import record

_UNDEFINED = (
    "device code uses a function or variable that it is not linked with.\n"
    "  If another file defines it, compile both with -rdc=true."
)
# These explanations add to the table in cuda_errors.tsv, which is shared with CMake builds.
_OWN_EXPLANATIONS = {
    "lld: error: undefined*symbol": _UNDEFINED,
    "source-uses-openmp": "this clang has no OpenMP runtime.\n  Install the libomp that suits it.",
    "hip-omp-target-directives": "a .cu file has a target region.\n  Move it to a .cpp file.",
}


class StepFailedError(Exception):
    """A program has failed, and has said why. The argument is its exit status."""


class Runner:
    """Runs nvcc's steps. `shows` prints them, for -v, and `pretends` skips them, for --dryrun."""

    def __init__(
        self, toolkit: record.Toolkit, cleanup: ExitStack, shows: bool, pretends: bool
    ) -> None:
        self.toolkit, self.pretends = toolkit, pretends
        self._cleanup, self._shows = cleanup, shows or pretends
        self._folder, self._count = "", 0

    def temporary(self, name: str) -> str:
        """Returns a new path, which lasts until nvcc ends."""
        if not self._folder:
            import tempfile

            made = tempfile.TemporaryDirectory(prefix="triarch-nvcc-")
            self._folder = self._cleanup.enter_context(made)
        self._count += 1
        return os.path.join(self._folder, f"{self._count}_{name}")

    def show(self, line: str) -> None:
        """Prints a line as `nvcc -v` does, for CMake and Autotools to read."""
        if self._shows:
            print(f"#$ {line}", file=sys.stderr, flush=True)

    def _explanations(self, said: str) -> Iterator[str]:
        lines = read_lines(os.path.join(self.toolkit.root, record.EXPLANATIONS))
        rows = (line.split("\t") for line in lines if not line.startswith("#"))
        shared = {pattern: f"{cause}\n  {fix}" for pattern, cause, fix in rows}
        for pattern, text in {**shared, **_OWN_EXPLANATIONS}.items():
            if fnmatch.fnmatchcase(said, f"*{pattern}*"):
                yield f"Triarch: {text}"

    def _start(self, command: Sequence[str], of_device: bool) -> tuple[int, bytes]:
        """Runs a command, and returns its exit status and, for a device compiler, its stderr."""
        try:
            # The descriptors stay open for make's jobserver.
            errors = subprocess.PIPE if of_device else None
            done = subprocess.run(command, stderr=errors, close_fds=False)
        except OSError as error:
            raise TriarchError(
                f"cannot run {command[0]}: {error.strerror}.",
                "Check -ccbin. If a compiler has moved, run `triarch env --dialect cuda` again.",
            ) from None
        return done.returncode, done.stderr or b""

    def run(self, command: Sequence[str], *, of_device: bool = False, shown_as: str = "") -> None:
        self.show(shown_as or shlex.join(command))
        if self.pretends:
            return
        status, said = self._start(command, of_device)
        if status and (b"' in asm" in said or b"expected expression" in said):
            from triarch._dialect import second_try

            status, said = second_try.mended(
                status, said, lambda more: self._start([*command, *more], of_device), self.temporary
            )
        if status < 0:
            said += os.fsencode(f"Triarch: {command[0]} was killed by signal {-status}.\n")
        sys.stderr.buffer.write(said)
        sys.stderr.flush()
        if status:
            for text in dict.fromkeys(self._explanations(os.fsdecode(said))):
                print(text, file=sys.stderr)
            raise StepFailedError(max(status, 1))
