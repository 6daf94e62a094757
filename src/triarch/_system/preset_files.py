"""Adds Triarch's presets to another project's CMakePresets.json, and keeps all that is there."""

from __future__ import annotations

import json
import os
from typing import Any, NamedTuple

from triarch._model.errors import TriarchError
from triarch._system import locations
from triarch._system.files import read_json, write_atomically

_KINDS = ("configurePresets", "buildPresets", "testPresets", "workflowPresets")
_OURS = ("base.json", "any.json", "nvidia.json", "amd.json", "intel.json")
_BASE = "triarch-base"
_WORKFLOW_VERSION = 6
_FIX = "Mend it, and run this again. Nothing was changed."


class Change(NamedTuple):
    """The presets that were added to a file, and those whose names the project already uses."""

    path: str
    added: list[str]
    kept: list[str]


def read(path: str) -> dict[str, Any]:
    """A preset file, checked as far as is needed to add to it."""
    document = read_json(path, "preset file", _FIX)
    lists = (*_KINDS, "include")
    if (
        not isinstance(document, dict)
        or not isinstance(document.get("version"), int)
        or not all(isinstance(document.get(key, []), list) for key in lists)
        or not all(isinstance(preset, dict) for kind in _KINDS for preset in document.get(kind, []))
    ):
        raise TriarchError(f"{path} is not a CMake preset file.", _FIX)
    return document


def _names_in_use(path: str, project: str, seen: set[str]) -> set[str]:
    """Names in a file and those that it includes: CMake refuses a second preset of a name."""
    if os.path.realpath(path) in seen:
        return set()
    seen.add(os.path.realpath(path))
    document = read(path)
    names = {str(preset.get("name")) for kind in _KINDS for preset in document.get(kind, [])}
    folder = os.path.dirname(path)
    for included in map(str, document.get("include", [])):
        expanded = included.replace("${sourceDir}", project).replace("${fileDir}", folder)
        expanded = expanded.replace("${hostSystemName}", os.uname().sysname)
        expanded = os.path.expandvars(expanded.replace("$penv{", "${"))
        names |= _names_in_use(os.path.join(folder, expanded), project, seen)
    return names


def names_in(project: str) -> set[str]:
    """The names of all the project's and the user's presets."""
    seen: set[str] = set()
    files = (os.path.join(project, name) for name in ("CMakePresets.json", "CMakeUserPresets.json"))
    return {
        name
        for file in filter(os.path.exists, files)
        for name in _names_in_use(file, project, seen)
    }


def add_presets(folder: str) -> Change:
    """A name that the project uses for any kind of preset is left to it, in every kind."""
    project = os.path.abspath(folder)
    if not os.path.isfile(os.path.join(project, "CMakeLists.txt")):
        raise TriarchError(
            f"{project} has no CMakeLists.txt.", "Run this in a CMake project, or name its folder."
        )
    path = os.path.join(project, "CMakePresets.json")
    document: dict[str, Any] = {"version": _WORKFLOW_VERSION}
    if os.path.exists(path):
        document = read(path)
    in_use = names_in(project)

    ours = [read(os.path.join(locations.presets_dir(), name)) for name in _OURS]
    names = [preset["name"] for file in ours for preset in file["configurePresets"]]
    names.remove(_BASE)
    added = [name for name in names if name not in in_use]
    if added:
        document["version"] = max(document["version"], _WORKFLOW_VERSION)
        for kind in _KINDS:
            presets = [preset for file in ours for preset in file.get(kind, [])]
            document.setdefault(kind, []).extend(p for p in presets if p["name"] not in in_use)
        write_atomically(path, json.dumps(document, indent=2, ensure_ascii=False) + "\n")
    return Change(path, added, [name for name in names if name in in_use])
