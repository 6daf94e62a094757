"""Where Triarch's CMake package, headers and presets are, in a wheel or in a checkout."""

from __future__ import annotations

import os

import triarch
from triarch._model.errors import TriarchError


def _find(in_package: str, in_checkout: str, marker: str) -> str:
    # An editable install spreads the package over several folders.
    folders = [os.path.join(root, in_package) for root in triarch.__path__]
    folders += [os.path.join(root, "..", "..", in_checkout) for root in triarch.__path__]
    for folder in folders:
        if os.path.exists(os.path.join(folder, marker)):
            return os.path.abspath(folder)
    raise TriarchError(f"this installation has no {in_package}/{marker}.", "Install it again.")


def cmake_dir() -> str:
    """The value for Triarch_DIR."""
    return _find("cmake", "cmake", "TriarchConfig.cmake")


def include_dir() -> str:
    """The folder that holds triarch/device.hpp."""
    return _find("include", "csrc/include", "triarch/device.hpp")


def presets_dir() -> str:
    """The folder of the preset files."""
    return _find("presets", "presets", "base.json")


def cache_dir() -> str:
    """Triarch's folder in the user's cache. It may not exist yet."""
    root = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.join(root, "triarch")
