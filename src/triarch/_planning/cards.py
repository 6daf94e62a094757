"""Decides which cards count, and what the hardware alone calls for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from triarch._backends import CPU, GPU_BACKENDS
from triarch._model.arch import Arch
from triarch._model.backend import GpuBackend
from triarch._model.errors import TriarchError
from triarch._model.machine import Device, Machine, State
from triarch._model.plan import DeviceSelection, Plan


class Choice(NamedTuple):
    """The cards that a backend would be built for."""

    backend: GpuBackend
    cards: tuple[Device, ...]

    @property
    def binding(self) -> bool:
        """Returns whether the cards must be built for, with no fallback to the CPU."""
        return any(card.state is State.USABLE and not card.integrated for card in self.cards)

    @property
    def unknown(self) -> list[Device]:
        """Returns the cards that nothing can be built for, not even a portable architecture."""
        return [
            card for card in self.cards if not card.arch and not self.backend.family.portable_arch
        ]

    @property
    def architectures(self) -> tuple[Arch, ...]:
        """Returns the architectures of the known cards, oldest first."""
        names = filter(
            None, (card.arch or self.backend.family.portable_arch for card in self.cards)
        )
        return tuple(map(Arch, self.backend.family.oldest_first(names)))

    def describe(self) -> str:
        """Describes the cards in a few words."""
        if len(self.cards) == 1:
            return self.cards[0].describe()
        counts = Counter(card.name for card in self.cards)
        return ", ".join(name if n == 1 else f"{n} x {name}" for name, n in counts.items())


def _counted(devices: Sequence[Device]) -> list[Device]:
    usable = [device for device in devices if device.state is State.USABLE]
    if any(not device.integrated for device in usable):
        return usable
    # With neither a driver nor a known id, a card is most likely an old display chip.
    return usable + [device for device in devices if device.state is State.UNREADY and device.arch]


def choice_for(backend: GpuBackend, machines: Sequence[Machine]) -> Choice:
    """Returns a vendor's cards that count on each machine: the discrete ones, if it has any."""
    cards: list[Device] = []
    for machine in machines:
        counted = _counted(
            [device for device in machine.devices if device.vendor == backend.vendor]
        )
        cards += [device for device in counted if not device.integrated] or counted
    return Choice(backend, tuple(cards))


def _ranked(machine: Machine) -> list[str]:
    def rank(device: Device) -> tuple[bool, bool, int]:
        unready = device.state is not State.USABLE
        return device.integrated, unready, list(GPU_BACKENDS).index(device.backend)

    return list(dict.fromkeys(card.backend for card in sorted(_counted(machine.devices), key=rank)))


def choices(machines: Sequence[Machine]) -> list[Choice]:
    """Returns the backends that the hardware calls for, the best first."""
    rankings = [(machine, _ranked(machine)) for machine in machines if _ranked(machine)]
    if len({ranking[0] for _, ranking in rankings}) > 1:
        each = ", ".join(
            f"{m.snapshot} has {GPU_BACKENDS[r[0]].vendor.title}'s" for m, r in rankings
        )
        raise TriarchError(
            f"the snapshots have different vendors' GPUs: {each}.",
            "A build is for one vendor. Use a build tree for each.",
        )
    backends = [b for b in rankings[0][1] if all(b in r for _, r in rankings)] if rankings else []
    return [choice_for(GPU_BACKENDS[backend], machines) for backend in backends]


def selections(
    machines: Sequence[Machine], chosen: Sequence[Device], otherwise: str
) -> tuple[DeviceSelection, ...]:
    """Returns a selection for each card. `otherwise` is why a usable card was not chosen."""
    result, selected = [], set(chosen)
    has_discrete = any(not card.integrated for card in chosen)
    for device in (device for machine in machines for device in machine.devices):
        if device in selected:
            reason = device.remark or "usable"
        elif device.state is not State.USABLE:
            reason = device.remark
        elif device.integrated and has_discrete:
            reason = "integrated, and there is a discrete GPU"
        else:
            reason = otherwise
        result.append(DeviceSelection(device, device in selected, reason))
    return tuple(result)


def machine_notes(machines: Sequence[Machine]) -> list[str]:
    """Returns the notes from hardware detection, and one for each snapshot that is used."""
    notes = [f"The hardware is that of {m.snapshot}." for m in machines if m.snapshot]
    return notes + list(dict.fromkeys(note for machine in machines for note in machine.notes))


def rival_warnings(choice: Choice, rivals: Sequence[Choice]) -> tuple[str, ...]:
    """Returns a warning for each other vendor that has a discrete card."""
    return tuple(
        f"Chose {choice.backend.name}, but there is also {rival.describe()}. "
        f"Set TRIARCH_BACKEND={rival.backend.name} to build for that."
        for rival in rivals
        if rival.backend != choice.backend and any(not card.integrated for card in rival.cards)
    )


def plan_for(choice: Choice, machines: Sequence[Machine], rivals: Sequence[Choice] = ()) -> Plan:
    """Returns the plan for a choice's cards, with a warning for each thing that is in doubt."""
    notes, warnings = machine_notes(machines), []
    for card in choice.cards:
        if card.state is State.UNREADY:
            warnings.append(f"Building for {card.describe()}, which is not usable: {card.remark}.")
        elif not card.arch:
            cause = f": {card.remark}" if card.remark else ""
            portable = choice.backend.family.portable_arch
            fix = f"Building {portable} for it" if portable else "Set TRIARCH_ARCH"
            warnings.append(f"The architecture of {card.describe()} is unknown{cause}. {fix}.")
        elif card.remark:
            notes.append(f"{card.describe()}: {card.remark}.")
    return Plan(
        choice.backend,
        f"found {choice.describe()}",
        choice.architectures,
        "from the hardware",
        selections(machines, choice.cards, f"the backend is {choice.backend.name}"),
        tuple(notes),
        (*warnings, *rival_warnings(choice, rivals)),
    )


def plan_for_cpu(machines: Sequence[Machine], reason: str = "") -> Plan:
    """Returns the plan for the CPU. The default `reason` is that no usable GPU was found."""
    all_cards = selections(machines, (), reason)
    notes = machine_notes(machines)
    if not reason:
        reason = "no usable GPU was found" if all_cards else "no GPU was found"
        notes += [f"{selection.device.describe()}: {selection.reason}." for selection in all_cards]
    return Plan(CPU, reason, selections=all_cards, notes=tuple(notes))


def detect(machines: Sequence[Machine]) -> Plan:
    """Returns the plan that the hardware alone calls for."""
    ranked = choices(machines)
    return plan_for(ranked[0], machines, ranked) if ranked else plan_for_cpu(machines)
