"""Compares a wheel's recorded plans with the machine that imports it."""

from __future__ import annotations

import functools
import os
import warnings
from typing import Any

from triarch._backends.machines import CPU, FAMILIES, load_machines, snapshots_in_environment
from triarch._inspect import compatibility
from triarch._model.errors import TriarchError
from triarch._model.image import Image
from triarch._model.machine import Machine, State, usable_cards
from triarch._wheel.check_level import VARIABLE, report


@functools.cache
def _detected(snapshots: tuple[str, ...]) -> list[Machine]:
    return load_machines(snapshots)


def _machines(project: str) -> list[Machine]:
    try:
        return _detected(snapshots_in_environment())
    except TriarchError as error:
        warnings.warn(f"{project} is not checked against this machine. {error}", stacklevel=2)
        return []


def _asked() -> str:
    word = os.environ.get("TRIARCH_BACKEND", "").strip().lower()
    named = (name for name, family in FAMILIES.items() if word in family.aliases)
    return next(named, "" if word == "auto" else word)


def complaint(project: str, plan: dict[str, Any]) -> str:
    """Returns why the plan's code cannot run here, or "" if it can or if that is unknown."""
    backend, toolkit = plan["backend"], plan["toolkit"]
    gpu = FAMILIES.get(backend)
    if not gpu or gpu.portable_arch in plan["architectures"]:  # portable code runs on a CPU too
        return ""
    images = [Image(backend, name, "machine code", (), toolkit) for name in plan["architectures"]]
    images += [Image(backend, name, "PTX", (), toolkit) for name in plan["ptx"]]
    for machine in _machines(project):
        ours = [card for card in machine.devices if card.backend == backend]
        if any(card.arch is None and card.state is State.USABLE for card in ours):
            continue
        runs, reason = compatibility.check_compatibility([tuple(images)], machine)
        if not runs:
            found = "" if machine.devices else " This machine has no GPU."
            return f"The {backend} code of {project} cannot run here. {reason}{found}"
    return ""


def _warn_of_the_cpu(message: str, check: str) -> None:
    if check != "off" and _asked() != CPU:
        warnings.warn(f"{message} TRIARCH_BACKEND=cpu silences this.", RuntimeWarning, stacklevel=2)


def choose(project: str, plans: dict[str, dict[str, Any]], check: str) -> str:
    """Returns the backend in TRIARCH_BACKEND, else the first whose code runs here, else the CPU."""
    if len(plans) == 1:
        return next(iter(plans))
    if asked := _asked():
        if asked not in plans:
            have = f"{project} has builds for {', '.join(plans)}"
            raise ImportError(f"TRIARCH_BACKEND is '{asked}', and {have}. Name one, or unset it.")
        return asked
    cards, reasons = usable_cards(_machines(project)), []
    for backend in (name for name in FAMILIES if any(c.backend == name for c in cards)):
        if backend in plans and not (reason := complaint(project, plans[backend])):
            return backend
        ours = [card for card in cards if card.backend == backend and not card.integrated]
        if ours:
            reasons.append(reason if backend in plans else f"It has no build for {ours[0].name}.")
    if reasons:
        _warn_of_the_cpu(f"{project} runs on the CPU. {' '.join(reasons)}", check)
    return CPU


def check_plan(project: str, plan: dict[str, Any], check: str, *, alone: bool) -> bool:
    """Raises ImportError or warns, as `check` says. Returns whether it found nothing wrong."""
    if check == "off" or not plan:
        return True
    if message := complaint(project, plan):
        report(message, check, f"Build it for this machine, or set {VARIABLE}=off.")
    elif alone and plan["backend"] == CPU and _asked() != CPU:
        for card in [card for card in usable_cards(_machines(project)) if not card.integrated][:1]:
            _warn_of_the_cpu(
                f"{project} is built for the CPU, and this machine has {card.name}. The wheel may "
                "have come from a cache. To build it again, give pip `--force-reinstall --no-deps "
                f"--no-cache-dir -Ctriarch.arch={card.arch or 'native'}`.",
                check,
            )
    return not message
