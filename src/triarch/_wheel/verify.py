"""Checks a built wheel against its plan and its variant label."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

from triarch._backends import GPU_BACKENDS
from triarch._inspect import compatibility, containers
from triarch._model.errors import TriarchError
from triarch._wheel.archive import Wheel


def _lacking(paths: list[Path], plan: dict[str, Any]) -> str:
    bundles = [bundle for path in paths for bundle in containers.read(str(path))]
    return " ".join(compatibility.lacking(bundles, plan["architectures"]))


def holds_plan(
    wheel: Path, plan: dict[str, Any], *, has_device_sources: bool, copied: list[Path]
) -> None:
    """Raises TriarchError if the wheel lacks device code for a planned architecture.

    `copied` lists the files of libtriarch that were copied into the wheel, if any.
    """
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


def suits_label(wheel: Wheel, plans: list[dict[str, Any]]) -> None:
    """Checks that the code suits the wheel's variant (PEP 825), which installers take on trust."""
    described = wheel.members.get(f"{wheel.info}/variant.json")
    if not described or not plans:
        return
    ((label, properties),) = json.loads(described.content)["variants"].items()
    for name, backend in GPU_BACKENDS.items():
        own = [plan for plan in plans if plan["backend"] == name]
        built = [arch for plan in own for arch in (*plan["architectures"], *plan.get("ptx", ()))]
        for card in backend.packages.variant_cards(properties):
            if not any(backend.arch.runs_on(arch, card) for arch in built):
                raise TriarchError(
                    f"the variant {label} is for {card}, and none of the wheel's code runs there.",
                    f"Add {card} to -Ctriarch.arch, or give another variant-label.",
                )
