"""From a machine's raw facts, live or in a snapshot, to its GPUs."""

from __future__ import annotations

from collections.abc import Sequence

from triarch._backends import GPU_BACKENDS
from triarch._hardware import pci, snapshot
from triarch._hardware.system import LiveSystem, SystemReader
from triarch._model.machine import Machine


def detect_machine(system: SystemReader, snapshot_path: str = "") -> Machine:
    """Finds the GPUs. The same code runs on a live machine and on a snapshot of it."""
    cards = pci.display_cards(system, [backend.vendor for backend in GPU_BACKENDS.values()])
    devices = []
    for backend in GPU_BACKENDS.values():
        own = [card for card in cards if card.vendor == backend.vendor.pci_id]
        found = pci.physical(backend.detect.devices(system, own), own)
        devices += [device._replace(snapshot=snapshot_path) for device in found]
        for name in backend.detect.VARIABLES:
            system.variable(name)
    return Machine(tuple(devices), tuple(system.notes), snapshot_path)


def load_machines(snapshots: Sequence[str]) -> list[Machine]:
    """The machines in the snapshot files, or this one if there are none."""
    saved = [detect_machine(snapshot.load(path), path) for path in snapshots]
    return saved or [detect_machine(LiveSystem())]
