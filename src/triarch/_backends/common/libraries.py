"""Finds a library's header and files within given installations."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterable, Sequence

from triarch._backends.common import search
from triarch._model.library import Library
from triarch._model.toolchain import UnsuitableError

_LIBRARY_FOLDERS = ("lib", "lib64", "lib/*-linux-gnu", "lib/intel64")


def _file(prefixes: Sequence[str], name: str) -> str:
    """Returns a library's path, or "". Versioned names count, as vendors' wheels have no others."""
    for prefix in map(glob.escape, prefixes):
        for pattern in (f"{f}/{name}{v}" for f in _LIBRARY_FOLDERS for v in ("", ".[0-9]*")):
            for path in sorted(glob.glob(os.path.join(prefix, pattern))):
                return os.path.normpath(path)
    return ""


def find(prefixes: Sequence[str], header: str, names: Iterable[str], fix: str) -> Library:
    """Finds a library in `prefixes`, which must all belong to one toolkit, with its root first.

    Each of `names` is written as for -l, and may start with a subfolder, as in stubs/cuda.
    """
    include = search.folder_with(header, (f"{prefix}/include" for prefix in prefixes))
    wanted = (os.path.join(inner, f"lib{stem}.so") for inner, stem in map(os.path.split, names))
    files = {name: _file(prefixes, name) for name in wanted}
    lacking = [name for name, path in {header: include, **files}.items() if not path]
    if lacking:
        raise UnsuitableError(f"The toolkit in {prefixes[0]} has no {lacking[0]}.", fix)
    return Library((include,), tuple(files.values()))
