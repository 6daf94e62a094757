"""NVIDIA's architectures: sm_90 and sm_90a for machine code, compute_90 for PTX alone."""

from __future__ import annotations

import re
from collections.abc import Sequence

from triarch._model.arch import Arch, is_newer

_NUMBERS = "20 21 30 32 35 37 50 52 53 60 61 62 70 72 75 80 86 87 88 89 90 100 101 103 110 120 121"
KNOWN: tuple[str, ...] = tuple(f"sm_{number}" for number in _NUMBERS.split())
_GROUPS = {
    "all": "6.0 7.0 7.5 8.0 8.6 8.9 9.0 10.0 10.3 12.0",
    # These two are nvcc's and CMake's `all` and `all-major`. The latter also has the oldest
    # architecture that nvcc builds.
    "all-sm": " ".join(KNOWN),
    "all-major-sm": "3.5 5.0 6.0 7.0 7.5 8.0 9.0 10.0 11.0 12.0",
    # The remaining groups are PyTorch's.
    "common": "3.5 5.0 8.0 8.6 8.9 9.0 9.0a 10.0 10.0a 11.0 11.0a 12.0 12.0a 12.1 12.1a",
    "blackwell+tegra": "10.1 11.0",
    "later-blackwell": "10.3 12.1+ptx",
}
# These are PyTorch's family names. PyTorch adds PTX for the last architecture of each family,
# unless the name has a plus.
_FAMILIES = {
    "kepler": "3.5",
    "kepler+tegra": "3.2",
    "kepler+tesla": "3.7",
    "maxwell": "5.0 5.2",
    "maxwell+tegra": "5.3",
    "pascal": "6.0 6.1",
    "volta": "7.0",
    "volta+tegra": "7.2",
    "turing": "7.5",
    "ampere": "8.0 8.6",
    "ampere+tegra": "8.7",
    "ada": "8.9",
    "hopper": "9.0",
    "blackwell": "10.0 12.0",
    "rubin": "10.7",
}
IN_FLAGS = "(^|[ ;:])(-arch|--gpu-architecture|-gencode|--generate-code)[= ;]"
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

# CUDA 13 gave the architecture of Thor a new number.
RENAMED = {"sm_101": "sm_110"}

# This maps each major version of the toolkit to the oldest driver that runs its programs.
LEAST_DRIVER = {11: 450, 12: 525, 13: 580}

# FIRST_TOOLKIT has the first CUDA version that builds each of these architectures. _BLACKWELL is
# that version for the others from sm_100 on.
FIRST_TOOLKIT = {"sm_88": (13, 0), "sm_110": (13, 0), "sm_103": (12, 9), "sm_121": (12, 9)}
_BLACKWELL = (12, 8)

_SPELLING = r"(sm|compute|cc)?[_-]?([1-9][0-9]?)(\.?)([0-9])([af]?)(\+ptx|-real|-virtual)?"


def read(word: str) -> Arch | None:
    """Reads an architecture in the spelling of nvcc, CMake or PyTorch."""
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


def respell(word: str, setting: str) -> list[str]:
    """Translates PyTorch's families and 5.2(5.0), Kokkos's Hopper90, Cray's and icpx's names.

    Cray writes nvidia90, and icpx writes nvidia_gpu_sm_90.
    """
    family, from_pytorch = word.removesuffix("+ptx"), "TORCH" in setting
    if family in _FAMILIES:
        *older, last = _FAMILIES[family].split()
        if family != word:
            return [*(n + ("+ptx" if float(n) > 7 else "") for n in older), f"{last}+ptx"]
        if from_pytorch and family == "blackwell":
            return [*older, last, "later-blackwell"]
        return [*older, last + ("+ptx" if from_pytorch and "+" not in family else "")]
    if word in ("all", "all-major") and "CUDA" in setting:
        return [f"{word}-sm"]
    prefixes = "|".join(["nvidia", "nvidia_gpu_sm_", *(n for n in _FAMILIES if "+" not in n)])
    named = re.fullmatch(rf"(?:kokkos_arch_)?(?:{prefixes})([0-9]{{2,3}}[af]?)", word)
    built_from = re.fullmatch(r"([0-9.]+[af]?)\([0-9.]+\)(\+ptx)?", word)
    return [f"sm_{named[1]}"] if named else [built_from.expand(r"\1\2")] if built_from else []


def group(word: str) -> tuple[Arch, ...]:
    return tuple(filter(None, map(read, _GROUPS.get(word, "").split())))


def in_flags(flags: str) -> list[str]:
    """Returns the architectures that nvcc's flags ask for.

    -arch alone gives machine code and PTX. Beside -code, it only names the PTX to compile from.
    """

    def values(*options: str) -> list[str]:
        return re.findall(rf"(?:^|[\s;])(?:{'|'.join(options)})[=\s;]+([^\s;]+)", flags)

    codes = values("-code", "--gpu-code")
    alone = [] if codes else [w.strip("\"'") for w in values("-arch", "--gpu-architecture")[-1:]]
    codes += [value.partition("code=")[2] for value in values("-gencode", "--generate-code")]
    words = re.findall(r"(?:sm|compute)_[0-9]+[af]?", " ".join(codes))
    for name in alone:
        if name.startswith("sm_"):
            words += [name, f"compute_{number(name)}", f"compute_{number(plain(name))}"]
        elif not name.startswith("lto_"):
            words.append(name)
    return words


def base(name: str) -> str:
    """Drops the suffix f, as sm_100f is machine code for sm_100 too."""
    return name.removesuffix("f")


def number(name: str) -> str:
    """Returns the name without its prefix: 90a for sm_90a."""
    return name.partition("_")[2]


def plain(name: str) -> str:
    """Returns a name or a number without its variant: sm_90 for sm_90a."""
    return name.rstrip("af")


def age(name: str) -> tuple[int, ...]:
    """Returns the compute capability as (major, minor)."""
    return divmod(int(number(plain(name))), 10)


def runs_on(name: str, card: str) -> bool:
    """Applies NVIDIA's rule: machine code runs within its generation, and PTX on later ones too."""
    built, present = age(name), age(card)
    if name.endswith("a"):
        return built == present
    if name.startswith("compute") and not name.endswith("f"):
        return built <= present
    if name.startswith("sm") and card in ("sm_53", "sm_62", "sm_72", "sm_101"):
        return built == present  # these Tegra chips take only their own machine code
    return built[0] == present[0] and built <= present


def is_built_by(toolkit: tuple[int, ...], name: str) -> bool:
    """Returns whether the nvcc of this version, from CUDA 11.8 on, builds the architecture."""
    built, chip = age(name), f"sm_{number(plain(name))}"
    if toolkit >= (13,):
        return built >= (7, 5) and chip != "sm_101"
    first = FIRST_TOOLKIT.get(chip, _BLACKWELL if built >= (10,) else (0,))
    return built >= ((5, 0) if toolkit >= (12,) else (3, 5)) and toolkit >= first


def with_ptx(architectures: Sequence[Arch]) -> tuple[str, ...]:
    """Returns the PTX to embed: what was asked for, or else the newest architecture's."""
    asked = [arch for arch in architectures if arch.ptx]
    chosen = asked or [arch for arch in architectures[-1:] if arch.ptx is None]
    return tuple(dict.fromkeys(f"compute_{number(arch.name)}" for arch in chosen))


def least_driver(toolkit: int) -> int:
    """Returns the oldest driver that a major version of the toolkit is known to run with."""
    return max((driver for major, driver in LEAST_DRIVER.items() if major <= toolkit), default=0)
