#!/usr/bin/env python3
"""Writes each backend's cards.tsv from the PCI ID Project's pci.ids.

    tools/make_id_tables.py /usr/share/misc/pci.ids

NVIDIA's and AMD's names there start with the chip, which gives the architecture. Id ranges do not:
the generations interleave. Intel's ids are listed here, as its compute runtime groups them.
"""

from __future__ import annotations

import argparse
import re
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "src"
sys.path.insert(0, str(SOURCE))

from triarch._backends.hip import arch as hip  # noqa: E402
from triarch._system.files import write_atomically  # noqa: E402

# The first pattern that matches the start of the name wins. "?" is a chip whose architecture is
# not confirmed, so the driver is asked.
NVIDIA = {
    r"GM10[78]": "sm_50",
    r"GM20[046]": "sm_52",
    r"GP100": "sm_60",
    r"GP10[2-8]": "sm_61",
    r"GV100": "sm_70",
    r"TU1[01][0-9]": "sm_75",
    r"GA100": "sm_80",
    r"GA10[2-7]": "sm_86",
    r"AD10[2-7]": "sm_89",
    r"GH100": "sm_90",
    r"GB100": "sm_100",
    r"GB110": "sm_103",
    r"GB10B": "sm_110",
    r"GB20[2-7]": "sm_120",
    r"GB20B": "sm_121",
    r"GB1[0-9]{2}|GR1[0-9]{2}": "?",
}
AMD = {
    r"Vega 10": "gfx900",
    r"Raven Ridge|Picasso": "gfx902",
    r"Vega 12": "gfx904",
    r"Vega 20": "gfx906",
    r"Arcturus": "gfx908",
    r"Aldebaran": "gfx90a",
    r"Renoir|Cezanne|Lucienne|Barcelo": "gfx90c",
    r"Aqua Vanjaram.*MI35": "gfx950",
    r"Aqua Vanjaram.*MI3[02]": "gfx942",
    r"Navi 10": "gfx1010",
    r"Navi 12": "gfx1011",
    r"Navi 14": "gfx1012",
    r"Cyan Skillfish": "gfx1013",
    r"Navi 21": "gfx1030",
    r"Navi 22": "gfx1031",
    r"Navi 23": "gfx1032",
    r"VanGogh|Sephiroth": "gfx1033",
    r"Navi 24": "gfx1034",
    r"Rembrandt": "gfx1035",
    r"Raphael|Granite Ridge|Mendocino": "gfx1036",
    r"Navi 31": "gfx1100",
    r"Navi 32": "gfx1101",
    r"Navi 33": "gfx1102",
    r"Phoenix|HawkPoint": "gfx1103",
    r"Strix Halo": "gfx1151",
    r"Strix": "gfx1150",
    r"Krackan2": "gfx1153",
    r"Krackan": "gfx1152",
    r"Navi 44": "gfx1200",
    r"Navi 48": "gfx1201",
    r"Aqua Vanjaram|Navi [0-9]": "?",
}
INTEL_DISCRETE = {
    "pvc": "0bd5-0bdb 0b69 0b6e",
    "pvc-vg": "0bd4",
    "acm-g10": "56a0-56a2 5690-5692 56be 56bf 56af 56c0 56c2 4f80-4f84",
    "acm-g11": "56a5 56a6 5693-5695 56b0 56b1 56ba-56bd 56c1 4f87 4f88",
    "acm-g12": "56a3 56a4 5696 5697 56b2 56b3 4f85 4f86",
    "bmg-g21": "e202 e209 e20b-e20d e210-e212 e215 e216",
    "bmg-g31": "e220-e223",
    "dg1": "4905-4909",
}
INTEL_INTEGRATED = {
    "tgllp": "9a40 9a49 9a59 9a60 9a68 9a70 9a78",
    "rkl": "4c80 4c8a-4c8c 4c90 4c9a",
    "adl-s": "4680 4682 4688 468a 468b 4690 4692 4693 a780-a783 a788-a78b",
    "adl-p": "46a0 46a1 46a3 46a6 46a8 46aa 4626 4628 462a 46b0 46b1 46b3 46c0 46c1 46c3 "
    "a720 a721 a7a0 a7a1 a7a8-a7ad",
    "adl-n": "46d0-46d4",
    "mtl-u": "7d40 7d45 7d41 7d67",
    "mtl-h": "7d55 7dd5",
    "arl-h": "7d51 7dd1",
    "lnl-m": "6420 64a0 64b0",
    "ptl-h": "b080-b087 b08f b0a0 b0b0",
    "ptl-u": "b090",
}
NOT_A_GPU = r"Audio|USB|Switch|[Bb]ridge|Port\b|Controller|Coprocessor|PCIe host"

Row = tuple[str, str, bool, str]  # id, architecture, integrated, name


def names_of(vendor: str, database: str) -> dict[str, str]:
    """A vendor's device ids and their names."""
    section = re.search(rf"(?m)^{vendor}  .*\n((?:[\t#].*\n)*)", database)
    if not section:
        sys.exit(f"The file has no vendor {vendor}. Is it pci.ids?")
    return dict(re.findall(r"(?m)^\t([0-9a-f]{4})  (.*)$", section[1]))


def by_chip(names: dict[str, str], rules: dict[str, str], integrated: set[str]) -> list[Row]:
    """The rows for the names that a rule matches."""
    rows = []
    for device_id, name in names.items():
        arch = next((arch for pattern, arch in rules.items() if re.match(pattern, name)), None)
        if arch and not re.search(NOT_A_GPU, name):
            rows.append((device_id, arch, arch in integrated, name))
    return rows


def by_list(names: dict[str, str], lists: dict[str, str], *, integrated: bool) -> list[Row]:
    """The rows for listed ids and ranges of ids."""
    rows = []
    for arch, ids in lists.items():
        for first, _, last in (span.partition("-") for span in ids.split()):
            for number in range(int(first, 16), int(last or first, 16) + 1):
                device_id = f"{number:04x}"
                rows.append((device_id, arch, integrated, names.get(device_id, f"{arch} GPU")))
    return rows


def main() -> None:
    """Writes the three tables."""
    parser = argparse.ArgumentParser(description="Writes the id tables from pci.ids.")
    parser.add_argument("pci_ids", type=Path)
    parser.add_argument("--output", type=Path, default=SOURCE / "triarch/_backends")
    arguments = parser.parse_args()
    database = arguments.pci_ids.read_text(encoding="utf-8", errors="replace")
    version = re.search(r"Version: (\S+)", database)
    intel = names_of("8086", database)
    tables = {
        "cuda": by_chip(names_of("10de", database), NVIDIA, {"sm_110"}),
        "hip": by_chip(names_of("1002", database), AMD, set(hip.INTEGRATED)),
        "sycl": by_list(intel, INTEL_DISCRETE, integrated=False)
        + by_list(intel, INTEL_INTEGRATED, integrated=True),
    }
    for backend, rows in tables.items():
        lines = [
            f"# Made by tools/make_id_tables.py from pci.ids {version[1] if version else ''}.",
            "# The names are the PCI ID Project's (Martin Mares and Albert Pool), BSD-3-Clause.",
        ]
        for device_id, arch, integrated, name in sorted(rows):
            product = re.sub(r".*\[(?:AMD |Intel )?(.*)\].*", r"\1", name)
            lines.append(
                f"{device_id}\t{arch}\t{'integrated' if integrated else 'discrete'}\t{product}"
            )
        (arguments.output / backend).mkdir(exist_ok=True)
        write_atomically(str(arguments.output / backend / "cards.tsv"), "\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
