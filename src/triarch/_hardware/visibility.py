"""What the vendors' visibility variables have in common."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from triarch._hardware.pci import number
from triarch._hardware.system import ReportedGpu
from triarch._model.machine import Device, State


def entries(value: str) -> list[str]:
    """Returns the items of a comma-separated list."""
    return [entry.strip() for entry in value.split(",")]


def index(entry: str, count: int) -> int | None:
    """Returns the entry as an index below `count`, or None if it is not one."""
    value = number(entry) if entry.isascii() and entry.isdigit() else None
    return value if value is not None and value < count else None


def listed(value: str, resolve: Callable[[str], list[int]], *, repeat_ends: bool) -> list[int]:
    """Returns the device positions that a list names, in order, up to the first invalid entry."""
    chosen: dict[int, None] = {}
    for entry in entries(value):
        positions = resolve(entry)
        if not positions or (repeat_ends and positions[0] in chosen):
            break
        chosen.update(dict.fromkeys(positions))
    return list(chosen)


def numbered(devices: Sequence[Device]) -> list[Device]:
    """Returns the cards that a runtime numbers: the usable ones, or else the unready ones."""
    usable = [device for device in devices if device.state is State.USABLE]
    return usable or [device for device in devices if device.state is State.UNREADY]


def reported(cards: Sequence[Device], gpus: Sequence[ReportedGpu]) -> list[Device]:
    """Returns the cards that a driver's tool also reports."""
    addresses = {gpu.address for gpu in gpus}
    return [card for card in cards if card.address in addresses]


def hide_others(
    devices: Sequence[Device], shown: Collection[Device], setting: str, *, certain: bool = True
) -> list[Device]:
    """Hides all cards but `shown`. Unless `certain`, those are marked as only candidates."""
    caveat = "" if certain else f"{setting} may mean this card"
    shown = set(shown)
    return [
        device.remarking(caveat)
        if device in shown
        else device
        if device.state is State.HIDDEN
        else device.with_state(State.HIDDEN, f"hidden by {setting}")
        for device in devices
    ]
