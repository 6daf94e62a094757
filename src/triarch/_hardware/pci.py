"""The PCI bus, and the tables that name its cards."""

from __future__ import annotations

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


def number(text: str | None, base: int = 10) -> int | None:
    """A non-negative number of up to 64 bits, or None for any other text."""
    try:
        value = int(text or "", base)
    except ValueError:
        return None
    return value if 0 <= value < 1 << 64 else None


def normal_address(text: str) -> str:
    """An address as sysfs writes it, from any width of domain and any case; or nothing."""
    match = re.fullmatch(r"([0-9a-f]{1,8}):([0-9a-f]{2}:[0-9a-f]{2}\.[0-7])", text.strip().lower())
    return f"{int(match[1], 16):04x}:{match[2]}" if match else ""


def bus_order(address: str) -> tuple[int, str]:
    """A sort key, as domains may have more than four digits."""
    return len(address), address


def display_cards(system: SystemReader, vendors: Sequence[Vendor]) -> list[Card]:
    """Graphics and compute cards, in bus order."""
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
            cards.append(Card(address, vendor, device_id, system.link(f"{BUS}/{address}/driver")))
    return cards


def identify(vendor: Vendor, device_id: int | None, address: str) -> Device:
    """The card with this id. One that the table lacks has no architecture, and its id as name."""
    title = vendor.title
    if device_id is None:
        return Device(vendor, f"{title} GPU", None, address)
    pci_id = f"{vendor.pci_id:04x}:{device_id:04x}"
    with open(vendor.cards_file, encoding="utf-8") as table:
        row = table.read().partition(f"\n{device_id:04x}\t")[2].partition("\n")[0]
    if not row:
        return Device(vendor, f"unknown {title} GPU {pci_id}", None, address)
    arch, kind, name = row.split("\t")
    if arch == "?":
        return Device(vendor, f"{title} {name} ({pci_id})", None, address, kind == "integrated")
    return Device(vendor, f"{title} {name}", arch, address, kind == "integrated")


def unclaimed(device: Device, card: Card, driver: str) -> Device:
    """The state of a card that its vendor's driver does not list."""
    if card.driver == "vfio-pci":
        return device.with_state(State.HIDDEN, "bound to vfio-pci, for a virtual machine")
    if card.driver == driver:
        return device.with_state(State.UNREADY, f"the {driver} driver does not offer it here")
    bound = f"bound to {card.driver}, not {driver}" if card.driver else f"no {driver} driver"
    return device.with_state(State.UNREADY, bound)
