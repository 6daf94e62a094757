"""The report that cmake/detail/report.cmake writes, as typed records.

The report is a JSON list of objects. Each has a `kind`, a `name`, and those of CMake's properties
or variables that are not empty, as raw text.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from triarch._cmake.project.expressions import is_true


class Values(dict[str, str]):
    """Properties or variables. As in CMake, one that is not set is empty."""

    def __missing__(self, name: str) -> str:
        return ""

    def is_on(self, name: str) -> bool:
        return is_true(self[name])

    def list(self, name: str) -> list[str]:
        return [element for element in self[name].split(";") if element]


@dataclass(eq=False)
class Folder:
    """A directory of the project, with its variables as they were at its end."""

    path: str  # in the build tree
    values: Values
    parent: Folder | None = None

    def upward(self) -> Iterator[Folder]:
        folder: Folder | None = self
        while folder:
            yield folder
            folder = folder.parent


@dataclass(eq=False)
class Target:
    name: str
    folder: Folder
    values: Values
    imported: bool = False
    calls: list[Call] = field(default_factory=list)

    @property
    def compiles(self) -> bool:
        return not self.imported and self.values["TYPE"] != "INTERFACE_LIBRARY"

    @property
    def is_object_library(self) -> bool:
        return self.values["TYPE"] == "OBJECT_LIBRARY"

    @property
    def is_linked(self) -> bool:
        """Returns whether a linker makes the target, so that its objects go into no other."""
        return self.values["TYPE"] not in ("STATIC_LIBRARY", "OBJECT_LIBRARY")

    @property
    def is_built_by_default(self) -> bool:
        places = (self.values, *(folder.values for folder in self.folder.upward()))
        return not any(values.is_on("EXCLUDE_FROM_ALL") for values in places)

    def keyword(self, name: str) -> list[Call]:
        """Returns the calls that gave the target this keyword."""
        return [call for call in self.calls if call.values[name]]


class Call(NamedTuple):
    """A call of one of Triarch's functions, with its keywords."""

    text: str  # such as triarch_add_library(k)
    values: Values


class Project:
    """The folders, targets and calls of a project, as its report describes them."""

    def __init__(self, report: Iterable[Mapping[str, str]]) -> None:
        by_kind: dict[str, list[tuple[str, Values]]] = {}
        self._files: dict[tuple[str, str], Values] = {}
        for record in filter(None, report):
            if record["kind"] == "source":  # it belongs to the folder of the last "sources" record
                self._files[by_kind["sources"][-1][0], record["name"]] = Values(record)
            by_kind.setdefault(record["kind"], []).append((record["name"], Values(record)))

        def each(kind: str) -> list[tuple[str, Values]]:
            return by_kind.get(kind, [])

        self.tree = Values(item for _, values in each("tree") for item in values.items())
        self.settings = [Call(*record) for record in each("settings")]
        self.folders: dict[str, Folder] = {}
        by_source: dict[str, Folder] = {}
        for path, values in each("folder"):
            parent = by_source.get(values["PARENT_DIRECTORY"])
            self.folders[path] = by_source[values["SOURCE_DIR"]] = Folder(path, values, parent)
        for path, values in each("variables"):
            self.folders[path].values.update(values)
        self.top = next(iter(self.folders.values()))

        self.targets = [Target(n, self.folders[v["BINARY_DIR"]], v) for n, v in each("target")]
        self._built = {target.name: target for target in self.targets}
        self._imported: dict[str, dict[Folder, Target]] = {}
        for name, values in each("imported"):
            folder = self.folders[values["BINARY_DIR"]]
            self._imported.setdefault(name, {})[folder] = Target(name, folder, values, True)
        self.imported = [each for found in self._imported.values() for each in found.values()]
        self._importers = {
            name: folder
            for folder in reversed(self.folders.values())
            for name in folder.values.list("IMPORTED_TARGETS")
        }
        self._aliases = {name: values["ALIASED_TARGET"] for name, values in each("alias")}
        for text, values in each("call"):
            self._built[values["TARGET"]].calls.append(Call(text, values))

    def find(self, name: str, folder: Folder) -> Target | None:
        """Returns the target that a name means in a folder, as each folder may import its own."""
        name = self._aliases.get(name, name)
        imported = self._imported.get(name, {})
        nearest = (imported[above] for above in folder.upward() if above in imported)
        return next(nearest, None) or self._built.get(name) or next(iter(imported.values()), None)

    def importer(self, name: str) -> Folder | None:
        """Returns the first folder that imports a target, whether or not it is in the report."""
        name = self._aliases.get(name, name)
        return self._importers.get(name)

    def mentions(self, name: str) -> bool:
        """Returns whether the text of any target's links has the name, as a quick first test."""
        kinds = ("LINK_LIBRARIES", "INTERFACE_LINK_LIBRARIES", "INTERFACE_LINK_LIBRARIES_DIRECT")
        owners = (*self.targets, *self.imported)
        return any(name in owner.values[kind] for owner in owners for kind in kinds)

    def file(self, folder: Folder, path: str) -> Values | None:
        """Returns the properties that a source has in a folder, if CMake reported it."""
        return self._files.get((folder.path, path))

    def configurations(self, folder: Folder) -> list[str]:
        """Returns a folder's build configurations. A subproject may set a build type of its own."""
        if self.tree.is_on("GENERATOR_IS_MULTI_CONFIG"):
            return self.top.values.list("CMAKE_CONFIGURATION_TYPES")
        return [folder.values["CMAKE_BUILD_TYPE"]]


def read_report(path: str) -> list[dict[str, str]]:
    """Returns a report's records. CMake escapes no control characters, and may write any bytes."""
    report: list[dict[str, str]] = json.loads(os.fsdecode(Path(path).read_bytes()), strict=False)
    return report
