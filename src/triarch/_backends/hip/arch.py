"""AMD's architectures: gfx942, with features as in gfx90a:xnack+."""

from __future__ import annotations

import re

from triarch._model.arch import Arch, is_newer

_NUMBERS = (
    "801 802 803 900 902 904 906 908 909 90a 90c 940 941 942 950 1010 1011 1012 1013 "
    "1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153 1200 1201"
)
KNOWN: tuple[str, ...] = tuple(f"gfx{number}" for number in _NUMBERS.split())
MAIN: tuple[str, ...] = tuple(
    f"gfx{n}" for n in ("906", "908", "90a", "942", "950", "1030", "1100", "1101", "1200", "1201")
)
INTEGRATED = frozenset(
    f"gfx{n}" for n in "801 902 909 90c 1013 1033 1035 1036 1103 1150 1151 1152 1153".split()
)
CARDS = {
    "gfx900": "MI25",
    "gfx906": "MI50,MI60,Radeon VII",
    "gfx908": "MI100",
    "gfx90a": "MI200,MI210,MI250,MI250X",
    "gfx942": "MI300,MI300A,MI300X,MI308X,MI325X",
    "gfx950": "MI350,MI350X,MI355X",
    "gfx1030": "RX 6800,RX 6800 XT,RX 6900 XT,W6800",
    "gfx1100": "RX 7900,RX 7900 XT,RX 7900 XTX,RX 7900 GRE,W7900",
    "gfx1101": "RX 7800 XT",
    "gfx1102": "RX 7600",
    "gfx1151": "Strix Halo",
    "gfx1200": "RX 9060 XT",
    "gfx1201": "RX 9070,RX 9070 XT,R9700",
}

_PLAIN = r"gfx([1-9][0-9]?)([0-9])([0-9a-f])(-strict)?"
_GENERIC = r"gfx([1-9][0-9]?)(?:-([0-9]))?-generic"


def name_of(major: int, minor: int, stepping: int) -> str:
    """gfx90a for 9, 0, 10."""
    return f"gfx{major}{minor:x}{stepping:x}"


def processor(name: str) -> str:
    """The name without its features."""
    return name.partition(":")[0]


def read(word: str) -> Arch | None:
    """Features are put in the compiler's order."""
    base, *features = word.split(":")
    if not all(re.fullmatch(r"(sramecc|xnack)[+-]", feature) for feature in features):
        return None
    if len({feature[:-1] for feature in features}) < len(features):
        return None
    plain = re.fullmatch(_PLAIN, base)
    if plain and base not in KNOWN and not is_newer(age(base), list(map(age, KNOWN))):
        return None
    return Arch(":".join([base, *sorted(features)])) if plain or _generic(base) else None


def _generic(name: str) -> tuple[int, int] | None:
    match = re.fullmatch(_GENERIC, processor(name))
    return (int(match[1]), int(match[2] or 0)) if match else None


def age(name: str) -> tuple[int, ...]:
    """Major, minor and stepping."""
    match = re.match(_PLAIN, name)
    return (int(match[1]), int(match[2]), int(match[3], 16)) if match else _generic(name) or (0,)


def runs_on(name: str, card: str) -> bool:
    """Code runs on its own processor alone, unless it is for a generic one."""
    generic = _generic(name)
    if not generic:
        return processor(name) == processor(card)
    if generic == (9, 0) and card in ("gfx908", "gfx90a"):
        return False
    minors = {(9, 4): (4, 5), (11, 0): (0, 5)}.get(generic, generic[1:])
    return any(age(card)[:2] == (generic[0], minor) for minor in minors)
