"""Finds flags with which a project's compiler really offloads OpenMP."""

from __future__ import annotations

import os
import shlex
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from triarch._backends import BACKENDS
from triarch._model.errors import TriarchError
from triarch._model.toolchain import SECONDS
from triarch._system import process

# Like real programs, these probes have a local array, a loop and a call of the maths library. Some
# bad options and some missing runtimes show only on such code.
_C = """
#include <math.h>
int main(int count, char** words) {
  double sum = 0;
  int i;
  (void)words;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(tofrom : sum)
  for (i = 0; i < count; ++i) {
    volatile double window[16];
    window[i % 16] = i;
    sum += sqrt(window[count % 16]);
  }
  return sum > 1;
}
"""
_FORTRAN = """
      program probe
      integer :: count
      real :: values(16), others(16)
      count = command_argument_count()
      others = count
!$omp target map(to: others) map(from: values)
      values = others
      values(1 + count) = sqrt(values(1))
!$omp end target
      if (values(1) < 0) stop 1
      end program
"""
_SOURCES = {"C": ("probe.c", _C), "CXX": ("probe.cpp", _C), "Fortran": ("probe.f90", _FORTRAN)}


class Probe(NamedTuple):
    """One of a project's compilers, and the architectures that it must offload to."""

    backend: str
    names: Sequence[str]
    language: str
    family: str
    compiler: Sequence[str]

    def flags(self, toolkit: Sequence[str], lists: Sequence[Sequence[str]]) -> list[str]:
        """Returns flags that work beside each of the `lists` of the project's own options."""
        openmp = BACKENDS[self.backend].openmp
        what = (
            f"triarch::openmp cannot build for {' '.join(self.names) or 'the host'} "
            f"with the {self.language} compiler {self.compiler[0]}."
        )
        able = openmp.flags(self.names)
        other = f"set CMAKE_{self.language}_COMPILER to another compiler in a new build tree"
        if self.family not in able:
            those = f"The compilers that can are of these families: {', '.join(able)}."
            raise TriarchError(what, those, f"Name other architectures, or {other}.")
        attempts = openmp.attempts(self.names, self.family, self.language)
        # The toolkit's flags are optional: clang may have a toolkit of its own, and flang takes
        # only some of them.
        if self.family == "clang" and toolkit:
            attempts = [*([*flags, *toolkit] for flags in attempts), *attempts]
        # GCC gives offloaded functions the host's stack protector, and then fails. The protector
        # may be turned off only if it is the compiler's default, and not the project's request.
        ways = [[], ["-fno-stack-protector"]] if self.family == "gcc" else [[]]
        without_options = [[*flags, *way] for flags in attempts for way in ways]
        if not any("-fstack-protector" in " ".join(options) for options in lists):
            attempts = without_options
        failures = []
        for flags in attempts:
            each = ((self._failure([*options, *flags]), options) for options in lists)
            failure = next((pair for pair in each if pair[0]), None)
            if not failure:
                return flags
            failures.append(failure)
        cause, options = failures[0]
        if options and any(not self._failure(flags) for flags in without_options):
            blame = f"It can without the project's options, which are: {shlex.join(options)}"
            raise TriarchError(what, cause, blame, "Take out the one that it cannot offload with.")
        raise TriarchError(what, cause, f"{openmp.INSTALL[self.family]}, or {other}.")

    def _failure(self, options: Sequence[str]) -> str:
        """Returns why these options build no program with offloaded code, or "" on success."""
        with tempfile.TemporaryDirectory(prefix="triarch-") as folder:
            name, text = _SOURCES[self.language]
            Path(folder, name).write_text(text, encoding="utf-8")
            command = [*self.compiler, name, *options, "-lm", "-w", "-o", "probe"]
            answer = process.run(command, SECONDS, {**os.environ, "TMPDIR": folder}, cwd=folder)
            if answer.failure:
                return f"It says: {answer.complaint()}"
            program = Path(folder, "probe").read_bytes()
        if BACKENDS[self.backend].openmp.holds_code(program, self.names, self.family):
            return ""
        return "It links a program that has no such code, and that would run on the host."
