"""Writes the tuner's winner to CMakeUserPresets.json, and keeps all that is there."""

from __future__ import annotations

import json
from typing import Any

from triarch._model.errors import TriarchError
from triarch._system import preset_files
from triarch._system.files import write_atomically
from triarch._tuning.candidates import Candidate
from triarch._tuning.trees import Project

FORMAT = 1
FILE = "CMakeUserPresets.json"
_KINDS = ("configurePresets", "buildPresets", "testPresets")
_LEAST_VERSION = 3  # for a preset without a generator


def _is_ours(preset: dict[str, Any]) -> bool:
    return isinstance(preset.get("vendor"), dict) and "triarch" in preset["vendor"]


def read_for(project: Project, name: str) -> dict[str, Any]:
    """The user's file, if the name is free or belongs to an earlier winner."""
    path = project.source / FILE
    document: dict[str, Any] = preset_files.read(str(path)) if path.exists() else {"version": 6}
    named = [p for kind in _KINDS for p in document.get(kind, []) if p.get("name") == name]
    if not all(map(_is_ours, named)) or (
        not named and name in preset_files.names_in(str(project.source))
    ):
        raise TriarchError(f"the project has a preset named {name}.", "Give another with --name.")
    return document


def _literal(table: dict[str, str]) -> dict[str, str]:
    return {name: value.replace("$", "${dollar}") for name, value in table.items()}


def write(project: Project, name: str, winner: Candidate, backend: str) -> None:
    document = read_for(project, name)
    vendor = {"triarch": {"format": FORMAT, "run": winner.run, "arguments": winner.arguments}}
    cache = {**project.cache_variables(winner.compile), "TRIARCH_BACKEND": backend}
    following: dict[str, Any] = {
        "configurePreset": name,
        "configuration": cache["CMAKE_BUILD_TYPE"],
    }
    configure: dict[str, Any] = {
        "description": f"From triarch tune: {winner.name}",
        "binaryDir": "${sourceDir}/build/${presetName}",
        "cacheVariables": _literal(cache),
        "environment": _literal(winner.variables),
    }
    for kind, ours in zip(_KINDS, (configure, following, following)):
        presets = document.setdefault(kind, [])
        earlier = [preset for preset in presets if preset.get("name") == name]
        if earlier:
            earlier[0].update(ours, vendor={**earlier[0]["vendor"], **vendor})
        else:
            presets.append({"name": name, **ours, "vendor": vendor})
    document["version"] = max(document["version"], _LEAST_VERSION)
    text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
    write_atomically(str(project.source / FILE), text)
