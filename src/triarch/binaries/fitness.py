"""Whether device code runs on a machine, and if not, why."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from triarch.architectures import FAMILIES, cuda, oldest_first, sycl
from triarch.backends import VENDOR_TITLE
from triarch.binaries.image import Bundle, Image
from triarch.hardware import Device, Machine, State


class Fitness(NamedTuple):
    """A verdict with its reason."""

    runs: bool
    reason: str


def architectures(bundles: Sequence[Bundle]) -> list[str]:
    """Each backend's architectures, oldest first."""
    images = [image for bundle in bundles for image in bundle]
    return [
        name
        for backend in FAMILIES
        for name in oldest_first(backend, (i.arch for i in images if i.backend == backend))
    ]


def judge(bundles: Sequence[Bundle], machine: Machine) -> Fitness:
    """A file with code for several vendors, as a wheel may have, runs if one vendor's does."""
    if not bundles:
        return Fitness(True, "It holds no device code. Libraries that it loads are not inspected.")
    verdicts = [
        _judge_backend(backend, [b for b in bundles if b[0].backend == backend], machine)
        for backend in dict.fromkeys(bundle[0].backend for bundle in bundles)
    ]
    refusal = Fitness(False, " ".join(verdict.reason for verdict in verdicts))
    return next((verdict for verdict in verdicts if verdict.runs), refusal)


def _judge_backend(backend: str, bundles: Sequence[Bundle], machine: Machine) -> Fitness:
    usable = [d for d in machine.devices if d.backend == backend and d.state is State.USABLE]
    if not usable:
        others = "".join(
            f" {d.describe()}: {d.remark or d.arch or 'of unknown architecture'}."
            for d in machine.devices
        )
        portable = sycl.PORTABLE in architectures(bundles)
        return Fitness(
            False,
            f"It is built for {' '.join(architectures(bundles))}, and there is no usable "
            f"{VENDOR_TITLE[backend]} GPU.{others}"
            + (" spir64 also runs on a CPU that has an OpenCL runtime." if portable else ""),
        )
    # A job may be given any of the cards, so it must run on all.
    cards = [card for card in usable if not card.integrated] or usable
    verdicts = list(dict.fromkeys(_judge_card(bundles, card) for card in cards))
    telling = [verdict for verdict in verdicts if not verdict.runs] or verdicts
    return Fitness(telling[0].runs, " ".join(verdict.reason for verdict in telling))


def _suits(image: Image, card: Device) -> bool:
    if image.kind == "SPIR-V":
        return True
    return card.arch is not None and FAMILIES[card.backend].runs_on(image.arch, card.arch)


def _judge_card(bundles: Sequence[Bundle], card: Device) -> Fitness:
    title = f"{card.name} ({card.arch or 'of unknown architecture'})"
    loaded = []
    for bundle in bundles:
        suitable = [image for image in bundle if _suits(image, card)]
        if not suitable:
            partly = any(_suits(image, card) for other in bundles for image in other)
            fix = f" Build it with TRIARCH_ARCH={card.arch}." if card.arch else ""
            return Fitness(
                False,
                f"{'Part of it' if partly else 'It'} is built for "
                f"{' '.join(architectures([bundle]))}, which does not run on {title}.{fix}",
            )
        loaded.append(min(suitable, key=lambda i: (i.kind != "machine code", ":" in i.arch)))

    toolkit = max(image.toolkit for bundle in bundles for image in bundle)
    least = 0 if card.integrated else cuda.least_driver(toolkit)
    if card.driver_version and int(card.driver_version.partition(".")[0]) < least:
        return Fitness(
            False,
            f"It is built with CUDA {toolkit}, which needs driver {least} or newer, and {title} "
            f"has {card.driver_version}. Update the driver, or build it with an older toolkit.",
        )
    reason = f"It has code for {title}."
    if any(image.kind in ("PTX", "SPIR-V") for image in loaded):
        reason += " The driver compiles it when it first runs."
    for feature in sorted({f for image in loaded for f in image.arch.split(":")[1:]}):
        reason += f" It needs the card to run with {feature}, which Triarch does not check."
    return Fitness(True, reason)
