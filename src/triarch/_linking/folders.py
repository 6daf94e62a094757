"""Asks a compiler and its linker where they look for libraries."""

from __future__ import annotations

import os
import subprocess

from triarch._linking import arguments, response_files, scripts
from triarch._linking.arguments import Argument, Kind

_MARK = "-ltriarch_marks_the_linkers_command"


def _answer(*command: str) -> str:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError:  # the linker may not be where the compiler says; the real link will report it
        return ""
    return os.fsdecode(done.stdout + done.stderr)


def of_compiler(compiler: str, words: list[str]) -> list[Argument]:
    """Returns the folders and the sysroot that the linker is given, including the compiler's own.

    With -###, a compiler prints the linker's command and does not run it. So this gives the true
    order, which differs between GCC and clang, and the folders that a wrapper such as mpicxx adds.
    """
    asked = [*arguments.steering_the_search(words), _MARK, "-o", os.devnull]
    lines = _answer(compiler, "-###", *asked).splitlines()
    # Other lines with the marker are variables, or the errors of a compiler that has no -###.
    commands = [line for line in lines if _MARK in line and line.lstrip(' "').startswith("/")]
    if commands and "-L" in commands[-1]:
        given = list(arguments.of_linker(response_files.split(commands[-1])[1:]))
    else:
        listed = os.environ.get("LIBRARY_PATH", "").split(os.pathsep)
        given = [*arguments.of_compiler(words), *(Argument(Kind.FOLDER, f) for f in listed if f)]
    return [argument for argument in given if argument.kind in (Kind.FOLDER, Kind.SYSROOT)]


def of_linker(compiler: str) -> list[str]:
    """Returns the folders that GNU ld searches last, which its built-in script names."""
    linker = _answer(compiler, "-print-prog-name=ld").strip()
    script = _answer(linker, "--verbose")
    return [folder for kind, folder in scripts.parse(script) if kind is Kind.FOLDER]
