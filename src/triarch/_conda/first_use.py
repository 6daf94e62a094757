"""Warns when conda has installed Triarch without the module for this machine's GPU."""

from __future__ import annotations

import os
import sys
import warnings
from pathlib import Path

from triarch._backends import CPU, GPU_BACKENDS
from triarch._backends.machines import load_machines, snapshots_in_environment
from triarch._model.errors import TriarchError
from triarch._model.machine import usable_cards


def warn_of_an_idle_gpu(prefix: Path = Path(sys.prefix)) -> None:
    quiet = {"TRIARCH_BACKEND": CPU.name, "TRIARCH_IMPORT_CHECK": "off"}
    if any(os.environ.get(name, "").strip().lower() == value for name, value in quiet.items()):
        return
    if any((prefix / f"lib/libtriarch_{name}.so").exists() for name in GPU_BACKENDS):
        return
    try:
        machines = load_machines(snapshots_in_environment())
    except TriarchError:
        return  # the GPUs cannot be detected, so there is nothing to warn of
    for card in (card for card in usable_cards(machines) if not card.integrated):
        driver = f", whose driver is {card.driver_version}" if card.driver_version else ""
        warnings.warn(
            f"conda installed Triarch for the CPU alone, and this machine has {card.name}{driver}. "
            "conda does that where it does not know of the GPU, or the driver is too old for the "
            f"channel's builds. `conda install libtriarch-{card.backend}` adds the module. "
            "TRIARCH_BACKEND=cpu silences this.",
            RuntimeWarning,
            stacklevel=3,
        )
        return
