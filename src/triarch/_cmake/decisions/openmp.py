"""Defines triarch::openmp, with offload flags that were probed on the project's own compilers."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping

from triarch._cmake.decisions import compilers, missing
from triarch._cmake.decisions.tree import Tree
from triarch._cmake.project import expressions
from triarch._cmake.project.records import Target
from triarch._model.errors import TriarchError

NAME = "triarch::openmp"
_LANGUAGES = ("Fortran", "CXX", "C")  # the first of these that is in use does the link


def is_used_by(tree: Tree, target: Target) -> bool:
    return any(link.name == NAME for link in tree.links.used(target))


def _users(tree: Tree, host_languages: Mapping[Target, set[str]]) -> dict[str, list[Target]]:
    """Returns, for each language, the targets that are compiled or may be linked in it."""
    users: dict[str, list[Target]] = {}
    for target in missing.linkers(tree, NAME):
        languages = host_languages[target] & set(_LANGUAGES) or {"CXX"}
        if not is_used_by(tree, target) and languages != {"C"}:
            languages -= {"C"}
        for language in languages:
            users.setdefault(language, []).append(target)
    return {language: users[language] for language in _LANGUAGES if language in users}


def _options(tree: Tree, target: Target, language: str) -> list[str]:
    """Returns the target's options that change code generation, as they may break offloading."""
    variables, name = target.folder.values, f"CMAKE_{language}_FLAGS"
    configuration = tree.project.configurations(target.folder)[0]
    texts = (variables[name], variables[f"{name}_{configuration.upper()}"])
    words = shlex.split(" ".join([*texts, variables["CMAKE_EXE_LINKER_FLAGS"]]))
    libraries = filter(None, (link.target for link in tree.links.used(target)))
    lists = [target.values["COMPILE_OPTIONS"]]
    lists += (library.values["INTERFACE_COMPILE_OPTIONS"] for library in libraries)
    items = expressions.items(";".join(lists), expressions.Context(configuration, language))
    sure = (item.text for item in items if not item.conditions)
    return [*words, *(text for text in sure if re.fullmatch(r"-[fO][\w=,.+-]*|-m\w+=\S+", text))]


def _flags(tree: Tree, language: str, targets: list[Target]) -> list[str]:
    from triarch._cmake import openmp_probe  # imported late, as it loads every backend

    setup, folder = tree.setup, targets[0].folder
    compiler, family = compilers.command(folder, language), compilers.family(folder, language)
    lists = sorted({tuple(_options(tree, target, language)) for target in targets})
    version = folder.values[f"CMAKE_{language}_COMPILER_VERSION"]
    key = repr((setup.architectures, setup.openmp_toolkit, language, compiler, version, lists))
    if key not in tree.answers:
        probe = openmp_probe.Probe(setup.backend, setup.architectures, language, family, compiler)
        tree.answers[key] = shlex.join(probe.flags(setup.openmp_toolkit, lists))
    return shlex.split(str(tree.answers[key]))


def _flags_by_language(tree: Tree, users: dict[str, list[Target]]) -> dict[str, list[str]]:
    found = {}
    families = {name: compilers.family(targets[0].folder, name) for name, targets in users.items()}
    first = next(iter(users))
    for language, targets in users.items():
        if families[language] != families[first]:
            raise TriarchError(
                f"{NAME} needs compilers of one family, as each has its own runtime.",
                f"The {first} compiler is {families[first]}, and the {language} compiler is "
                f"{families[language]}.",
                f"Set CMAKE_{first}_COMPILER and CMAKE_{language}_COMPILER in a new build tree.",
            )
        found[language] = _flags(tree, language, targets)
        tree.commands.note(f"{NAME} gives {language} {shlex.join(found[language])}")
    return found


def decide(tree: Tree, host_languages: Mapping[Target, set[str]]) -> list[str]:
    """Defines triarch::openmp, and returns its flags for C++, or none if nothing links it."""
    users = _users(tree, host_languages)
    if not users:
        return []
    try:
        found = _flags_by_language(tree, users)
    except TriarchError as error:
        missing.withhold(tree, NAME, error)
        return []
    linking = next(iter(found.values()))
    # Every language gets flags, in case the report missed a source in that language.
    compiling = {
        language: [flag for flag in found.get(language, linking) if not flag.startswith("-l")]
        for language in _LANGUAGES
    }
    for language, flags in compiling.items():
        option = f"$<$<COMPILE_LANGUAGE:{language}>:SHELL:{expressions.literal(shlex.join(flags))}>"
        tree.commands.extend_property(NAME, "INTERFACE_COMPILE_OPTIONS", [option])
    # The flags go in as a library: under an old policy, static libraries do not pass on link
    # options.
    tree.commands.set(NAME, "INTERFACE_LINK_LIBRARIES", shlex.join(linking))
    return compiling["CXX"]
