"""Installs the conda plugin under a name of its own, so that base needs no other part of Triarch.

python -m triarch._conda.conda_triarch SITE_PACKAGES
"""

from __future__ import annotations

import sys
from pathlib import Path

from triarch import __version__
from triarch._system.vendoring import copy_as


def install(site_packages: Path) -> None:
    info = f"conda_triarch-{__version__}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: conda-triarch\nVersion: {__version__}\n"
    files = {
        **copy_as("conda_triarch", "triarch.conda_plugin"),
        f"{info}/METADATA": metadata.encode(),
        f"{info}/entry_points.txt": b"[conda]\nconda-triarch = conda_triarch.conda_plugin\n",
    }
    for name, content in files.items():
        (site_packages / name).parent.mkdir(parents=True, exist_ok=True)
        (site_packages / name).write_bytes(content)


if __name__ == "__main__":
    install(Path(sys.argv[1]))
