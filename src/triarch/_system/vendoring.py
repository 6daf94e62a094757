"""Copies hardware detection into another package, which then needs no Triarch installed."""

from __future__ import annotations

import re
from pathlib import Path

_ROOT = Path(__file__).parents[1]
_DETECTION = """
    __init__.py _model/*.py _hardware/*.py _backends/**/*.py _backends/*/cards.tsv
    _system/__init__.py _system/files.py _system/locations.py _system/process.py
""".split()


def detection_as(package: str, *more: str) -> dict[str, bytes]:
    """The content of each file, by its path beside site-packages. `more` are further patterns."""
    paths = sorted(path for pattern in (*_DETECTION, *more) for path in _ROOT.glob(pattern))
    return {
        f"{package}/{path.relative_to(_ROOT).as_posix()}": re.sub(
            rb"(?m)^( *from )triarch\b", rb"\1" + package.encode(), path.read_bytes()
        )
        for path in paths
    }
