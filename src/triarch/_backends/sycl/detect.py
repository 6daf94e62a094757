"""Detects Intel's GPUs from PCI and their render nodes.

The probes are imported only where a driver must be asked, to keep the import of a wheel fast.
"""

from __future__ import annotations

from collections.abc import Sequence

from triarch._backends.sycl.arch import CARDS_FILE, WITHOUT_DOUBLE
from triarch._hardware import pci, visibility
from triarch._hardware.system import SystemReader
from triarch._model.machine import Device, State, Vendor

VENDOR = Vendor("sycl", "intel", "Intel", 0x8086, CARDS_FILE)
VARIABLES: tuple[str, ...] = ("ZE_AFFINITY_MASK", "ONEAPI_DEVICE_SELECTOR")
_DRIVERS = ("i915", "xe")
_INTEGRATED_SLOT = "0000:00:02."
_TWO_TILES = (0x0BD4, 0x0BD5, 0x0BD6)


def devices(system: SystemReader, cards: Sequence[pci.Card]) -> list[Device]:
    """Returns every Intel GPU, with its state."""
    if cards:
        tiles = {card.address: 2 if card.device_id in _TWO_TILES else 1 for card in cards}
        found = _apply_affinity(system, [_on_bus(system, card) for card in cards], tiles)
    else:
        found = _on_wsl(system) if system.is_wsl() else []
    lack = "it has no double precision, so a kernel that uses double cannot run on it"
    return [
        card.remarking(lack) if card.arch in WITHOUT_DOUBLE and card.state is State.USABLE else card
        for card in (_apply_selector(system, found) if found else ())
    ]


def _on_wsl(system: SystemReader) -> list[Device]:
    found = []
    from triarch._backends.sycl.probes import LEVEL_ZERO, SYCL_LS

    for gpu in system.ask("for Intel GPUs", LEVEL_ZERO, SYCL_LS)[1]:
        known = pci.identify(VENDOR, pci.number(gpu.device_id, 16), gpu.address)
        integrated = known.integrated if known.arch else gpu.integrated
        name = known.name if gpu.device_id else gpu.name or known.name
        found.append(known._replace(name=name, integrated=integrated))
    return found


def _on_bus(system: SystemReader, card: pci.Card) -> Device:
    device = pci.identify(VENDOR, card.device_id, card.address)
    if device.arch is None:
        device = device._replace(integrated=card.address.startswith(_INTEGRATED_SLOT))
    folder = f"{pci.BUS}/{card.address}/drm"
    if card.driver not in _DRIVERS and (card.driver or not system.names(folder)):
        return pci.unclaimed(device, card, " or ".join(_DRIVERS))
    problem = "it has no render node"
    for node in system.names(folder):
        if node.startswith("renderD"):
            system.read(f"{folder}/{node}/dev")  # so that a snapshot holds the folder
            problem = system.node_problem(f"/dev/dri/{node}")
    return device.with_state(State.UNREADY, problem) if problem else device


def _apply_affinity(
    system: SystemReader, found: list[Device], tiles: dict[str, int]
) -> list[Device]:
    value = system.variable("ZE_AFFINITY_MASK")
    composite = system.variable("ZE_FLAT_DEVICE_HIERARCHY") == "COMPOSITE"
    by_bus = system.variable("ZE_ENABLE_PCI_ID_DEVICE_ORDER") == "1"
    if not value or value == "default":
        return found
    cards = visibility.numbered(found)
    units = [card for card in cards for _ in range(1 if composite else tiles[card.address])]
    positions = set()
    for entry in visibility.entries(value):
        card, dot, _ = entry.partition(".")
        position = visibility.index(card, len(units))
        if position is not None and (composite or not dot):
            positions.add(position)
    shown = [units[position] for position in positions]
    alike = len({card.arch or card.name for card in cards}) == 1
    certain = by_bus or alike or len(positions) in (0, len(units))
    if not certain:
        # The driver chooses the order of cards of different models, so it must be asked.
        from triarch._backends.sycl.probes import LEVEL_ZERO

        told = visibility.reported(
            cards, system.ask("which card ZE_AFFINITY_MASK means", LEVEL_ZERO)[1]
        )
        shown, certain = told or cards, bool(told)
    return visibility.hide_others(found, shown, f"ZE_AFFINITY_MASK={value}", certain=certain)


def _apply_selector(system: SystemReader, found: list[Device]) -> list[Device]:
    """Applies ONEAPI_DEVICE_SELECTOR. It hides all cards or none, as an index may mean any card."""
    value = system.variable("ONEAPI_DEVICE_SELECTOR")
    if not value:
        return found
    terms = [term.strip().partition(":") for term in value.lower().split(";") if term.strip()]
    only_discards = all(runtime.startswith("!") for runtime, _, _ in terms)
    for ours in ("level_zero", "opencl"):
        accepted, discarded = only_discards, False
        for runtime, _, wanted in terms:
            kinds = {entry.partition(".")[0] for entry in visibility.entries(wanted)}
            if runtime in (f"!{ours}", "!*"):
                discarded |= bool(kinds & {"*", "gpu"})
            elif runtime in (ours, "*"):
                accepted |= bool(kinds - {"cpu", "fpga"})
        if accepted and not discarded:
            return found
    return visibility.hide_others(found, (), f"ONEAPI_DEVICE_SELECTOR={value}")
