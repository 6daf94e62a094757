"""Checks a wheel's recorded plan against the machine that imports it."""

from __future__ import annotations

import json
import os
import warnings
from typing import Any

from triarch._backends import GPU_BACKENDS
from triarch._backends.machines import load_machines
from triarch._inspect import compatibility
from triarch._model.errors import TriarchError
from triarch._model.image import Image
from triarch._model.machine import State
from triarch._model.request import Request

_VARIABLE = "TRIARCH_IMPORT_CHECK"
CHECKS = ("error", "warn", "off")


def complaint(project: str, plan: dict[str, Any]) -> str:
    """Empty if the code runs here, or if that cannot be told."""
    backend, toolkit = plan["backend"], plan["toolkit"]
    gpu = GPU_BACKENDS.get(backend)
    if not gpu or gpu.portable_arch in plan["architectures"]:  # which runs on a CPU too
        return ""
    images = [Image(backend, name, "machine code", (), toolkit) for name in plan["architectures"]]
    images += [Image(backend, name, "PTX", (), toolkit) for name in plan["ptx"]]
    try:
        machines = load_machines(Request({}, os.environ).snapshots())
    except TriarchError as error:
        warnings.warn(f"{project} is not checked against this machine. {error}", stacklevel=2)
        return ""
    for machine in machines:
        ours = [card for card in machine.devices if card.backend == backend]
        if any(card.arch is None and card.state is State.USABLE for card in ours):
            continue
        runs, reason = compatibility.check_compatibility([tuple(images)], machine)
        if not runs:
            found = "" if machine.devices else " This machine has no GPU."
            return f"The {backend} code of {project} cannot run here. {reason}{found}"
    return ""


def require(project: str, beside: str, check: str) -> None:
    """Raises ImportError or warns, as `check` or the environment says."""
    check = os.environ.get(_VARIABLE, "").strip().lower() or check
    if check not in CHECKS:
        raise ImportError(f"{_VARIABLE} is '{check}'. Set it to error, warn or off.")
    if check == "off":
        return
    with open(os.path.join(os.path.dirname(beside), "triarch.json"), encoding="utf-8") as file:
        message = complaint(project, json.load(file))
    if message and check == "warn":
        warnings.warn(f"{message} {_VARIABLE}=off silences this.", RuntimeWarning, stacklevel=2)
    elif message:
        raise ImportError(f"{message} Build it for this machine, or set {_VARIABLE}=off.")
