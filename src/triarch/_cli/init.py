"""`triarch init`."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from triarch._cli import common
from triarch._system import locations
from triarch._system.files import write_atomically
from triarch._system.preset_files import add_presets


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default=".", help="the project; by default, here")
    common.add_json(parser)


def _add_clangd_settings(folder: str) -> bool:
    """Returns whether the project has got the file. Its own is kept."""
    path = os.path.join(folder, ".clangd")
    if os.path.lexists(path):
        return False
    write_atomically(path, Path(locations.presets_dir(), "clangd.yaml").read_bytes())
    return True


def run(arguments: argparse.Namespace) -> int:
    change = add_presets(arguments.folder)
    has_new_settings = _add_clangd_settings(arguments.folder)
    if arguments.json:
        common.print_json(change._asdict())
        return 0
    if change.added:
        print(f"Added to {change.path}: {', '.join(change.added)}")
    if change.kept:
        print(f"Already there, and kept as they are: {', '.join(change.kept)}")
    if has_new_settings:
        print("Wrote .clangd, with which clangd reads the commands of every backend.")
    print("The project needs find_package(Triarch REQUIRED) and triarch_enable_gpu(). Then:")
    print('  export Triarch_DIR="$(triarch --cmake-dir)"')
    print("  cmake --workflow --preset auto")
    return 0
