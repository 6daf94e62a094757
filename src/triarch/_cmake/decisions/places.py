"""The properties in which a project gives options: reading them, and withholding them."""

from __future__ import annotations

import hashlib
import os
import re
from typing import NamedTuple

from triarch._cmake.decisions.sources import DeviceSource
from triarch._cmake.decisions.tree import Tree
from triarch._cmake.project import expressions
from triarch._cmake.project.expressions import guarded
from triarch._cmake.project.records import Folder, Target
from triarch._model.request import Setting

# This target property lists the places whose options CMake must not pass to its device sources.
WITHHELD = "_TRIARCH_WITHHELD"


class Place(NamedTuple):
    """A property that holds options or definitions."""

    scope: tuple[str, ...]  # as set_property() takes it
    name: str
    text: str
    origin: str
    folder: Folder
    imported: bool = False
    moved_to: str = ""  # the property that now holds the text, if it was moved

    @property
    def key(self) -> str:
        """Returns the place's name in WITHHELD. A source's is the same for a folder's targets."""
        identity = (self.scope[:2], self.name, self.text, self.moved_to)
        return hashlib.sha1(os.fsencode(repr(identity))).hexdigest()[:10]


def words_of(place: Place, text: str) -> list[str]:
    """Returns an element of a property as words of a command line."""
    if place.name.endswith("COMPILE_DEFINITIONS"):
        if re.fullmatch("\ue000\\w*\ue001", text):  # an unknown value, which may expand to a list
            names = expressions.unsealed(text)
            return [expressions.sealed(f"$<$<BOOL:{names}>:-D$<JOIN:{names},;-D>>")]
        return [f"-D{text.removeprefix('-D')}"]
    if place.name.endswith("PRECOMPILE_HEADERS"):
        return ["-include", text.strip('<>"')]
    if place.name == "COMPILE_FLAGS" or text.startswith("SHELL:"):
        return Setting(text.removeprefix("SHELL:"), place.origin).as_words()
    return [text]


def of_target(target: Target, name: str) -> Place:
    """Returns a target's property. That of a non-global import was moved to triarch::device."""
    moved = target.values[f"MOVED_{name}"]
    scope, origin = ("TARGET", "triarch::device" if moved else target.name), f"the {name} of "
    text = target.values[name]
    return Place(scope, name, text, origin + target.name, target.folder, target.imported, moved)


def of_source(target: Target, source: DeviceSource, name: str) -> Place:
    path, values = source.file
    scope = ("SOURCE", path, "TARGET_DIRECTORY", target.name)
    return Place(scope, name, values[name], f"the {name} of {path}", target.folder)


def _nestable(text: str) -> str:
    """Escapes each > that would end an expression around the text."""
    parts = (
        node.replace(">", "$<ANGLE-R>") if isinstance(node, str) else expressions.written((node,))
        for node in expressions.parse(text)
    )
    return "".join(parts)


def withhold(tree: Tree, place: Place) -> None:
    """Keeps the property from the device sources of each target that lists it in WITHHELD."""
    is_listed = f"$<IN_LIST:{place.key},$<TARGET_PROPERTY:{WITHHELD}>>"
    is_device = f"$<COMPILE_LANGUAGE:{tree.language.enabled_as}>"
    condition = [f"$<NOT:$<AND:{is_device},{is_listed}>>"]
    text = _nestable(place.text)
    if place.scope[0] == "TARGET" and place.name == "COMPILE_FLAGS":  # it allows no expressions
        tree.commands.set(place.scope[1], place.name, "")
        option = guarded(f"SHELL:{text}", condition)
        before = ("target_compile_options", place.scope[1], "BEFORE", "PRIVATE")
        tree.commands.add(*before, option)
    else:
        # This command goes first, because other decisions append to the property.
        command = ("set_property", *place.scope, "PROPERTY", place.moved_to or place.name)
        tree.commands.insert(0, (*command, guarded(text, condition)))
