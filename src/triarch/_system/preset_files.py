"""Adds Triarch's presets to another project's CMakePresets.json, and keeps all that is there."""

from __future__ import annotations

import json
import os
import re
from typing import Any, NamedTuple

from triarch._model.errors import TriarchError
from triarch._system import locations
from triarch._system.files import parse_json, read_bytes, write_atomically

_KINDS = ("configurePresets", "buildPresets", "testPresets", "workflowPresets")
_OURS = ("base.json", "any.json", "nvidia.json", "amd.json", "intel.json")
_BASE = "triarch-base"
_WORKFLOW_VERSION = 6
_FIX = "Mend it, and run this again. Nothing was changed."
_STRING_OR_COMMENT = re.compile(r'(?s)("[^"\\]*(?:\\.[^"\\]*)*"?)|//[^\n]*|/\*.*?(?:\*/|\Z)')


class Change(NamedTuple):
    """The presets that were added to a file, and those whose names the project already uses."""

    path: str
    added: list[str]
    kept: list[str]


def read(path: str, *, to_write: bool = False) -> dict[str, Any]:
    """Reads a preset file, and checks it as far as is needed to add to it.

    CMake 3 allows comments there. With `to_write` they are an error, as rewriting the file would
    lose them.
    """
    what = f"cannot read the preset file {path}."
    try:
        text = read_bytes(path, "preset file", _FIX).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise TriarchError(what, f"It is not UTF-8, as CMake needs: {error}.", _FIX) from None
    comment = next((found for found in _STRING_OR_COMMENT.finditer(text) if not found[1]), None)
    if comment and to_write:
        line = text.count("\n", 0, comment.start()) + 1
        raise TriarchError(
            f"cannot add to {path}: its comments, from line {line} on, would be lost.",
            'Take them out, or keep them under "vendor" or, from version 10, "$comment".',
            "Then run this again. Nothing was changed.",
        )
    plain = _STRING_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    document = parse_json(plain, what, _FIX)
    lists = (*_KINDS, "include")
    if (
        not isinstance(document, dict)
        or not isinstance(document.get("version"), int)
        or not all(isinstance(document.get(key, []), list) for key in lists)
        or not all(isinstance(preset, dict) for kind in _KINDS for preset in document.get(kind, []))
    ):
        raise TriarchError(f"{path} is not a CMake preset file.", _FIX)
    return document


def _as_bytes(path: str, document: dict[str, Any]) -> bytes:
    try:
        text = json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False)
        return f"{text}\n".encode()
    except ValueError as error:
        cause = f"One of its values cannot be written as JSON in UTF-8: {error}."
        raise TriarchError(f"cannot add to {path}.", cause, _FIX) from None


def to_add_to(path: str) -> dict[str, Any]:
    """Returns a preset file's content, or an empty document if the file does not exist.

    Raises an error if some of the content could not be written back.
    """
    document = read(path, to_write=True) if os.path.exists(path) else {"version": _WORKFLOW_VERSION}
    _as_bytes(path, document)
    return document


def write(path: str, document: dict[str, Any]) -> None:
    write_atomically(path, _as_bytes(path, document))


def expand(text: str, macros: dict[str, str]) -> str:
    """Expands `macros`, environment variables and CMake's constant macros in a preset's text."""
    known = {
        "dollar": "$",
        "pathListSep": os.pathsep,
        "hostSystemName": os.uname().sysname,
        **macros,
    }

    def value(macro: re.Match[str]) -> str:
        return os.environ.get(macro[2], "") if macro[1] else known.get(macro[2], macro[0])

    return re.sub(r"\$(p?env)?\{(\w+)\}", value, text)


def _names_in_use(path: str, project: str, seen: set[str]) -> set[str]:
    """Returns the preset names in a file and its includes, as CMake refuses a repeated name."""
    if os.path.realpath(path) in seen:
        return set()
    seen.add(os.path.realpath(path))
    document = read(path)
    names = {str(preset.get("name")) for kind in _KINDS for preset in document.get(kind, [])}
    folder = os.path.dirname(path)
    for included in map(str, document.get("include", [])):
        expanded = expand(included, {"sourceDir": project, "fileDir": folder})
        names |= _names_in_use(os.path.join(folder, expanded), project, seen)
    return names


def names_in(project: str) -> set[str]:
    """Returns the names of all the project's and the user's presets."""
    seen: set[str] = set()
    files = (os.path.join(project, name) for name in ("CMakePresets.json", "CMakeUserPresets.json"))
    return {
        name
        for file in filter(os.path.exists, files)
        for name in _names_in_use(file, project, seen)
    }


def add_presets(folder: str) -> Change:
    """Adds Triarch's presets, skipping any name that the project uses for any kind of preset."""
    project = os.path.abspath(folder)
    if not os.path.isfile(os.path.join(project, "CMakeLists.txt")):
        raise TriarchError(
            f"{project} has no CMakeLists.txt.", "Run this in a CMake project, or name its folder."
        )
    path = os.path.join(project, "CMakePresets.json")
    in_use = names_in(project)

    ours = [read(os.path.join(locations.presets_dir(), name)) for name in _OURS]
    names = [preset["name"] for file in ours for preset in file["configurePresets"]]
    names.remove(_BASE)
    added = [name for name in names if name not in in_use]
    if added:
        document = to_add_to(path)
        document["version"] = max(document["version"], _WORKFLOW_VERSION)
        for kind in _KINDS:
            presets = [preset for file in ours for preset in file.get(kind, [])]
            document.setdefault(kind, []).extend(p for p in presets if p["name"] not in in_use)
        write(path, document)
    return Change(path, added, [name for name in names if name in in_use])
