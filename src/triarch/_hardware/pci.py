"""The PCI bus, and the tables that name its cards."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from triarch._hardware.system import SystemReader
from triarch._model.machine import Device, State, Vendor

BUS = "/sys/bus/pci/devices"
_DISPLAY_CLASSES = (0x0300, 0x0302, 0x0380)
_ACCELERATOR_CLASS = 0x1200


class Card(NamedTuple):
    """A PCI function that may be a GPU."""

    address: str
    vendor: int
    device_id: int | None
    driver: str
    parent: str = ""  # for a virtual function, the address of its card


def number(text: str | None, base: int = 10) -> int | None:
    """Parses a non-negative number of up to 64 bits. Returns None for any other text."""
    try:
        value = int(text or "", base)
    except ValueError:
        return None
    return value if 0 <= value < 1 << 64 else None


def normal_address(text: str) -> str:
    """Returns a PCI address as sysfs writes it, from any domain width and case; "" if invalid."""
    match = re.fullmatch(r"([0-9a-f]{1,8}):([0-9a-f]{2}:[0-9a-f]{2}\.[0-7])", text.strip().lower())
    return f"{int(match[1], 16):04x}:{match[2]}" if match else ""


def bus_order(address: str) -> tuple[int, str]:
    """Returns a sort key for a PCI address, whose domain may have more than four digits."""
    return len(address), address


def display_cards(system: SystemReader, vendors: Sequence[Vendor]) -> list[Card]:
    """Returns the graphics and compute cards, in bus order."""
    cards = []
    with_accelerators = [vendor.pci_id for vendor in vendors if vendor.accelerators_are_gpus]
    for address in sorted(system.names(BUS), key=bus_order):
        code = number(system.read(f"{BUS}/{address}/class"), 16)
        if code is not None and code >> 8 not in (*_DISPLAY_CLASSES, _ACCELERATOR_CLASS):
            continue
        vendor = number(system.read(f"{BUS}/{address}/vendor"), 16)
        if code is None or vendor is None:
            system.notes.append(f"Skipped the PCI device {address}: its files cannot be read.")
        elif code >> 8 != _ACCELERATOR_CLASS or vendor in with_accelerators:
            device_id = number(system.read(f"{BUS}/{address}/device"), 16)
            driver, parent = (system.link(f"{BUS}/{address}/{n}") for n in ("driver", "physfn"))
            cards.append(Card(address, vendor, device_id, driver, parent))
    return cards


def physical(devices: Sequence[Device], cards: Sequence[Card]) -> list[Device]:
    """Merges virtual functions into their card, which takes the most usable state among them."""
    parents = {card.address: card.parent for card in cards if card.parent}
    functions: dict[object, list[Device]] = {}
    for number, device in enumerate(devices):
        functions.setdefault(parents.get(device.address) or device.address or number, []).append(
            device
        )
    found = []
    for alike in functions.values():
        card = min(alike, key=lambda device: (not device.arch, device.address in parents))
        best = min([card, *alike], key=lambda device: list(State).index(device.state))
        found.append(card.with_state(best.state, best.remark))
    return found


@functools.cache
def _table(path: str) -> dict[str, list[str]]:
    with open(path, encoding="utf-8") as file:
        return {row[0]: row[1:] for row in (line.rstrip("\n").split("\t") for line in file)}


def identify(vendor: Vendor, device_id: int | None, address: str) -> Device:
    """Returns the card with this PCI id. An unlisted one is named by its id and has no `arch`."""
    title = vendor.title
    if device_id is None:
        return Device(vendor, f"{title} GPU", None, address)
    pci_id = f"{vendor.pci_id:04x}:{device_id:04x}"
    row = _table(vendor.cards_file).get(f"{device_id:04x}")
    if not row:
        return Device(vendor, f"unknown {title} GPU {pci_id}", None, address)
    arch, kind, name = row
    if arch == "?":
        return Device(vendor, f"{title} {name} ({pci_id})", None, address, kind == "integrated")
    return Device(vendor, f"{title} {name}", arch, address, kind == "integrated")


def unclaimed(device: Device, card: Card, driver: str) -> Device:
    """Returns the device marked hidden or unready, for a card that its driver does not list."""
    if card.driver == "vfio-pci":
        return device.with_state(State.HIDDEN, "bound to vfio-pci, for a virtual machine")
    if card.driver == driver:
        return device.with_state(State.UNREADY, f"the {driver} driver does not offer it here")
    bound = f"bound to {card.driver}, not {driver}" if card.driver else f"no {driver} driver"
    return device.with_state(State.UNREADY, bound)
