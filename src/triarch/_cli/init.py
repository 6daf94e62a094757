"""`triarch init`."""

from __future__ import annotations

import argparse

from triarch._cli import common
from triarch._system.preset_files import add_presets


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default=".", help="the project; by default, here")
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    change = add_presets(arguments.folder)
    if arguments.json:
        common.print_json(change._asdict())
        return 0
    if change.added:
        print(f"Added to {change.path}: {', '.join(change.added)}")
    if change.kept:
        print(f"Already there, and kept as they are: {', '.join(change.kept)}")
    print("The project needs find_package(Triarch REQUIRED) and triarch_enable_gpu(). Then:")
    print('  export Triarch_DIR="$(triarch --cmake-dir)"')
    print("  cmake --workflow --preset auto")
    return 0
