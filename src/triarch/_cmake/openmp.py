"""Finds flags with which a project's compiler really offloads, for cmake/detail/openmp.cmake."""

from __future__ import annotations

import os
import shlex
import sys
import tempfile
from pathlib import Path

from triarch._backends import BACKENDS
from triarch._model.backend import Backend
from triarch._model.errors import TriarchError
from triarch._model.toolchain import SECONDS
from triarch._system import process
from triarch._system.quoting import cmake_error

_C = """
int main(int count, char** words) {
  int value = count;
  (void)words;
#pragma omp target map(tofrom : value)
  value += 1;
  return value;
}
"""
_FORTRAN = """
      program probe
      integer :: value
      value = command_argument_count()
!$omp target map(tofrom: value)
      value = value + 1
!$omp end target
      if (value == 0) stop 1
      end program
"""
_SOURCES = {"C": ("probe.c", _C), "CXX": ("probe.cpp", _C), "Fortran": ("probe.f90", _FORTRAN)}


def _failure(
    command: list[str], language: str, backend: Backend, names: list[str], family: str
) -> str:
    """Why the command does not make a program with code for the architectures; or nothing."""
    with tempfile.TemporaryDirectory(prefix="triarch-") as folder:
        name, text = _SOURCES[language]
        Path(folder, name).write_text(text, encoding="utf-8")
        environment = {**os.environ, "TMPDIR": folder}
        answer = process.run(
            [*command, name, "-w", "-o", "probe"], SECONDS, environment, cwd=folder
        )
        if answer.failure:
            return f"It says: {answer.complaint()}"
        if backend.openmp.holds_code(Path(folder, "probe").read_bytes(), names, family):
            return ""
        return "It links a program that has no such code, and that would run on the host."


def _flags(
    backend: Backend,
    names: list[str],
    toolkit: list[str],
    language: str,
    family: str,
    compiler: list[str],
) -> list[str]:
    what = (
        f"triarch::openmp cannot build for {' '.join(names) or 'the host'} "
        f"with the {language} compiler {compiler[0]}."
    )
    able = backend.openmp.flags(names)
    other = f"set CMAKE_{language}_COMPILER to another compiler in a new build tree"
    if family not in able:
        those = f"The compilers that can are of these families: {', '.join(able)}."
        raise TriarchError(what, those, f"Name other architectures, or {other}.")
    attempts = backend.openmp.attempts(names, family)
    if family == "clang" and toolkit:  # it may have its own, and flang does not take them all
        attempts = [*([*flags, *toolkit] for flags in attempts), *attempts]
    if family == "gcc" and language == "Fortran" and backend.is_gpu:  # GCC 14 adds it by itself
        attempts = [[*flags, "-foffload-options=-lgfortran"] for flags in attempts]
    failures = []
    for flags in attempts:
        failures.append(_failure([*compiler, *flags], language, backend, names, family))
        if not failures[-1]:
            return flags
    raise TriarchError(what, failures[0], f"{backend.openmp.INSTALL[family]}, or {other}.")


def main(
    backend: str, names: str, toolkit: str, language: str, family: str, compiler: str, given: str
) -> int:
    """Prints the flags as a shell's words. `toolkit` and `given`, the project's flags, are such."""
    try:
        command = [compiler, *shlex.split(given)]
        architectures = list(filter(None, names.split(";")))
        flags = _flags(
            BACKENDS[backend], architectures, shlex.split(toolkit), language, family, command
        )
    except TriarchError as error:
        print(cmake_error(error), file=sys.stderr)
        return 2
    print(shlex.join(flags), end="")
    return 0
