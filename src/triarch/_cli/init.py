"""`triarch init`, which starts a project or adds Triarch's presets to one."""

from __future__ import annotations

import argparse
import os
import shlex
from pathlib import Path

from triarch._cli import common
from triarch._system import locations, templates
from triarch._system.files import write_atomically
from triarch._system.preset_files import add_presets


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default=".", help="the project; by default, here")
    parser.add_argument(
        "--template",
        type=str.lower,
        choices=templates.KINDS,
        help="fill an empty folder with a project that is named after it",
    )
    common.add_json(parser)


def _add_clangd_settings(folder: str) -> bool:
    """Writes .clangd unless the project has its own, and returns whether it wrote the file."""
    path = os.path.join(folder, ".clangd")
    if os.path.lexists(path):
        return False
    write_atomically(path, Path(locations.presets_dir(), "clangd.yaml").read_bytes())
    return True


def _start_project(arguments: argparse.Namespace) -> None:
    folder, files = arguments.folder, templates.write(arguments.template, arguments.folder)
    if arguments.template == "cpp":  # pip builds the other templates, and reads no presets
        files.append(os.path.basename(add_presets(folder).path))
    if _add_clangd_settings(folder):
        files.append(".clangd")
    if arguments.json:
        common.print_json({"path": os.path.abspath(folder), "files": sorted(files)})
        return
    print(f"Wrote {', '.join(sorted(files))}.\nTo build it and run its test:")
    readme = Path(folder, "README.md").read_text(encoding="utf-8")
    steps = readme.partition("```sh\n")[2].partition("```")[0].splitlines()
    for step in [*([f"cd {shlex.quote(folder)}"] if folder != "." else []), *steps]:
        print(f"  {step}")


def run(arguments: argparse.Namespace) -> int:
    if arguments.template:
        _start_project(arguments)
        return 0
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
