"""Compiles one HIP source of a target that declares grids, with the options its kernels need."""

from __future__ import annotations

import hashlib
import os
import re
import subprocess
import sys
import tempfile

from triarch._grids import compiler, options
from triarch._grids.declaration import NONUNIFORM, UNIFORM, Declaration
from triarch._grids.names import source_name
from triarch._system.files import write_atomically

KERNELS_SUFFIX = ".kernels"  # a file beside each object that lists one kernel symbol per line
# CMake puts a digest of the declaration on the command line, so that a change rebuilds.
_DIGEST = "-D_TRIARCH_GRIDS="
_WITH_VALUE = ("-o", "-MF", "-MT")
_ALONE = ("-c", "-MD", "-MMD", "--offload-compress")


def _find_kernels(command: list[str]) -> dict[str, bool] | None:
    """Maps each kernel to whether it is uniform, or returns None if the source does not compile.

    It runs only the front end, for one architecture.
    """
    words, scan = iter(command), []
    for word in words:
        if word in _WITH_VALUE:
            next(words, None)
        elif word not in _ALONE and not word.startswith(("-save-temps", "--save-temps")):
            scan.append(word)
    for later in [word for word in scan if word.startswith("--offload-arch=")][1:]:
        scan.remove(later)
    with tempfile.TemporaryDirectory() as folder:
        ir = os.path.join(folder, "kernels.ll")
        scan += [*compiler.TO_IR, "-Xclang", "-disable-llvm-passes", "-w", "-g0", "-o", ir]
        done = subprocess.run(scan, stderr=subprocess.PIPE, check=False)
        if done.returncode:
            sys.stderr.buffer.write(done.stderr)
            return None
        with open(ir, encoding="utf-8", errors="replace") as file:
            return compiler.kernels_in(file.read())


def _optimises(command: list[str]) -> bool:
    levels = [word for word in command if re.fullmatch(r"-O([0-9sgz]|fast)?", word)]
    return bool(levels) and levels[-1] != "-O0"


def _options(kinds: dict[str, str], level: str, command: list[str], output: str) -> list[str]:
    uniform = sorted(symbol for symbol, kind in kinds.items() if kind == UNIFORM)
    if level == compiler.NOT_AT_ALL or not kinds:
        return []
    if len(uniform) in (0, len(kinds)):
        return [options.HIP[UNIFORM if uniform else NONUNIFORM]]
    if level == compiler.BY_KERNEL and _optimises(command):
        # The file is named after its content, as a compiler cache looks only at the command line.
        table = options.table_of(uniform)
        path = f"{output}.{hashlib.sha256(table.encode()).hexdigest()[:16]}.csv"
        write_atomically(path, table)
        return options.kernel_by_kernel(path)
    why = "without optimisation" if level == compiler.BY_KERNEL else "with this compiler"
    names = ", ".join(sorted({source_name(symbol) for symbol in uniform}))
    print(
        f"Triarch: note: {os.path.basename(output)} has kernels of both kinds, and {why} a file "
        f"has one setting. So these are built for any grid, which is safe: {names}.",
        file=sys.stderr,
    )
    return [options.HIP[NONUNIFORM]]


def compile_source(
    declared: Declaration, level: str, launcher: list[str], command: list[str]
) -> int:
    """Compiles a source and returns the status. `launcher` is the project's, such as ccache."""
    command = [word for word in command if not word.startswith(_DIGEST)]
    output = command[command.index("-o") + 1]
    by_default = _find_kernels(command)
    if by_default is None:
        return 1
    kinds = {
        symbol: declared.kind_of(symbol) or (UNIFORM if uniform else NONUNIFORM)
        for symbol, uniform in by_default.items()
    }
    write_atomically(output + KERNELS_SUFFIX, "".join(f"{symbol}\n" for symbol in kinds))
    return subprocess.call([*launcher, *command, *_options(kinds, level, command, output)])
