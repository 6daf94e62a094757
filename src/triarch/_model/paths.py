"""Lists of paths."""

from __future__ import annotations

import os


def split_paths(text: str) -> list[str]:
    """Returns the paths in a list that is written as for CMake or for a shell."""
    if os.path.exists(text):
        return [text]
    return [path for path in text.split(";" if ";" in text else os.pathsep) if path]
