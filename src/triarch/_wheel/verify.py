"""Holds a built wheel to its plan."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

from triarch._inspect import compatibility, containers
from triarch._model.errors import TriarchError


def _lacking(paths: list[Path], plan: dict[str, Any]) -> str:
    bundles = [bundle for path in paths for bundle in containers.read(str(path))]
    return " ".join(compatibility.lacking(bundles, plan["architectures"]))


def holds_plan(
    wheel: Path, plan: dict[str, Any], *, has_device_sources: bool, copied: list[Path]
) -> None:
    """`copied` is the libtriarch that the wheel links, if it does."""
    if not plan.get("architectures"):
        return
    if absent := containers.absent_readers():
        note = (
            f"Triarch: {wheel.name} is not checked for device code: that needs {' '.join(absent)}."
        )
        print(note, file=sys.stderr)
    elif has_device_sources and (names := _lacking([wheel], plan)):
        raise TriarchError(
            f"{wheel.name} has no code for {names}, which it is built for.",
            "Install the targets that have the device sources, with install(TARGETS).",
        )
    elif copied and (names := _lacking(copied, plan)):
        raise TriarchError(
            f"{wheel.name} links {copied[0]}, which has no code for {names}.",
            "Install Triarch for those architectures. If pip builds it as a requirement, name them "
            "in the environment's TRIARCH_ARCH, which reaches that build too.",
        )
