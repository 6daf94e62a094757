"""Writes headers that give a runtime the other vendor's names."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from triarch._dialect import cuda_on_hip, hip_on_cuda, small_headers
from triarch._dialect.table import read_table
from triarch._system import locations
from triarch._system.files import write_if_changed


def texts(dialect: str, compiler: Sequence[str], folders: Sequence[str]) -> dict[str, str]:
    """Returns each header's text by its name. Every device source must include the first header.

    `compiler` and `folders`, the device compiler and its include folders, are needed for sources
    that are compiled at run time.
    """
    if dialect == "CUDA":
        headers = cuda_on_hip.headers(read_table(), small_headers.rtc_options(compiler, folders))
    else:
        headers = hip_on_cuda.headers(read_table())
    made = {}
    for name, lines in headers.items():
        first = [] if name == cuda_on_hip.GENERATORS else ["#pragma GCC system_header"]
        made[name] = "\n".join([*first, *lines, ""])
    return made


def write_headers(dialect: str, folder: str, compiler: Sequence[str], others: Sequence[str]) -> str:
    """Writes the headers, and returns the name of the one that every device source must include.

    `others` are the include folders of the vendor's headers.
    """
    headers = texts(dialect, compiler, [folder, locations.include_dir(), *others])
    for name, text in headers.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_if_changed(str(path), text)
    return next(iter(headers))
