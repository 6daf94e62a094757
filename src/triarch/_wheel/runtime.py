"""Finds a vendor's shared libraries on the machine that imports a wheel."""

from __future__ import annotations

import ctypes
import glob
import os
import sys
from collections.abc import Iterator

from triarch._backends.common.search import newest_first
from triarch._model.package import Runtime


def _folders(runtime: Runtime) -> Iterator[str]:
    roots = [glob.escape(os.environ.get(name, "")) for name in runtime.variables]
    roots += [f"{glob.escape(site or '.')}/{name}" for site in sys.path for name in runtime.wheels]
    roots += map(glob.escape, (sys.prefix, os.environ.get("CONDA_PREFIX", "")))
    for root in newest_first(*filter(None, roots), *runtime.usual):
        yield from (f"{root}/lib", f"{root}/lib64")


def _load_one(runtime: Runtime, name: str) -> str:
    """Why it cannot be loaded, or nothing."""
    places = (os.path.join(folder, name) for folder in _folders(runtime))
    tries = [(name, os.RTLD_NOLOAD), *((p, 0) for p in places if os.path.exists(p)), (name, 0)]
    errors = []
    for path, mode in tries:
        try:
            ctypes.CDLL(path, mode)
        except OSError as error:
            errors.append(str(error))
        else:
            return ""
    return errors[1]


def load(runtime: Runtime, names: list[str]) -> str:
    """Loads them for the extensions to find. Returns what is lacking, with the fix."""
    for name in names:
        if why := _load_one(runtime, name):
            return f"{name} ({why}). Set {runtime.variables[0]} to an installation that has it."
    return ""
