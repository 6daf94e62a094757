"""From a machine's raw facts, live or in a snapshot, to its GPUs."""

from __future__ import annotations

from collections.abc import Sequence

from triarch.hardware import amd, intel, nvidia, pci
from triarch.hardware.facts import Facts, LiveFacts
from triarch.hardware.machine import Device, Machine, State


def examine(facts: Facts, snapshot: str = "") -> Machine:
    """Finds the GPUs. The same code runs on a live machine and on a snapshot of it."""
    cards = pci.display_cards(facts)
    devices = [
        device._replace(snapshot=snapshot)
        for vendor in (nvidia, amd, intel)
        for device in vendor.devices(facts, [c for c in cards if c.vendor == vendor.PCI_VENDOR])
    ]
    return Machine(tuple(devices), tuple(facts.notes), snapshot)


def machines(snapshots: Sequence[str]) -> list[Machine]:
    """The machines in the snapshot files, or this one if there are none."""
    if not snapshots:
        return [examine(LiveFacts())]
    from triarch.hardware.snapshot import load

    return [examine(load(path), path) for path in snapshots]


__all__ = ["Device", "Machine", "State", "examine", "machines"]
