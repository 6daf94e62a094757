"""Finds a vendor's shared libraries on the machine that imports a wheel."""

from __future__ import annotations

import contextlib
import ctypes
import glob
import mmap
import os
import re
import sys
from importlib.machinery import PathFinder

from triarch._model.family import Runtime
from triarch._system.installations import newest_first


def _wheels(runtime: Runtime) -> list[str]:
    return [f"{glob.escape(site or '.')}/{name}" for site in sys.path for name in runtime.wheels]


def _libraries_in(roots: list[str], name: str) -> list[str]:
    paths = (f"{root}/{lib}/{name}" for root in newest_first(*roots) for lib in ("lib", "lib64"))
    return list(filter(os.path.exists, paths))


def _installed(runtime: Runtime, name: str) -> list[str]:
    roots = [glob.escape(os.environ.get(variable, "")) for variable in runtime.variables]
    roots += _wheels(runtime)
    roots += map(glob.escape, (sys.prefix, os.environ.get("CONDA_PREFIX", "")))
    return _libraries_in([*filter(None, roots), *runtime.usual], name)


def _major_version(path: str) -> int:
    """Returns the major version in the library's soname, its first mention in the file, or -1."""
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        found = re.search(re.escape(os.path.basename(path).encode()) + rb"\.([0-9]+)", data)
        return int(found[1]) if found else -1


def _pytorchs(runtime: Runtime, name: str) -> list[str]:
    """Returns the copy of a library that PyTorch loads on import, unless that is an older version.

    PyTorch loads its copy even if another is loaded, and two runtimes cannot share their memory.
    """
    spec = PathFinder.find_spec("torch")
    stem, _, major = name.partition(".so.")
    for folder in (spec and spec.submodule_search_locations) or ():
        if runtime.in_pytorch and os.path.exists(f"{folder}/{runtime.in_pytorch}"):
            return _libraries_in(_wheels(runtime), name)
        path = f"{folder}/lib/{stem}.so"
        if major.isdecimal() and os.path.exists(path) and _major_version(path) >= int(major):
            return [path]
    return []


def _load_one(runtime: Runtime, name: str) -> str:
    """Loads one library. Returns why it cannot be loaded, or "" on success."""
    with contextlib.suppress(OSError):
        ctypes.CDLL(name, os.RTLD_NOLOAD)
        return ""
    # PyTorch's copy is loaded even if its major version differs and so cannot serve, because its
    # own dependencies must be loaded first.
    with contextlib.suppress(OSError):
        for path in _pytorchs(runtime, name)[:1]:
            ctypes.CDLL(path)
    tries = [(name, os.RTLD_NOLOAD), *((path, 0) for path in _installed(runtime, name)), (name, 0)]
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
    """Loads the vendor's libraries for the extensions. Returns what is missing and a fix, or ""."""
    for name in names:
        if why := _load_one(runtime, name):
            return f"{name} ({why}). Set {runtime.variables[0]} to an installation that has it."
    return ""


def load_in_any_order(paths: list[str]) -> None:
    """Loads a wheel's own libraries, which may need each other."""
    while paths:
        left = []
        for path in paths:
            try:
                ctypes.CDLL(path)
            except OSError as error:
                left.append(path)
                cause = error
        if left == paths:
            raise ImportError(f"{left[-1]} does not load: {cause}")
        paths = left
