"""The results of hardware detection: machines, their cards and the cards' states."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple


class State(Enum):
    """Whether programs here can use a card."""

    USABLE = "usable"
    UNREADY = "unready"  # lacks only a driver or a device node
    HIDDEN = "hidden"  # by a visibility variable, vfio-pci or the driver


class Vendor(NamedTuple):
    """A maker of GPUs."""

    backend: str
    name: str  # as written in JSON
    title: str  # as written in messages
    pci_id: int
    cards_file: str  # the table of its cards
    # This says whether the vendor's devices of the PCI accelerator class are GPUs, and not NPUs.
    accelerators_are_gpus: bool = False


class Device(NamedTuple):
    """One physical card."""

    vendor: Vendor
    name: str
    arch: str | None
    address: str
    integrated: bool = False
    state: State = State.USABLE
    remark: str = ""  # why it is not usable, or what else is worth knowing
    driver_version: str = ""
    snapshot: str = ""
    compute_units: int = 0  # of an AMD card or its partition, if they are known

    @property
    def backend(self) -> str:
        return self.vendor.backend

    def describe(self) -> str:
        """Returns the card's name and address, for error messages."""
        return f"{self.name} at {self.address}" if self.address else self.name

    def with_state(self, state: State, remark: str) -> Device:
        """Returns a copy with this state and remark."""
        return self._replace(state=state, remark=remark)

    def remarking(self, remark: str) -> Device:
        """Returns a copy with one more remark."""
        return self._replace(remark="; ".join(filter(None, (self.remark, remark))))


class Machine(NamedTuple):
    """The GPUs of one machine. `snapshot` is empty for the live one."""

    devices: tuple[Device, ...]
    notes: tuple[str, ...] = ()
    snapshot: str = ""


def usable_cards(machines: Iterable[Machine]) -> list[Device]:
    """Returns the usable cards. An integrated card counts only if no discrete one is usable."""
    cards = [c for machine in machines for c in machine.devices if c.state is State.USABLE]
    return [card for card in cards if not card.integrated] or cards
