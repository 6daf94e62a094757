"""Decides whether device code runs on a machine, and explains why."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from triarch._backends.machines import FAMILIES
from triarch._model.image import Bundle, Image
from triarch._model.machine import Device, Machine, State


class Compatibility(NamedTuple):
    """Whether device code runs on a machine, and why."""

    runs: bool
    reason: str


def architectures(bundles: Sequence[Bundle]) -> list[str]:
    """Returns the bundles' architectures, grouped by backend and oldest first."""
    images = [image for bundle in bundles for image in bundle]
    return [
        name
        for backend, family in FAMILIES.items()
        for name in family.oldest_first(i.arch for i in images if i.backend == backend)
    ]


def _is_for(image: Image, name: str) -> bool:
    """Returns whether an image was built for the architecture `name`.

    Variants such as sm_90a and gfx90a:xnack+ count. An older chip's code does not, though it runs.
    """
    arch = FAMILIES[image.backend].arch
    if image.arch == name or image.kind != "machine code" or not arch.read(name):
        return image.arch == name
    return image.arch.startswith(name) and arch.runs_on(image.arch, name)


def lacking(bundles: Sequence[Bundle], names: Sequence[str]) -> list[str]:
    """Returns the architectures in `names` for which the bundles have no code."""
    images = [image for bundle in bundles for image in bundle]
    return [name for name in names if not any(_is_for(image, name) for image in images)]


def check_compatibility(bundles: Sequence[Bundle], machine: Machine) -> Compatibility:
    """Returns whether the code runs. Code for several vendors runs if one vendor's code does."""
    if not bundles:
        return Compatibility(True, "It holds no device code.")
    results = [
        _check_backend(backend, [b for b in bundles if b[0].backend == backend], machine)
        for backend in dict.fromkeys(bundle[0].backend for bundle in bundles)
    ]
    refusal = Compatibility(False, " ".join(result.reason for result in results))
    return next((result for result in results if result.runs), refusal)


def _check_backend(backend: str, bundles: Sequence[Bundle], machine: Machine) -> Compatibility:
    usable = [d for d in machine.devices if d.backend == backend and d.state is State.USABLE]
    if not usable:
        others = "".join(
            f" {d.describe()}: {d.remark or d.arch or 'of unknown architecture'}."
            for d in machine.devices
        )
        family = FAMILIES[backend]
        on_a_cpu = f" {family.portable_arch} also runs on a CPU that has an OpenCL runtime."
        return Compatibility(
            False,
            f"It is built for {' '.join(architectures(bundles))}, and there is no usable "
            f"{family.detect.VENDOR.title} GPU.{others}"
            + (on_a_cpu if family.portable_arch in architectures(bundles) else ""),
        )
    # A job may be given any of the cards, so the code must run on all of them.
    cards = [card for card in usable if not card.integrated] or usable
    kinds = dict.fromkeys(card._replace(address="", remark="") for card in cards)
    results = list(dict.fromkeys(_check_card(bundles, card) for card in kinds))
    telling = [result for result in results if not result.runs] or results
    return Compatibility(telling[0].runs, " ".join(result.reason for result in telling))


def _suits(image: Image, card: Device) -> bool:
    if image.kind == "SPIR-V":
        return True
    return card.arch is not None and FAMILIES[card.backend].arch.runs_on(image.arch, card.arch)


def _machine_code(bundle: Bundle) -> frozenset[str]:
    return frozenset(image.arch for image in bundle if image.kind == "machine code")


def _for_other_cards(bundles: Sequence[Bundle], card: Device) -> set[frozenset[str]]:
    """Returns the architecture lists of sources that a library picks only for other cards.

    A library is taken to pick sources at run time if some are built for all its architectures, and
    others for disjoint subsets. A single narrower list is more likely that of a stale object.
    """
    lists = set(map(_machine_code, bundles)) - {frozenset()}
    every = frozenset().union(*lists)
    if every not in lists or not any(a.isdisjoint(b) for a in lists for b in lists):
        return set()
    runs_on = FAMILIES[card.backend].arch.runs_on
    others = {names for names in lists if not any(runs_on(n, card.arch or "") for n in names)}
    return set() if every in others else others


def _check_card(bundles: Sequence[Bundle], card: Device) -> Compatibility:
    title = f"{card.name} ({card.arch or 'of unknown architecture'})"
    others = _for_other_cards(bundles, card) if card.arch else set()
    left_out = [bundle for bundle in bundles if _machine_code(bundle) in others]
    bundles = [bundle for bundle in bundles if _machine_code(bundle) not in others]
    loaded = []
    for bundle in bundles:
        suitable = [image for image in bundle if _suits(image, card)]
        if not suitable:
            partly = any(_suits(image, card) for other in bundles for image in other)
            fix = f" Build it with TRIARCH_ARCH={card.arch}." if card.arch else ""
            return Compatibility(
                False,
                f"{'Part of it' if partly else 'It'} is built for "
                f"{' '.join(architectures([bundle]))}, which does not run on {title}.{fix}",
            )
        loaded.append(min(suitable, key=lambda i: (i.kind != "machine code", ":" in i.arch)))

    toolkit = max(image.toolkit for bundle in bundles for image in bundle)
    least_driver = FAMILIES[card.backend].least_driver
    least = least_driver(toolkit) if least_driver and not card.integrated else 0
    if card.driver_version and int(card.driver_version.partition(".")[0]) < least:
        return Compatibility(
            False,
            f"It is built with CUDA {toolkit}, which needs driver {least} or newer, and {title} "
            f"has {card.driver_version}. Update the driver, or build it with an older toolkit.",
        )
    reason = f"It has code for {title}."
    if any(image.kind in ("PTX", "SPIR-V") for image in loaded):
        reason += " The driver compiles it when it first runs."
    if left_out:
        reason += (
            f" {len(left_out)} of its sources are only for other architectures, such as "
            f"{min(_machine_code(left_out[0]))}, and are taken to be chosen at run time."
        )
    for feature in sorted({f for image in loaded for f in image.arch.split(":")[1:]}):
        reason += f" It needs the card to run with {feature}, which Triarch does not check."
    return Compatibility(True, reason)
