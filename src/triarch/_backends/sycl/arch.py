"""Intel's architectures, by ocloc's names. spir64 is compiled when it first runs."""

from __future__ import annotations

import re

from triarch._model.arch import Arch

PORTABLE = "spir64"
_NAMES = (
    "tgllp rkl adl-s adl-p adl-n dg1 acm-g10 acm-g11 acm-g12 pvc pvc-vg mtl-u mtl-h arl-h "
    "bmg-g21 bmg-g31 lnl-m ptl-h ptl-u"
)
KNOWN: tuple[str, ...] = (PORTABLE, *_NAMES.split())
MAIN: tuple[str, ...] = ("acm-g10", "pvc", "bmg-g21")
CARDS = {
    "acm-g10": "A770,A750,Arc A770,Arc A750,Flex 170",
    "acm-g11": "A380,Arc A380,Flex 140",
    "pvc": "Max 1100,Max 1550,Ponte Vecchio",
    "bmg-g21": "B570,B580,Arc B570,Arc B580,Arc Pro B60",
    "bmg-g31": "Arc Pro B70",
}


def read(word: str) -> Arch | None:
    """Takes ocloc's spelling and icpx's."""
    name = word.replace("_", "-")
    if name in KNOWN or re.fullmatch(r"[a-z]{3}-(g[0-9]{2}|[a-z]{1,2})", name):
        return Arch(name)
    match = re.fullmatch(r"intel-gpu-([a-z][a-z0-9]*(-[a-z0-9]+)*)", name)
    return Arch(match[1]) if match else None


def target(name: str) -> str:
    """The name for -fsycl-targets."""
    return name if name == PORTABLE else "intel_gpu_" + name.replace("-", "_")


def age(name: str) -> tuple[int, ...]:
    """Unknown names come last."""
    return (KNOWN.index(name) if name in KNOWN else len(KNOWN),)


def runs_on(name: str, card: str) -> bool:
    """Machine code runs on its own chip alone."""
    return name in (PORTABLE, card)
