"""The files that a target compiles, and the objects that it holds."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from triarch._cmake.decisions.tree import Tree
from triarch._cmake.project import expressions
from triarch._cmake.project.records import Call, Target, Values
from triarch._model.errors import TriarchError

_SUFFIXES = {
    "CXX": r"C|(?i:cpp|cp|cc|cxx|c\+\+)",
    "CUDA": r"(?i:cu)",
    "HIP": r"(?i:hip)",
    "C": r"c",
    "Fortran": r"(?i:f(or|pp|tn|[0-9]*)|cuf)",
    "ASM": r"s|S|asm",
}
_BY_SUFFIX = re.compile("|".join(f"(?P<{name}>{each})" for name, each in _SUFFIXES.items()))
DEVICE_LANGUAGES = ("CXX", "CUDA", "HIP")
_HEADER = re.compile(r".*\.(h|hh|hpp|hxx|cuh|inl)", re.DOTALL)


class File(NamedTuple):
    path: str
    values: Values  # its properties in the target's folder

    @property
    def written_in(self) -> str:
        """Returns the language that the suffix stands for, or "" if the file is not a source."""
        return language_by_suffix(self.path)

    @property
    def language(self) -> str:
        """Returns the language in which CMake would compile the file, or "" if it would not."""
        return self.values["LANGUAGE"]


def language_by_suffix(path: str) -> str:
    found = _BY_SUFFIX.fullmatch(os.path.splitext(path)[1][1:])
    return (found and found.lastgroup) or ""


def _items(tree: Tree, target: Target, text: str) -> Iterator[tuple[str, expressions.Item]]:
    for configuration in tree.project.configurations(target.folder) if "CONFIG" in text else [""]:
        for item in expressions.items(text, expressions.Context(configuration)):
            yield configuration, item


def _locate(tree: Tree, target: Target, name: str) -> File:
    """Finds a source. As in CMake, a relative one that is not in the source folder is generated."""
    folders = (target.values["SOURCE_DIR"], target.folder.path)
    paths = [os.path.normpath(os.path.join(folder, name)) for folder in folders]
    for path in paths:
        if (values := tree.project.file(target.folder, path)) is not None:
            return File(path, values)
    # The report lacks this file, because a generator expression makes its name.
    language = language_by_suffix(name)
    enabled = language in tree.project.tree.list("ENABLED_LANGUAGES")
    return File(paths[not os.path.exists(paths[0])], Values(LANGUAGE=language * enabled))


def _files(tree: Tree, target: Target, text: str) -> list[File]:
    names = (i.text for _, i in _items(tree, target, text) if "TARGET_OBJECTS" not in i.wrappers)
    files = (_locate(tree, target, name) for name in names if not expressions.is_unknown(name))
    skipped = ("HEADER_FILE_ONLY", "EXTERNAL_OBJECT")
    return [file for file in files if not any(map(file.values.is_on, skipped))]


def _lists(tree: Tree, target: Target) -> list[str]:
    """Returns the target's own list of sources, and those that its libraries hand it."""
    libraries = filter(None, (link.target for link in tree.links.used(target)))
    lists = (target.values["SOURCES"], *(each.values["INTERFACE_SOURCES"] for each in libraries))
    return [text for text in lists if text]


def of(tree: Tree, target: Target) -> list[File]:
    files = (file for text in _lists(tree, target) for file in _files(tree, target, text))
    return list({file.path: file for file in files}.values())


def given_in(tree: Tree, target: Target, call: Call) -> list[File]:
    """Returns the device sources that a call names, as files of `target`."""
    text = call.values["SOURCES"]
    for configuration, item in _items(tree, target, text):
        language = language_by_suffix(item.text)
        if expressions.is_unknown(item.text):
            is_lost = language in ("", *DEVICE_LANGUAGES) and not _HEADER.fullmatch(item.text)
        else:
            is_whole = item.text in text.replace("$<CONFIG>", configuration)
            is_lost = language in DEVICE_LANGUAGES and not is_whole
        if is_lost and "TARGET_OBJECTS" not in item.wrappers:
            raise TriarchError(
                f"{call.text}: the language of {expressions.unsealed(item.text)} cannot be set, "
                "as a generator expression makes its name.",
                "Write each name whole within the expression, or choose the file with if().",
            )
    return [file for file in _files(tree, target, text) if file.written_in in DEVICE_LANGUAGES]


def object_libraries(tree: Tree, target: Target) -> list[Target]:
    """Returns the OBJECT libraries whose objects go into the target."""
    lists = (text for text in _lists(tree, target) if "TARGET_OBJECTS" in text)
    items = (item for text in lists for _, item in _items(tree, target, text))
    names = (item.text for item in items if "TARGET_OBJECTS" in item.wrappers)
    found = [tree.project.find(name, target.folder) for name in names]
    found += (link.target for link in tree.links.direct(target, "LINK_LIBRARIES"))
    found += (k.target for k in tree.links.linked(target) if "TARGET_OBJECTS" in k.wrappers)
    return [each for each in dict.fromkeys(found) if each and each.is_object_library]
