"""Demangles C++ symbols with the C++ runtime's demangler."""

from __future__ import annotations

import ctypes
from functools import cache


@cache
def _runtime() -> ctypes.CDLL | None:
    try:
        library = ctypes.CDLL("libstdc++.so.6")
    except OSError:
        return None
    library.__cxa_demangle.restype = ctypes.c_void_p
    return library


@cache
def demangle(symbol: str) -> str:
    """Returns the C++ name, or the symbol itself if it is not mangled or libstdc++ is missing."""
    library = _runtime()
    if not library or not symbol.startswith("_Z"):
        return symbol
    text = library.__cxa_demangle(symbol.encode(), None, None, ctypes.byref(ctypes.c_int()))
    if not text:
        return symbol
    name = ctypes.string_at(text).decode(errors="replace")
    library.free(ctypes.c_void_p(text))
    # SYCL names a kernel after a type.
    return name.removeprefix("typeinfo name for ")
