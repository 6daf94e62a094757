"""Starts a new project from one of the templates."""

from __future__ import annotations

import importlib.metadata
import json
import keyword
import os
import re
import sys
import sysconfig
from pathlib import Path
from urllib.parse import unquote, urlsplit

from triarch._model.errors import TriarchError
from triarch._system import locations
from triarch._system.files import cannot_write, write_atomically

KINDS = ("cpp", "python", "torch")
_PLACEHOLDER = "my_project"
# A project cannot take these names: the templates' imports and targets use them, or CMake or
# PyTorch reserves them.
_TAKEN = """
    triarch torch numpy cupy pytest nanobind test tests test_axpy src
    all clean help install package aten prim prims c10d quantized
""".split()
_REQUIREMENT = re.compile(r' *# Triarch is on no .*\n *"triarch @ file:///path/to/triarch",\n')
_UNKNOWN_LOCATION = """\
    # Triarch is on no package index. Install it first and build with --no-build-isolation, or add
    # it here by its location, as in "triarch @ file:///path/to/triarch".
"""


def _is_in_standard_library(name: str) -> bool:
    folder = Path(sysconfig.get_path("stdlib"))
    paths = [*folder.glob(name), *folder.glob(f"{name}.py"), *folder.glob(f"lib-dynload/{name}.*")]
    return name in sys.builtin_module_names or bool(paths)


def _name_of(folder: Path, kind: str) -> str:
    """Returns the folder's name in a form that CMake, C++ and Python all take."""
    name = re.sub(r"[-. _]+", "_", folder.name).strip("_").lower()
    fix = "Give the folder another name: a letter, and then letters, digits, - or _."
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise TriarchError(f"a project cannot be named after the folder '{folder.name}'.", fix)
    is_pythons = kind != "cpp" and (keyword.iskeyword(name) or _is_in_standard_library(name))
    if name in _TAKEN or is_pythons:
        raise TriarchError(f"a project cannot be named '{name}', as that name is taken.", fix)
    return name


def _location() -> str:
    """Returns the URL of the running Triarch's source, or "" if it is not known."""
    checkout = Path(locations.cmake_dir()).parent
    if (checkout / "pyproject.toml").exists() and (checkout / "src/triarch").is_dir():
        return checkout.as_uri()
    records = (
        d.read_text("direct_url.json") for d in importlib.metadata.distributions(name="triarch")
    )
    for origin in map(json.loads, filter(None, records)):
        url, repository = str(origin["url"]), origin.get("vcs_info")
        if repository:
            return f"{repository['vcs']}+{url}@{repository['commit_id']}"
        if urlsplit(url).scheme != "file" or os.path.exists(unquote(urlsplit(url).path)):
            return url
    return ""


def _files(kind: str, name: str) -> dict[str, str]:
    """Returns each file's text by its path in the project."""
    location = _location()

    def requirement(lines: re.Match[str]) -> str:
        named = lines[0].replace(
            '"triarch @ file:///path/to/triarch"', json.dumps(f"triarch @ {location}")
        )
        return named if location else _UNKNOWN_LOCATION

    files = {}
    for root in (Path(locations.templates_dir(), part) for part in ("common", kind)):
        for path in root.rglob("*"):
            if path.is_file() and path.suffix != ".pyc":
                text = path.read_text(encoding="utf-8").replace(_PLACEHOLDER, name)
                place = path.relative_to(root).as_posix().replace(_PLACEHOLDER, name)
                files[place] = _REQUIREMENT.sub(requirement, text)
    return files


def write(kind: str, folder: str) -> list[str]:
    """Writes a template and returns its files. The folder may hold only hidden files, like .git."""
    root = Path(os.path.abspath(folder))
    files = _files(kind, _name_of(root, kind))
    try:
        if root.exists() and (taken := sorted(n for n in os.listdir(root) if n[0] != ".")):
            raise TriarchError(
                f"a template needs an empty folder, and {root} holds {taken[0]}.",
                "Name a new folder. For a project that exists, leave --template out.",
            )
        for place in files:
            (root / place).parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(str(root), error) from None
    for place, text in files.items():
        write_atomically(str(root / place), text)
    return sorted(files)
