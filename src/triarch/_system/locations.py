"""Where Triarch's parts are. The CMake package's detail/layout.json has the path to each."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator

from triarch import __path__ as package_folders
from triarch._model.errors import TriarchError

_LAYOUT = "detail/layout.json"


def _cmake_packages() -> Iterator[str]:
    """Yields the CMake package in or around the Python one. An editable install has two."""
    for place in ("cmake", "../../cmake", "../.."):
        folders = (os.path.abspath(os.path.join(root, place)) for root in package_folders)
        yield from (folder for folder in folders if os.path.exists(os.path.join(folder, _LAYOUT)))


def find(part: str, marker: str) -> str:
    """Returns the folder of a part, which is known by the file `marker`. Empty if there is none."""
    for package in _cmake_packages():
        with open(os.path.join(package, _LAYOUT), "rb") as file:
            places = [layout[part] for layout in json.load(file).values() if part in layout]
        for folder in (os.path.abspath(os.path.join(package, place)) for place in places):
            if os.path.exists(os.path.join(folder, marker)):
                return folder
    return ""


def _required(folder: str, what: str) -> str:
    if not folder:
        raise TriarchError(f"this installation has no {what}.", "Install it again.")
    return folder


def cmake_dir() -> str:
    """Returns the value for Triarch_DIR."""
    return _required(next(_cmake_packages(), ""), "CMake package")


def include_dir() -> str:
    """Returns the folder that holds triarch/device.hpp."""
    return _required(find("headers", "triarch/device.hpp"), "headers")


def presets_dir() -> str:
    """Returns the folder of the preset files."""
    return _required(find("presets", "base.json"), "presets")


def templates_dir() -> str:
    """Returns the folder of the projects that `triarch init --template` starts from."""
    return _required(find("templates", "cpp/CMakeLists.txt"), "templates")


def version() -> str:
    """Returns Triarch's version, which is kept in the conda recipe as a recipe can read no file."""
    folder = _required(find("recipe", "recipe.yaml"), "recipe.yaml")
    with open(os.path.join(folder, "recipe.yaml"), encoding="utf-8") as file:
        return next(line for line in file if line.startswith("  version: ")).split('"')[1]


def cache_dir() -> str:
    """Returns Triarch's folder in the user's cache, which may not exist yet."""
    root = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.join(root, "triarch")
