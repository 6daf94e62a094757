"""Intel's architectures, by ocloc's names. spir64 is compiled when it first runs."""

from __future__ import annotations

import os
import re

from triarch._model.arch import Arch

PORTABLE = "spir64"
CARDS_FILE = os.path.join(os.path.dirname(__file__), "cards.tsv")
# Each row is a chip, oldest first, with its IP versions as `ocloc ids` prints them and its other
# names.
_TABLE = """
    bdw 8.0.0; skl 9.0.9 gen9; kbl 9.1.9; cfl 9.2.9; apl 9.3.0 bxt; glk 9.4.0; whl 9.5.0; aml 9.6.0;
    cml 9.7.0; icllp 11.0.0 icl gen11; ehl 11.2.0 jsl;
    tgllp 12.0.0 tgl; rkl 12.1.0; adl-s 12.2.0 rpl-s; adl-p 12.3.0 rpl-p; adl-n 12.4.0; dg1 12.10.0;
    acm-g10 12.55.8 dg2 dg2-g10 dg2-g10-c0 ats-m150; acm-g11 12.56.5 dg2-g11 dg2-g11-b1 ats-m75;
    acm-g12 12.57.0 dg2-g12 dg2-g12-a0; pvc 12.60.7 pvc-xt-c0; pvc-vg 12.61.7 pvc-xt-c0-vg;
    mtl-u 12.70.4 mtl mtl-m mtl-s mtl-u-b0 arl-s arl-u; mtl-h 12.71.4 mtl-p mtl-h-b0;
    arl-h 12.74.4 arl arl-h-b0;
    bmg-g21 20.1.4 20.1.0 20.1.1 bmg bmg-g21-a0 bmg-g21-a1 bmg-g21-b0; bmg-g31 20.2.0 bmg-g31-a0;
    lnl-m 20.4.4 lnl lnl-b0; ptl-h 30.0.4 ptl ptl-h-b0; ptl-u 30.1.1 30.1.0 ptl-u-a0;
    wcl 30.3.1 30.3.0 wcl-a0 wcl-a1; nvl-s 30.4.4 nvl-hx nvl-ul nvl-s-b0;
    nvl-u 30.5.4 nvl-h nvl-u-b0; nvl-p 35.10.4 nvl-p-b0; cri 35.11.0 cri-a0
"""
_ROWS = [row.split() for row in _TABLE.split(";")]
_CHIPS = {word: row[0] for row in _ROWS for word in row}
# The key is an IP version's first two numbers, architecture and release, which identify a chip.
BY_RELEASE = {row[1].rpartition(".")[0]: row[0] for row in _ROWS}
KNOWN: tuple[str, ...] = (PORTABLE, *(row[0] for row in _ROWS))
_MAIN = ("acm-g10", "pvc", "bmg-g21")
# This maps each of ocloc's families to a range of chips, in ocloc's syntax.
_FAMILIES = {
    **dict.fromkeys(("gen12lp", "xe-lp"), "tgllp:dg1"),
    "xe": "tgllp:arl-h",
    "xe-hpg": "acm-g10:acm-g12",
    "xe-hpc": "pvc:pvc",
    "xe-hpc-vg": "pvc-vg:pvc-vg",
    "xe-lpg": "mtl-u:mtl-h",
    "xe-lpgplus": "arl-h:arl-h",
    "xe2": "bmg-g21:lnl-m",
    "xe2-hpg": "bmg-g21:bmg-g31",
    "xe2-lpg": "lnl-m:lnl-m",
    **dict.fromkeys(("xe3", "xe3-lpg"), "ptl-h:nvl-u"),
    "xe3p": "nvl-p:cri",
    "xe3p-lpg": "nvl-p:nvl-p",
    "xe3p-xpc": "cri:cri",
}
WITHOUT_DOUBLE = KNOWN[KNOWN.index("icllp") : KNOWN.index("pvc")]
IN_FLAGS = "-fsycl-targets="
CARDS = {
    "acm-g10": "A770,A750,Arc A770,Arc A750,Flex 170",
    "acm-g11": "A380,Arc A380,Flex 140",
    "pvc": "Max 1100,Max 1550,Ponte Vecchio",
    "bmg-g21": "B570,B580,Arc B570,Arc B580,Arc Pro B60",
    "bmg-g31": "Arc Pro B70",
}


def read(word: str) -> Arch | None:
    """Reads ocloc's spelling or icpx's. A stepping that was never sold keeps its own name."""
    name = word.replace("_", "-")
    prefixed, name = name.startswith("intel-gpu-"), name.removeprefix("intel-gpu-")
    if re.fullmatch(r"[0-9]{1,2}([.-][0-9]{1,2}){2}", name):
        return Arch(_CHIPS.get(name.replace("-", "."), name.replace(".", "-")))
    if name == PORTABLE or name in _CHIPS:
        return Arch(_CHIPS.get(name, name))
    stepping = name.partition("-")[0] in {chip.partition("-")[0] for chip in _CHIPS}
    form = r"[a-z][a-z0-9]*(-[a-z0-9]+)*" if prefixed else r"[a-z]{3}-(g[0-9]{2}|[a-z]{1,2})"
    if re.fullmatch(form, name) or (
        stepping and re.fullmatch(r"\w+(-\w+)*-([ab][01]p?|sdv)", name)
    ):
        return Arch(name)
    return None


def respell(word: str, setting: str) -> list[str]:
    """Translates Kokkos's INTEL_PVC, icpx's triple, and ocloc's PCI ids and packed IP versions."""
    if kokkos := re.fullmatch(r"(?:kokkos_arch_)?intel_(?!gpu_)(\w+)", word):
        return [{"gen": PORTABLE, "xehp": "12.50.4"}.get(kokkos[1], kokkos[1])]
    if re.fullmatch(r"0x[0-9a-f]{3,4}", word):
        with open(CARDS_FILE, encoding="utf-8") as table:
            return re.findall(rf"(?m)^{int(word, 16):04x}\t([\w-]+)", table.read())
    if re.fullmatch(r"[0-9]{8,9}", word):
        return [f"{int(word) >> 22}.{int(word) >> 14 & 0xFF}.{int(word) & 0x3F}"]
    return [PORTABLE] if word == f"{PORTABLE}-unknown-unknown" else []


def group(word: str) -> tuple[Arch, ...]:
    """Expands `all`, or one of ocloc's families or ranges, such as xe-hpg or dg1:pvc."""
    if word == "all":
        return tuple(map(Arch, _MAIN))
    word = word.replace("_", "-")
    first, colon, last = _FAMILIES.get(word, word).partition(":")
    first = _CHIPS.get(_FAMILIES.get(first, first or KNOWN[1]).partition(":")[0], "")
    last = _CHIPS.get(_FAMILIES.get(last, last or KNOWN[-1]).rpartition(":")[2], "")
    if not (colon and first and last) or word == ":":
        return ()
    ends = sorted(map(KNOWN.index, (first, last)))
    return tuple(map(Arch, KNOWN[ends[0] : ends[1] + 1]))


def in_flags(flags: str) -> list[str]:
    """Returns the targets in icpx's flags. spir64_gen stands for the devices passed to ocloc."""
    targets = re.findall(IN_FLAGS + r"[\"']?([^\s;\"']+)", flags)[-1:]
    devices = re.findall(r"-device[\s;]+([^\s;\"']+)", flags)
    words = [word for names in targets for word in names.split(",")]
    return [w for word in words for w in (word.startswith("spir64_gen") and devices) or [word]]


def base(name: str) -> str:
    return name


def target(name: str) -> str:
    """Returns the architecture's name for -fsycl-targets."""
    return name if name == PORTABLE else "intel_gpu_" + name.replace("-", "_")


def age(name: str) -> tuple[int, ...]:
    """Returns the position in KNOWN. Unknown names come last."""
    return (KNOWN.index(name) if name in KNOWN else len(KNOWN),)


def runs_on(name: str, card: str) -> bool:
    """Applies Intel's rule: machine code runs on its own chip alone, and spir64 on any."""
    return name in (PORTABLE, card)
