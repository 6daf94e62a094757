"""Where Triarch's CMake package, headers and presets are: in a wheel, a checkout or a prefix."""

from __future__ import annotations

import os
from pathlib import Path

import triarch
from triarch._model.errors import TriarchError


def _find(marker: str, *places: str) -> str:
    # An editable install spreads the package over several folders.
    for folder in (os.path.join(root, place) for place in places for root in triarch.__path__):
        if os.path.exists(os.path.join(folder, marker)):
            return os.path.abspath(folder)
    raise TriarchError(f"this installation has no {places[0]}/{marker}.", "Install it again.")


def cmake_dir() -> str:
    """The value for Triarch_DIR."""
    return _find("TriarchConfig.cmake", "cmake", "../../cmake", "../..")


def include_dir() -> str:
    """The folder that holds triarch/device.hpp. `cmake --install` records where it put that."""
    records = (Path(root, "../../detail/include.path") for root in triarch.__path__)
    recorded = (f"../../{os.fsdecode(path.read_bytes())}" for path in records if path.exists())
    return _find("triarch/device.hpp", "include", "../../csrc/include", *recorded)


def presets_dir() -> str:
    """The folder of the preset files."""
    return _find("base.json", "presets", "../../presets")


def cache_dir() -> str:
    """Triarch's folder in the user's cache. It may not exist yet."""
    root = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.join(root, "triarch")
