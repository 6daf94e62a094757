"""Finds a machine's GPUs from its raw facts, which are live or in a snapshot."""

from __future__ import annotations

import os
from collections.abc import Sequence

from triarch._backends.cuda.family import FAMILY as NVIDIA
from triarch._backends.hip.family import FAMILY as AMD
from triarch._backends.sycl.family import FAMILY as INTEL
from triarch._hardware import pci
from triarch._hardware.system import LiveSystem, SystemReader
from triarch._model.machine import Machine
from triarch._model.paths import split_paths

CPU = "cpu"  # the name of the backend that needs no GPU
# The keys are the backends' names, and their order settles a tie between vendors.
FAMILIES = {family.detect.VENDOR.backend: family for family in (NVIDIA, AMD, INTEL)}


def detect_machine(system: SystemReader, snapshot_path: str = "") -> Machine:
    """Finds the GPUs. The same code runs on a live machine and on a snapshot of it."""
    detectors = [family.detect for family in FAMILIES.values()]
    cards = pci.display_cards(system, [detector.VENDOR for detector in detectors])
    devices = []
    for detector in detectors:
        own = [card for card in cards if card.vendor == detector.VENDOR.pci_id]
        found = pci.physical(detector.devices(system, own), own)
        devices += [device._replace(snapshot=snapshot_path) for device in found]
        for name in detector.VARIABLES:
            system.variable(name)
    return Machine(tuple(devices), tuple(system.notes), snapshot_path)


def load_machines(snapshots: Sequence[str]) -> list[Machine]:
    """Returns the machines in the snapshot files, or this one if there are none."""
    if not snapshots:
        return [detect_machine(LiveSystem())]
    from triarch._hardware import snapshot  # imported late, so that wheels import faster

    return [detect_machine(snapshot.load(path), path) for path in snapshots]


def snapshots_in_environment() -> tuple[str, ...]:
    return tuple(split_paths(os.environ.get("TRIARCH_MACHINE", "").strip()))
