"""Decides whether a failed import check raises an error, warns, or is skipped."""

from __future__ import annotations

import os
import warnings

VARIABLE = "TRIARCH_IMPORT_CHECK"
LEVELS = ("error", "warn", "off")


def chosen(default: str) -> str:
    check = os.environ.get(VARIABLE, "").strip().lower() or default
    if check not in LEVELS:
        raise ImportError(f"{VARIABLE} is '{check}'. Set it to error, warn or off.")
    return check


def report(message: str, check: str, fix: str = "") -> None:
    if check == "warn":
        warnings.warn(f"{message} {VARIABLE}=off silences this.", RuntimeWarning, stacklevel=2)
    elif check == "error":
        raise ImportError(f"{message} {fix}".strip())
