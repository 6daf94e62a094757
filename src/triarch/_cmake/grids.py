"""The steps that a build runs for a target with declared grids."""

from __future__ import annotations

import os
import sys

from triarch._grids import declaration, launcher
from triarch._model.errors import TriarchError
from triarch._system.files import read_lines


def _run(step: str, arguments: list[str]) -> int:
    declared = declaration.load(arguments[0])
    if step == "compile":
        level, own, command = arguments[1], int(arguments[2]), arguments[3:]
        return launcher.compile_source(declared, level, command[:own], command[own:])
    target, files = arguments[1], read_lines(arguments[2])
    if step == "prove":
        # This import is late because it loads every backend, and `compile` runs for each source.
        from triarch._grids.proof import prove

        print(prove(declared, target, files, arguments[3:]))
    else:
        lists = filter(os.path.exists, (path + launcher.KERNELS_SUFFIX for path in files))
        declared.require_known(
            (s for path in lists for s in read_lines(path)), f"the target {target}"
        )
    return 0


def main(step: str, *arguments: str) -> int:
    try:
        return _run(step, list(arguments))
    except TriarchError as error:
        print(error, file=sys.stderr)
        return 1
