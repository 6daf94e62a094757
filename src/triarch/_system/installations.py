"""Finds installations of a vendor's software by patterns of their folders."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Sequence


def newest_first(*patterns: str) -> list[str]:
    """Returns the matches of each pattern in turn, with the highest version first."""

    def version(path: str) -> list[int]:
        return [int(part) for part in re.findall(r"[0-9]+", path)]

    return [path for p in patterns for path in sorted(glob.glob(p), key=version, reverse=True)]


def tool_folder(name: str, variable: str, usual: Sequence[str]) -> str:
    """Returns the bin folder that holds a vendor's tool, or "" if there is none.

    Only the installation that `variable` names is searched if it is set, and else the `usual` ones.
    """
    roots = [os.environ[variable]] if os.environ.get(variable) else newest_first(*usual)
    folders = (os.path.normpath(f"{root}/bin") for root in roots)
    return next((folder for folder in folders if os.path.exists(f"{folder}/{name}")), "")
