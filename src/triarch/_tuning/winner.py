"""Writes the tuner's winner to CMakeUserPresets.json, and keeps the file's other contents."""

from __future__ import annotations

import os
from typing import Any

from triarch._model.errors import TriarchError
from triarch._planning.resolve import ALL_SETTINGS
from triarch._system import preset_files
from triarch._tuning.candidates import Candidate
from triarch._tuning.trees import Project

FORMAT = 1
FILE = "CMakeUserPresets.json"
_KINDS = ("configurePresets", "buildPresets", "testPresets")
_LEAST_VERSION = 3  # the first version that allows a preset without a generator
_TABLES = ("cacheVariables", "environment")
# This key under `vendor` records the tables as the tuner wrote them, to detect the user's edits.
_WRITTEN = "triarch-written"
_ALWAYS_OURS = ("TRIARCH_PROFILE", "Triarch_DIR")
_OURS_WITHOUT_A_RECORD = ("CMAKE_BUILD_TYPE", "TRIARCH_BACKEND")
_BUILD_VARIABLES = (*ALL_SETTINGS, "CXX", "CXXFLAGS", "CUDAFLAGS", "HIPFLAGS", "SYCLFLAGS")


def _is_ours(preset: dict[str, Any]) -> bool:
    return isinstance(preset.get("vendor"), dict) and "triarch" in preset["vendor"]


def read_for(project: Project, name: str) -> dict[str, Any]:
    """Returns the user's preset file. Raises unless `name` is free or an earlier winner's."""
    document = preset_files.to_add_to(str(project.source / FILE))
    named = [p for kind in _KINDS for p in document.get(kind, []) if p.get("name") == name]
    if not all(map(_is_ours, named)) or (
        not named and name in preset_files.names_in(str(project.source))
    ):
        raise TriarchError(f"the project has a preset named {name}.", "Give another with --name.")
    return document


def _users_entries(document: dict[str, Any], name: str) -> dict[str, dict[str, Any]]:
    """Returns the entries that the user has added or changed in an earlier winner's preset."""
    named = (preset for preset in document.get(_KINDS[0], []) if preset.get("name") == name)
    preset: dict[str, Any] = next(named, {})
    found: dict[str, dict[str, Any]] = {}
    for table in _TABLES:
        entries = preset.get(table) or {}
        written = preset.get("vendor", {}).get(_WRITTEN, {}).get(table)
        if written is None:
            written = {key: entries.get(key) for key in _OURS_WITHOUT_A_RECORD}
        found[table] = {
            key: value
            for key, value in entries.items()
            if key not in _ALWAYS_OURS and (key not in written or written[key] != value)
        }
    return found


def with_users_entries(project: Project, name: str) -> Project:
    """Returns the project with the user's entries from the preset `name`.

    They stay in the preset, so they must be timed too. This run's options override them.
    """
    macros = {"sourceDir": str(project.source), "fileDir": str(project.source), "presetName": name}
    macros.update(sourceParentDir=str(project.source.parent), sourceDirName=project.source.name)

    def text(value: object) -> str:
        value = value.get("value") if isinstance(value, dict) else value
        return preset_files.expand(value, macros) if isinstance(value, str) else str(value).upper()

    cache, environment = (
        {key: text(value) for key, value in table.items() if value is not None}
        for table in _users_entries(read_for(project, name), name).values()
    )
    return project._replace(defines={**cache, **project.defines}, environment=environment)


def _literal(table: dict[str, str]) -> dict[str, str]:
    return {name: value.replace("$", "${dollar}") for name, value in table.items()}


def write(project: Project, name: str, winner: Candidate, backend: str) -> None:
    """Writes the winner as the preset `name`. `project` must have only this run's options."""
    document = read_for(project, name)
    users = _users_entries(document, name)
    cache = {**project.cache_variables(winner.compile), "TRIARCH_BACKEND": backend}
    shell = {key: os.environ[key] for key in _BUILD_VARIABLES if key in os.environ}
    shell.pop("TRIARCH_PROFILE", None)
    tables = dict(zip(_TABLES, map(_literal, (cache, {**shell, **winner.variables}))))
    # The user's entries win, except those that this run was given or has measured.
    for table, chosen in zip(_TABLES, (project.defines, winner.variables)):
        users[table] = {key: value for key, value in users[table].items() if key not in chosen}
        tables[table] = {k: v for k, v in tables[table].items() if k not in users[table]}

    vendor = {"triarch": {"format": FORMAT, "run": winner.run, "arguments": winner.arguments}}
    configure: dict[str, Any] = {
        "description": f"From triarch tune: {winner.name}",
        **{table: {**tables[table], **users[table]} for table in _TABLES},
        "vendor": {**vendor, _WRITTEN: tables},
    }
    timed = with_users_entries(project, name).cache_variables(winner.compile)
    following = {
        "configurePreset": name,
        "configuration": timed["CMAKE_BUILD_TYPE"],
        "vendor": vendor,
    }
    for kind, ours in zip(_KINDS, (configure, following, following)):
        presets = document.setdefault(kind, [])
        earlier = [preset for preset in presets if preset.get("name") == name]
        if earlier:
            earlier[0].update(ours, vendor={**earlier[0]["vendor"], **ours["vendor"]})
        else:
            folder = {"binaryDir": "${sourceDir}/build/${presetName}"} if ours is configure else {}
            presets.append({"name": name, **folder, **ours})
    document["version"] = max(document["version"], _LEAST_VERSION)
    preset_files.write(str(project.source / FILE), document)
