"""AMD's architectures: gfx942, with features as in gfx90a:xnack+."""

from __future__ import annotations

import re

from triarch._model.arch import Arch, is_newer

_NUMBERS = (
    "600 601 602 700 701 702 703 704 705 801 802 803 805 810 "
    "900 902 904 906 908 909 90a 90c 940 941 942 950 1010 1011 1012 1013 "
    "1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153 1200 1201"
)
KNOWN: tuple[str, ...] = tuple(f"gfx{number}" for number in _NUMBERS.split())
_MAIN = "906 908 90a 942 950 1030 1100 1101 1200 1201"
SPIRV = "amdgcnspirv"  # portable code, which the runtime compiles for the card that it finds
_CODE_NAMES = (
    "tahiti=600 pitcairn=601 verde=601 hainan=602 oland=602 kaveri=700 hawaii=701 kabini=703 "
    "mullins=703 bonaire=704 carrizo=801 iceland=802 tonga=802 fiji=803 polaris10=803 "
    "polaris11=803 tongapro=805 stoney=810"
)
_ALIASES = dict(pair.split("=") for pair in _CODE_NAMES.split())
IN_FLAGS = "(--offload-arch|--amdgpu-target|--cuda-gpu-arch)="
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
    """Returns the name for a version: gfx90a for 9, 0, 10."""
    return f"gfx{major}{minor:x}{stepping:x}"


def processor(name: str) -> str:
    """Returns the name without its features: gfx90a for gfx90a:xnack+."""
    return name.partition(":")[0]


def read(word: str) -> Arch | None:
    """Reads an architecture, and puts its features in the compiler's order."""
    if word == SPIRV:
        return Arch(word)
    chip, *features = word.split(":")
    if not all(re.fullmatch(r"(sramecc|xnack)[+-]", feature) for feature in features):
        return None
    if len({feature[:-1] for feature in features}) < len(features):
        return None
    plain = re.fullmatch(_PLAIN, chip)
    if plain and chip not in KNOWN and not is_newer(age(chip), list(map(age, KNOWN))):
        return None
    return Arch(":".join([chip, *sorted(features)])) if plain or _generic(chip) else None


def respell(word: str, setting: str) -> list[str]:
    """Translates clang's code names, and the names that Kokkos, Cray and icpx use.

    Examples are Kokkos's AMD_GFX942_APU and VEGA90A, and Cray's amd_gfx90a.
    """
    named = re.fullmatch(
        r"(?:kokkos_arch_)?(?:amd_(?:gpu_)?gfx|vega|navi)([0-9][0-9a-f]{2,3})(?:_apu)?", word
    )
    number = named[1] if named else _ALIASES.get(word)
    return [f"gfx{number}"] if number else []


def group(word: str) -> tuple[Arch, ...]:
    return tuple(Arch(f"gfx{number}") for number in _MAIN.split()) if word == "all" else ()


def in_flags(flags: str) -> list[str]:
    lists = re.findall(IN_FLAGS + r"[\"']?([^\s;\"']+)", flags)
    return [word for _, names in lists for word in names.split(",")]


def base(name: str) -> str:
    """Drops the features, as clang cannot build a processor both with and without a feature."""
    return processor(name)


def _generic(name: str) -> tuple[int, int] | None:
    match = re.fullmatch(_GENERIC, processor(name))
    return (int(match[1]), int(match[2] or 0)) if match else None


def age(name: str) -> tuple[int, ...]:
    """Returns the version as (major, minor, stepping)."""
    match = re.match(_PLAIN, name)
    return (int(match[1]), int(match[2]), int(match[3], 16)) if match else _generic(name) or (0,)


def runs_on(name: str, card: str) -> bool:
    """Applies AMD's rule: code runs on its own processor alone, unless it is generic or SPIR-V."""
    generic = _generic(name)
    if not generic:
        return processor(name) in (processor(card), SPIRV)
    if generic == (9, 0) and card in ("gfx908", "gfx90a"):
        return False
    minors = {(9, 4): (4, 5), (11, 0): (0, 5)}.get(generic, generic[1:])
    return any(age(card)[:2] == (generic[0], minor) for minor in minors)
