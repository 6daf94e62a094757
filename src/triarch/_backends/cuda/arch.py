"""NVIDIA's architectures: sm_90 and sm_90a for machine code, compute_90 for PTX alone."""

from __future__ import annotations

import re
from collections.abc import Sequence

from triarch._model.arch import Arch, is_newer

_NUMBERS = "35 37 50 52 53 60 61 62 70 72 75 80 86 87 88 89 90 100 101 103 110 120 121"
KNOWN: tuple[str, ...] = tuple(f"sm_{number}" for number in _NUMBERS.split())
MAIN: tuple[str, ...] = tuple(f"sm_{n}" for n in (60, 70, 75, 80, 86, 89, 90, 100, 103, 120))
CARDS = {
    "sm_60": "P100,Pascal",
    "sm_61": "P40,GTX 1080,Pascal",
    "sm_70": "V100,Titan V,Volta",
    "sm_72": "Xavier",
    "sm_75": "T4,RTX 2080,Turing",
    "sm_80": "A100,A800,A30,Ampere",
    "sm_86": "A40,A10,A10G,A6000,RTX A6000,RTX 3080,RTX 3090,Ampere",
    "sm_87": "Orin,Jetson Orin",
    "sm_89": "L4,L40,L40S,RTX 4070,RTX 4080,RTX 4090,Ada",
    "sm_90": "H100,H200,H800,H20,GH200,Hopper",
    "sm_100": "B200,GB200,Blackwell",
    "sm_103": "B300,GB300",
    "sm_110": "Thor,Jetson Thor",
    "sm_120": "RTX 5070,RTX 5080,RTX 5090,RTX PRO 6000,Blackwell",
    "sm_121": "GB10",
}

# The oldest driver that runs programs of each major version of the toolkit.
LEAST_DRIVER = {11: 450, 12: 525, 13: 580}

_SPELLING = r"(sm|compute|cc)?[_-]?([1-9][0-9]?)(\.?)([0-9])([af]?)(\+ptx|-real|-virtual)?"


def read(word: str) -> Arch | None:
    """Takes the spellings of nvcc, CMake and PyTorch."""
    match = re.fullmatch(_SPELLING, word)
    if not match:
        return None
    prefix, major, dot, minor, variant, code = match.groups()
    number = major + minor
    if f"sm_{number}" not in KNOWN and not is_newer(age(f"sm_{number}"), list(map(age, KNOWN))):
        return None
    if prefix == "compute" or code == "-virtual":
        return None if code == "-real" else Arch(f"compute_{number}{variant}", True)
    # To CMake, a bare number means machine code and PTX.
    ptx = code == "+ptx" if code else (None if prefix or dot else True)
    return Arch(f"sm_{number}{variant}", ptx)


def number(name: str) -> str:
    """90a for sm_90a."""
    return name.partition("_")[2]


def plain(name: str) -> str:
    """A name or a number without its variant: sm_90 for sm_90a."""
    return name.rstrip("af")


def age(name: str) -> tuple[int, ...]:
    """The compute capability."""
    return divmod(int(number(plain(name))), 10)


def runs_on(name: str, card: str) -> bool:
    """Machine code runs within its generation, and PTX on all later ones."""
    built, present = age(name), age(card)
    if name.endswith("a"):
        return built == present
    if name.startswith("compute") and not name.endswith("f"):
        return built <= present
    if name.startswith("sm") and card in ("sm_53", "sm_62", "sm_72", "sm_101"):
        return built == present  # these Tegra chips take only their own machine code
    return built[0] == present[0] and built <= present


def with_ptx(architectures: Sequence[Arch]) -> tuple[str, ...]:
    """The PTX to embed: what was asked for, or else the newest architecture's."""
    asked = [arch for arch in architectures if arch.ptx]
    chosen = asked or [arch for arch in architectures[-1:] if arch.ptx is None]
    return tuple(dict.fromkeys(f"compute_{number(arch.name)}" for arch in chosen))


def least_driver(toolkit: int) -> int:
    """The driver that a major version of the toolkit is known to need."""
    return max((driver for major, driver in LEAST_DRIVER.items() if major <= toolkit), default=0)
