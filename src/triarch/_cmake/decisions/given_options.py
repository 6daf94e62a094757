"""Collects every option and definition that a project gives a device source, in CMake's order."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from triarch._cmake import language_flags
from triarch._cmake.decisions import places
from triarch._cmake.decisions.places import WITHHELD, Place
from triarch._cmake.decisions.sources import VENDORS_LANGUAGES, DeviceSource
from triarch._cmake.decisions.tree import Tree
from triarch._cmake.project import expressions
from triarch._cmake.project.expressions import Context, Item
from triarch._cmake.project.links import Conditions
from triarch._cmake.project.records import Folder, Target
from triarch._model.errors import TriarchError
from triarch._model.request import Setting
from triarch._options import parsing, table
from triarch._options.parsing import Option

_ANY_OTHER = "NONE"  # a language that no condition names
_LANGUAGES = ("C", "CXX", "Fortran", *VENDORS_LANGUAGES)
# The compiler id and version that expressions see for a language that another compiler builds.
_AT_HOME = {"CUDA": ("NVIDIA", "12.0"), "HIP": ("Clang", "20.0"), "SYCL": ("IntelLLVM", "2025.0")}
_HANDED_ON = ("COMPILE_DEFINITIONS", "COMPILE_OPTIONS", "INCLUDE_DIRECTORIES", "PRECOMPILE_HEADERS")
# These imported targets are CMake's own, and give a device source nothing that it lacks.
_HARMLESS_IMPORTS = ("Threads::Threads",)


class Given(NamedTuple):
    """An option, and how it comes to a device source."""

    option: Option
    language: str  # the language that it is given for; empty for none in particular
    origin: str
    arrives: bool  # CMake itself hands it to the device compiler
    conditions: Conditions = ()
    place: Place | None = None
    meant: bool = True  # False if the project keeps it from the language that the source is in
    is_default: bool = False  # it is CMake's default for the configuration, not the user's choice


class Scoped(NamedTuple):
    """An element of a property, with the fields of `Given` that its expressions decide."""

    item: Item
    language: str
    arrives: bool
    meant: bool


class Collector:
    """Collects the options of sources that are written in the same languages, per configuration."""

    def __init__(self, tree: Tree, written_in: tuple[str, ...], configuration: str) -> None:
        self._tree, self._written, self._configuration = tree, written_in, configuration
        self._links = tree.links_in(configuration)
        self._own, self._enabled = tree.language.name, tree.language.enabled_as
        self._by_place: dict[Place, list[Given]] = {}
        self._handed_on: dict[str, dict[Target | None, Place]] = {}
        self._arrivals: dict[Place, bool] = {}
        self._by_folder: dict[Folder, list[Given]] = {}
        self._by_target: dict[Target, list[Given]] = {}

    def options(self, target: Target, source: DeviceSource) -> list[Given]:
        if target not in self._by_target:
            given = list(self._of_places(target, "COMPILE_DEFINITIONS"))
            given += self._of_languages(target.folder)
            given += self._in_place(places.of_target(target, "COMPILE_FLAGS"))
            given += self._of_places(target, "COMPILE_OPTIONS")
            self._by_target[target] = given
        given = list(self._by_target[target])
        is_skipped = source.file.values.is_on("SKIP_PRECOMPILE_HEADERS")
        is_skipped |= target.values.is_on("DISABLE_PRECOMPILE_HEADERS")
        if "CXX" in self._written and not is_skipped:
            given += self._of_places(target, "PRECOMPILE_HEADERS")
        for name in ("COMPILE_DEFINITIONS", "COMPILE_FLAGS", "COMPILE_OPTIONS"):
            given += self._in_place(places.of_source(target, source, name))
        return given

    def has_precompiled_headers(self, target: Target) -> bool:
        return any(place.text for place, _ in self._places(target, "PRECOMPILE_HEADERS"))

    def folders(self, target: Target, source: DeviceSource) -> list[tuple[Scoped, bool]]:
        """Returns the include folders, each with whether it is an imported target's."""
        own = places.of_source(target, source, "INCLUDE_DIRECTORIES")
        all_places = [(own, ()), *self._places(target, "INCLUDE_DIRECTORIES")]
        if all(self._folders_arrive(place) for place, _ in all_places):
            return []
        return [
            (scoped._replace(item=_under(scoped.item, conditions)), place.imported)
            for place, conditions in all_places
            for scoped in self._scoped(place)
        ]

    def _folders_arrive(self, place: Place) -> bool:
        if "$<" in place.text and place not in self._arrivals:
            self._arrivals[place] = all(scoped.arrives for scoped in self._scoped(place))
        return self._arrivals.get(place, True)

    def refuse_unread_imports(self, target: Target) -> None:
        """Refuses a link to an imported target whose flags are missing from the report.

        CMake shows an imported target only in its own folder, and only until that folder ends.
        """
        for link in self._links.used(target) if self._written != (self._own,) else ():
            if link.target or link.name in _HARMLESS_IMPORTS:
                continue
            if folder := self._tree.project.importer(link.name):
                raise TriarchError(
                    f"the device sources of {target.name} use {link.name}, whose flags Triarch "
                    "cannot read.",
                    f"It was imported in {folder.values['SOURCE_DIR']}, before Triarch was found.",
                    "Call find_package(Triarch), or add Triarch, before you add that folder.",
                )

    def _places(self, target: Target, name: str) -> Iterator[tuple[Place, Conditions]]:
        yield places.of_target(target, name), ()
        if name == "COMPILE_DEFINITIONS":  # a new target copies the folder's other properties
            folder = target.folder
            origin = f"the {name} of the folder {folder.values['SOURCE_DIR']}"
            yield Place(("DIRECTORY", folder.path), name, folder.values[name], origin, folder), ()
        if name not in self._handed_on:
            self._handed_on[name] = self._interfaces(f"INTERFACE_{name}")
        if known := self._handed_on[name]:
            links = (link for link in self._links.used(target) if link.target in known)
            yield from ((known[k.target], tuple(map(_for_compiling, k.conditions))) for k in links)

    def _interfaces(self, name: str) -> dict[Target | None, Place]:
        """Returns each library's property of this name, if it may need Triarch's attention."""
        project = self._tree.project
        return {
            library: places.of_target(library, name)
            for library in (*project.targets, *project.imported)
            # The C++ properties of triarch::sort are meant for host sources alone.
            if library.values[name] and library.name != "triarch::sort"
            # Plain definitions are skipped: every compiler takes them, and large projects have
            # many.
            if not name.endswith("DEFINITIONS") or re.search("[$,]", library.values[name])
        }

    def _of_places(self, target: Target, name: str) -> Iterator[Given]:
        for place, conditions in self._places(target, name):
            for given in self._in_place(place):
                if conditions:
                    given = given._replace(conditions=(*conditions, *given.conditions))
                yield given

    def _context(self, language: str, folder: Folder) -> Context:
        project, variables = self._tree.project, folder.values
        compilers = {
            each: (
                variables[f"CMAKE_{each}_COMPILER_ID"],
                variables[f"CMAKE_{each}_COMPILER_VERSION"],
            )
            for each in _LANGUAGES
        }
        if language in _AT_HOME and language != self._enabled:
            compilers[language] = _AT_HOME[language]

        def property_of(target_name: str, name: str) -> str | None:
            owner, plain = project.find(target_name, folder), name.removeprefix("INTERFACE_")
            if not owner or plain not in _HANDED_ON:
                return "" if name == WITHHELD else None
            start = "LINK_LIBRARIES" if name == plain else "INTERFACE_LINK_LIBRARIES"
            texts = [owner.values[name]]
            for link in self._links.used(owner, start):
                if text := link.target and link.target.values[f"INTERFACE_{plain}"]:
                    texts.append(expressions.guarded(text, link.conditions))
            return ";".join(texts)

        def is_target(name: str) -> bool:
            return bool(project.find(name, folder))

        return Context(self._configuration, language, compilers, is_target, property_of)

    def _scoped(self, place: Place) -> Iterator[Scoped]:
        """Yields each element with the language that it is for, by evaluating it for each one."""
        if "$<" not in place.text:
            yield from (Scoped(i, "", True, True) for i in expressions.items(place.text, Context()))
            return
        foreign = [name for name in self._written if name != self._own]
        languages = dict.fromkeys((*self._written, self._own, self._enabled, _ANY_OTHER))
        contexts = {name: self._context(name, place.folder) for name in languages}
        for element in expressions.elements(expressions.parse(place.text)):
            gets = {name: expressions.items_of(element, each) for name, each in contexts.items()}
            ordered: list[Item] = []
            for name in (name for name in gets if name != _ANY_OTHER):
                ordered += [item for item in gets[name] if item not in ordered]
            for item in ordered:
                if foreign and "GENEX_EVAL:" in expressions.unsealed(item.text):
                    raise TriarchError(
                        f"{place.origin} has {expressions.unsealed(item.text)}.",
                        "Triarch cannot tell what that gives a device source.",
                        "Write the options themselves, or put them on an INTERFACE library.",
                    )
                arrives = item in gets[self._enabled]
                takers = [name for name in self._written if item in gets[name]]
                if arrives and item in gets[_ANY_OTHER]:
                    meant = bool(takers) or self._written == ("CXX",)
                    yield Scoped(item, "", True, meant)
                elif arrives or item in gets[self._own]:
                    yield Scoped(item, self._own, arrives, True)
                else:
                    yield Scoped(item, takers[-1], False, True)

    def _in_place(self, place: Place) -> list[Given]:
        if not place.text:
            return []
        if place not in self._by_place:
            self._by_place[place] = list(self._read(place))
        return self._by_place[place]

    def _read(self, place: Place) -> Iterator[Given]:
        # An option may span several elements, so neighbouring elements with the same language and
        # conditions are parsed as one command line.
        lines: list[tuple[Scoped, list[str]]] = []
        for scoped in self._scoped(place):
            text, like = scoped.item.text, scoped._replace(item=scoped.item._replace(text=""))
            if not lines or lines[-1][0] != like:
                lines.append((like, []))
            lines[-1][1].extend(places.words_of(place, text))
        for (item, language, arrives, meant), words in lines:
            is_plain = not place.name.endswith(("_OPTIONS", "_FLAGS"))
            options = (
                parsing.parse(words, table.CLANG) if is_plain else self._parse(words, language)
            )
            if place.name.endswith("PRECOMPILE_HEADERS"):  # a device source includes them as text
                if language not in ("", "CXX"):
                    continue
                language, arrives = "CXX", False
            for option in options:
                yield Given(option, language, place.origin, arrives, item.conditions, place, meant)

    def _parse(self, words: Sequence[str], language: str) -> list[Option]:
        if language == "CUDA" or (not language and "CUDA" in self._written):
            return parsing.parse(words, table.NVCC)
        if language or self._own != "CUDA":
            return parsing.parse(words, table.CLANG)
        # A project may give nvcc's options to a target that has only device sources.
        options = parsing.parse(words, table.NVCC)
        others = (parsing.first(option.words, table.CLANG) for option in options)
        return [b if b.row and b.words == a.words else a for a, b in zip(options, others)]

    def _of_languages(self, folder: Folder) -> list[Given]:
        if folder not in self._by_folder:
            by_language = {
                name: list(self._of_language(folder, name))
                for name in dict.fromkeys((*self._written, self._own))
            }
            main, own = self._written[0], by_language[self._own]
            given = [g for g in own if g.is_default and main != self._own]
            # The main language's flags decide NDEBUG, on which the layout of a class may depend.
            if any(g.option.subject == ("-D", "NDEBUG") for g in given):
                undefine = parsing.first(["-UNDEBUG"], table.CLANG)
                given.append(Given(undefine, main, f"CMAKE_{main}_FLAGS", False))
            for name, flags in by_language.items():
                given += (g for g in flags if name == main or not g.is_default)
            self._by_folder[folder] = given
        return self._by_folder[folder]

    def _of_language(self, folder: Folder, language: str) -> Iterator[Given]:
        variables, arrives = folder.values, language == self._enabled
        name, configuration = f"CMAKE_{language}_FLAGS", self._configuration.upper()
        texts = {name: variables[name]}
        if configuration:
            texts[f"{name}_{configuration}"] = variables[f"{name}_{configuration}"]
        if not arrives:
            before, after = language_flags.beside(self._tree.setup, variables, language)
            texts = {**before, **texts, **after}
        for origin, text in texts.items():
            if not arrives and re.search(r"`|\$[({\w]", text.replace("$ORIGIN", "")):
                raise TriarchError(
                    f"{origin} is '{text}', which a shell would expand.",
                    "Device sources get these flags word by word. Write their values out.",
                )
            words = Setting(text, origin).as_words()
            is_default = origin == f"{name}_{configuration}" and language_flags.are_cmakes(
                configuration, words
            )
            for option in self._parse(words, language):
                yield Given(option, language, origin, arrives, is_default=is_default)


def _for_compiling(condition: str) -> str:
    """Resolves $<LINK_LANGUAGE> and its kin as C++, since a compile option may not use them."""
    return re.sub(r"\$<LINK_LANG\w+:([^>]*)>", lambda asked: str(int("CXX" in asked[1])), condition)


def _under(item: Item, conditions: Conditions) -> Item:
    return item._replace(conditions=(*conditions, *item.conditions))
