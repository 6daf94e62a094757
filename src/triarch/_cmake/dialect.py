"""Writes headers that give a runtime the other vendor's names, for cmake/detail/dialect.cmake."""

from __future__ import annotations

from pathlib import Path

from triarch._cmake import cuda_on_hip, hip_on_cuda
from triarch._cmake.dialect_table import read_table
from triarch._system.files import write_atomically

_HEADERS = {"CUDA": cuda_on_hip.headers, "HIP": hip_on_cuda.headers}


def main(dialect: str, folder: str) -> int:
    """Prints the name of the header that every device source must get."""
    headers = _HEADERS[dialect](read_table())
    for name, lines in headers.items():
        path, text = Path(folder, name), "\n".join(["#pragma GCC system_header", *lines, ""])
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(str(path), text)
    print(next(iter(headers)), end="")
    return 0
