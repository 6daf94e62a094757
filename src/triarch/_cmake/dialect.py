"""Writes headers that give a runtime the other vendor's names."""

from __future__ import annotations

from pathlib import Path

from triarch._cmake import cuda_on_hip, hip_on_cuda
from triarch._cmake.commands import write_if_changed
from triarch._cmake.dialect_table import read_table

_HEADERS = {"CUDA": cuda_on_hip.headers, "HIP": hip_on_cuda.headers}


def write_headers(dialect: str, folder: str) -> str:
    """Returns the name of the header that every device source must get."""
    headers = _HEADERS[dialect](read_table())
    for name, lines in headers.items():
        first = [] if name == cuda_on_hip.GENERATORS else ["#pragma GCC system_header"]
        path, text = Path(folder, name), "\n".join([*first, *lines, ""])
        path.parent.mkdir(parents=True, exist_ok=True)
        write_if_changed(str(path), text)
    return next(iter(headers))
