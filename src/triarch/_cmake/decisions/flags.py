"""Gives each device source the flags of the languages that it is written in.

CMake hands a device source the options that are for its device language or for none. The others
are added as properties of the source. A property with an option that must change is withheld from
device sources, and all its options are added in their fitted form.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from triarch._cmake.decisions import places, precedence
from triarch._cmake.decisions.fitted_options import Compilers, Fitted, OptionFitter
from triarch._cmake.decisions.given_options import Collector, Given
from triarch._cmake.decisions.places import WITHHELD, Place
from triarch._cmake.decisions.sources import Contents, DeviceSource
from triarch._cmake.decisions.tree import Tree
from triarch._cmake.project.expressions import guarded, literal
from triarch._cmake.project.records import Folder, Target
from triarch._options import parsing, table
from triarch._options.parsing import Option
from triarch._options.translation import SPELLINGS


class Extras(NamedTuple):
    """What Triarch's own targets and keywords add to a target's options."""

    profile: Sequence[str] = ()
    openmp: Sequence[str] = ()  # the C++ compiler's flags, if the target uses triarch::openmp


class _Outcome(NamedTuple):
    """The result of fitting the options of one source in one configuration."""

    given: list[Given]
    fitted: list[Fitted]
    must_withhold: set[Place]
    optimises: bool


class Flags:
    """Collects the flags of a tree's targets one by one, then writes their sources' properties."""

    def __init__(self, tree: Tree, compilers: Callable[[Folder], Compilers]) -> None:
        self._tree, self._compilers = tree, compilers
        self._collectors: dict[tuple[tuple[str, ...], str], Collector] = {}
        self._withheld: dict[tuple[Folder, str], Place] = {}
        # This maps (folder, source, property) to the elements that each target needs there.
        self._properties: dict[tuple[Folder, str, str], dict[Target, list[str]]] = {}

    def given(self, contents: Contents) -> list[Given]:
        """Returns the options of all the target's device sources, in any configuration."""
        return [
            given
            for source in _unlike(contents.device_sources).values()
            for configuration in self._tree.project.configurations(contents.target.folder)
            for given in self._collector(source, configuration).options(contents.target, source)
            if given.meant
        ]

    def add(self, contents: Contents, extras: Extras) -> None:
        target = contents.target
        configurations = self._tree.project.configurations(target.folder)
        outcomes = {
            (kind, configuration): self._outcome(target, source, configuration, extras)
            for kind, source in _unlike(contents.device_sources).items()
            for configuration in configurations
        }
        withheld = {place for outcome in outcomes.values() for place in outcome.must_withhold}
        self._withheld.update(((p.folder, p.key), p) for p in withheld)
        keys = sorted({place.key for place in withheld})
        self._tree.commands.extend_property(target.name, WITHHELD, keys)
        options = {key: self._options(outcome, withheld) for key, outcome in outcomes.items()}
        for source in contents.device_sources:
            folders = {c: self._folders(target, source, c) for c in configurations}
            own = list(map(literal, self._own_flags(source)))
            added = {c: options[_kind(source), c] + folders[c][1] for c in configurations}
            lists = {
                "COMPILE_OPTIONS": own + _by_configuration(added),
                "INCLUDE_DIRECTORIES": _by_configuration({c: f[0] for c, f in folders.items()}),
            }
            self._skip_precompiled_headers(target, source)
            for name, elements in lists.items():
                key = (target.folder, source.file.path, name)
                self._properties.setdefault(key, {})[target] = elements

    def write(self, everything: Iterable[Contents]) -> None:
        for place in sorted(self._withheld.values(), key=lambda place: place.key):
            places.withhold(self._tree, place)
        users: dict[tuple[Folder, str], int] = {}
        for contents in everything:
            for file in (*contents.host_sources, *(s.file for s in contents.device_sources)):
                key = (contents.target.folder, file.path)
                users[key] = users.get(key, 0) + 1
        for (folder, path, name), by_target in self._properties.items():
            target, elements = next(iter(by_target.items()))
            if [elements] * users[folder, path] != list(by_target.values()):
                elements = [
                    guarded(";".join(each), [f"$<STREQUAL:$<TARGET_PROPERTY:NAME>,{user.name}>"])
                    for user, each in by_target.items()
                    if each
                ]
            if elements:
                source = ("SOURCE", path, "TARGET_DIRECTORY", target.name)
                self._tree.commands.add(
                    "set_property", *source, "APPEND", "PROPERTY", name, *elements
                )

    def _skip_precompiled_headers(self, target: Target, source: DeviceSource) -> None:
        """Turns off precompiled headers on the CPU, where they would lack the source's flags."""
        configurations = self._tree.project.configurations(target.folder)
        collectors = (self._collector(source, each) for each in configurations)
        is_host = self._tree.language.name == "CXX"
        if is_host and any(each.has_precompiled_headers(target) for each in collectors):
            scope = ("SOURCE", source.file.path, "TARGET_DIRECTORY", target.name)
            self._tree.commands.add(
                "set_property", *scope, "PROPERTY", "SKIP_PRECOMPILE_HEADERS", "ON"
            )

    def _collector(self, source: DeviceSource, configuration: str) -> Collector:
        key = (source.written_in, configuration)
        if key not in self._collectors:
            self._collectors[key] = Collector(self._tree, *key)
        return self._collectors[key]

    def _outcome(
        self, target: Target, source: DeviceSource, configuration: str, extras: Extras
    ) -> _Outcome:
        language, collector = self._tree.language, self._collector(source, configuration)
        collector.refuse_unread_imports(target)
        given = collector.options(target, source)
        # A source's own options come last.
        at = sum(not g.place or g.place.scope[0] != "SOURCE" for g in given)
        given[at:at] = self._of_extras(extras)
        meant = [g for g in given if g.meant]
        void = precedence.overridden(meant, language.name)
        repeated = precedence.repeats_cmake(meant)
        # An overridden option must still be fitted if CMake passes it to the compiler.
        needless = void | repeated
        kept = [i for i, g in enumerate(meant) if g.arrives or i not in needless]
        what = f"{source.file.path}, a device source of {target.name}"
        fitter = OptionFitter(self._tree, self._compilers(target.folder), source.written_in, what)
        fitted = fitter.fit([meant[i] for i in kept])

        wrong = [g for g in given if not g.meant] + [f.given for f in fitted if f.is_changed]
        must_withhold = {g.place for g in wrong if g.arrives and g.place and language.name != "CXX"}
        replaced = {meant[i].option.subject for i in repeated - void}
        counted = [
            f for i, f in zip(kept, fitted) if i not in void or f.given.option.subject in replaced
        ]
        optimises = precedence.needs_optimising(counted, source.written_in, language)
        return _Outcome(given, counted, must_withhold, optimises)

    def _of_extras(self, extras: Extras) -> list[Given]:
        own = self._tree.language.name
        profile = parsing.parse(extras.profile, SPELLINGS.get(own, table.CLANG))
        given = [Given(option, own, "a profile", False) for option in profile]
        if extras.openmp and own != "CXX":
            option = Option(tuple(extras.openmp), table.CLANG, "-fopenmp")
            given.append(Given(option, "CXX", "triarch::openmp", False))
        return given

    def _options(self, outcome: _Outcome, withheld: set[Place]) -> list[str]:
        passed = (g for g in outcome.given if g.arrives and g.place not in withheld)
        defined = {g.option.subject for g in passed if g.option.name == "-D"}
        elements = [
            guarded(";".join(map(literal, words)), conditions)
            for words, conditions in precedence.additions(outcome.fitted, withheld, defined)
        ]
        return [*elements, *(self._tree.language.optimising_flags if outcome.optimises else ())]

    def _own_flags(self, source: DeviceSource) -> list[str]:
        language = self._tree.language
        is_disguised = language.name == "CXX" and source.file.language != "CXX"
        threads = self._tree.project.tree.list("THREAD_FLAGS")
        return [*language.source_flags, *threads, *(["-xc++"] if is_disguised else [])]

    def _folders(
        self, target: Target, source: DeviceSource, configuration: str
    ) -> tuple[list[str], list[str]]:
        """Returns the include folders that CMake would not pass: as a list, and as options."""
        found = self._collector(source, configuration).folders(target, source)
        own = [scoped for scoped, is_imported in found if not is_imported and scoped.meant]
        # A source's folders come before its target's. To keep the order, the list has every folder
        # up to the last one that CMake would not pass.
        count = max((i + 1 for i, scoped in enumerate(own) if not scoped.arrives), default=0)
        listed = [guarded(literal(s.item.text), s.item.conditions) for s in own[:count]]
        system = (s.item for s, is_imported in found if is_imported and not s.arrives)
        return listed, [guarded(f"-isystem;{literal(i.text)}", i.conditions) for i in system]


def _kind(source: DeviceSource) -> tuple[object, ...]:
    """Returns a key that is equal for sources that get the same options."""
    values = source.file.values
    has_own = any(values[f"COMPILE_{name}"] for name in ("DEFINITIONS", "FLAGS", "OPTIONS"))
    return source.written_in, values["SKIP_PRECOMPILE_HEADERS"], has_own and source.file.path


def _unlike(sources: Iterable[DeviceSource]) -> dict[tuple[object, ...], DeviceSource]:
    return {_kind(source): source for source in reversed(list(sources))}


def _by_configuration(lists: dict[str, list[str]]) -> list[str]:
    first = next(iter(lists.values()), [])
    if all(each == first for each in lists.values()):
        return first
    return [guarded(";".join(each), [f"$<CONFIG:{name}>"]) for name, each in lists.items() if each]
