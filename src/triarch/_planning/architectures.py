"""Chooses one backend's architectures, from the settings that name some and from its cards."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from triarch._model.arch import Arch
from triarch._model.backend import GpuBackend
from triarch._model.errors import TriarchError
from triarch._model.machine import State
from triarch._model.plan import Plan
from triarch._model.toolchain import BuildTarget
from triarch._planning.cards import Choice
from triarch._planning.resolve import NamedArchitectures, ResolvedRequest


class Wanted(NamedTuple):
    """The architectures that a request calls for, before any compiler has been asked."""

    reason: str
    listed: tuple[Arch, ...] = ()
    groups: frozenset[str] = frozenset()  # such as `all`
    native: bool = False  # the cards' own architectures are built too
    detected: bool = False  # the user named none


_FROM_THE_HARDWARE = Wanted("from the hardware", native=True, detected=True)


def wanted(choice: Choice, request: ResolvedRequest) -> Wanted:
    """Returns what the strongest source calls for: a list, flags, the cards, or a default."""
    backend = choice.backend
    _, flags, site = request.arch_settings[backend]
    listed = request.first_list(backend)
    in_flags = [request.architectures(backend, given) for given in flags]
    cards_are_known = bool(choice.cards) and not choice.unknown

    if in_flags and backend.toolchain.flags_replace_plan:
        if listed and listed.wanted != in_flags[-1].wanted:
            raise TriarchError(
                f"{in_flags[-1].origin} is '{flags[-1].setting.value}', which names other "
                f"architectures than {listed.origin}.",
                "The compiler heeds only one list. Take it out of the flags.",
            )
        return _union(backend, in_flags[-1:])
    if listed:
        return _union(backend, [listed, *in_flags])
    if in_flags:
        return _union(backend, in_flags, add_cards=cards_are_known)
    if site and not cards_are_known:
        return _union(backend, [request.architectures(backend, site[0])])
    if backend.family.portable_arch and not choice.cards:
        reason = f"no {backend.vendor.title} GPU was found, so it is compiled at run time"
        return Wanted(reason, (Arch(backend.family.portable_arch),), detected=True)
    return _FROM_THE_HARDWARE


def _union(
    backend: GpuBackend, lists: Sequence[NamedArchitectures], *, add_cards: bool = False
) -> Wanted:
    """Returns the union of the architectures that the lists name."""
    listed = backend.merged(arch for each in lists for arch in each.wanted.architectures)
    keywords = frozenset(word for each in lists for word in each.wanted.keywords)
    if keywords == {"native"} and not listed:
        return _FROM_THE_HARDWARE
    sources = [*(["the hardware"] if add_cards else []), *(each.origin for each in lists)]
    native = add_cards or "native" in keywords
    return Wanted(f"from {' and '.join(sources)}", listed, keywords - {"native"}, native)


def build_target(choice: Choice, asked: Wanted) -> BuildTarget:
    """Returns what a toolchain must build. The members of groups such as `all` are optional."""
    backend = choice.backend
    required = backend.merged([*asked.listed, *(choice.architectures if asked.native else ())])
    taken = {backend.arch.base(arch.name) for arch in required}
    members = (arch for group in asked.groups for arch in backend.arch.group(group))
    optional = backend.merged(arch for arch in members if backend.arch.base(arch.name) not in taken)
    drivers = filter(None, (card.driver_version for card in choice.cards if not card.integrated))
    return BuildTarget(
        backend.name,
        required,
        optional,
        asked.groups,
        asked.detected,
        driver_version=min(drivers, key=lambda text: int(text.partition(".")[0]), default=""),
        known=backend.arch.KNOWN,
    )


def require_known_cards(choice: Choice, plan: Plan) -> None:
    """Refuses to build for the hardware unless there are cards, and all of them are known."""
    example = f"as in TRIARCH_ARCH={choice.backend.example}"
    if choice.unknown:
        card = choice.unknown[0]
        raise TriarchError(
            f"the architecture of {card.describe()} is unknown.",
            f"{card.remark}." if card.remark else "It is not in Triarch's tables.",
            *plan.notes,
            f"Name it, {example}, or set TRIARCH_BACKEND=cpu.",
        )
    if not choice.cards:
        passed_over = (each for each in plan.selections if each.device.backend == plan.backend)
        raise TriarchError(
            f"cannot tell what to build {plan.backend} for: no usable "
            f"{choice.backend.vendor.title} GPU was found.",
            *(f"{each.device.describe()}: {each.reason}." for each in passed_over),
            f"Name the architecture, {example}, or point TRIARCH_MACHINE at a snapshot of the "
            "machine that will run it.",
        )


def with_uncovered_cards(plan: Plan, backend: GpuBackend) -> Plan:
    """Deselects each card that the plan's architectures leave out, and warns of it."""
    runs_on = backend.arch.runs_on
    selections, warnings = [], list(plan.warnings)
    for selection in plan.selections:
        card = selection.device
        if selection.selected and card.arch and not any(runs_on(n, card.arch) for n in plan.names):
            if any(runs_on(name, card.arch) for name in plan.ptx):
                warnings.append(f"{card.name} is {card.arch}, so its driver must compile the PTX.")
            else:
                selection = selection._replace(
                    selected=False, reason=f"{card.arch} was not asked for"
                )
                if card.state is State.USABLE:
                    warnings.append(
                        f"This build will not run on {card.name} ({card.arch}): the architectures "
                        f"are {plan.arch_reason}. Set TRIARCH_ARCH=native to build for it."
                    )
        selections.append(selection)
    return plan._replace(selections=tuple(selections), warnings=tuple(dict.fromkeys(warnings)))
