"""Gives device sources their target's C++ standard and visibility, as far as the compiler can."""

from __future__ import annotations

import re
from collections.abc import Iterable

from triarch._cmake.decisions.given_options import Given
from triarch._cmake.decisions.sources import Contents
from triarch._cmake.decisions.tree import Tree

_OLDEST = 17
_DRAFTS = {"2a": "20", "2b": "23", "2c": "26"}


def _wanted(tree: Tree, contents: Contents, given: Iterable[Given]) -> int:
    """Returns the newest standard that is asked of any language that the sources are written in."""
    target = contents.target
    languages = {name for source in contents.device_sources for name in source.written_in}
    languages |= {"CXX", tree.language.name}
    features = [target.values["COMPILE_FEATURES"]]
    libraries = (link.target for link in tree.links.used(target) if not link.conditions)
    features += (each.values["INTERFACE_COMPILE_FEATURES"] for each in libraries if each)
    asked = [
        number
        for name, number in re.findall(r"(?<![:\w])(\w+)_std_(\d+)", ";".join(features))
        if name.upper() in languages
    ]
    asked += (target.values[f"{name}_STANDARD"] for name in (*languages, "SYCL_CXX"))
    asked += (g.option.value[-2:] for g in given if g.option.name == "-std" and not g.arrives)
    numbers = (_DRAFTS.get(number, number) for number in asked)
    return max([_OLDEST, *(int(number) for number in numbers if re.fullmatch(r"2\d", number))])


def decide(tree: Tree, contents: Contents, given: Iterable[Given]) -> None:
    target, language, standards = contents.target, tree.language, tree.setup.standards
    standard = wanted = _wanted(tree, contents, given)
    if standards and wanted not in standards:
        standard = standards[-1]
        tree.commands.note(
            f"note: {target.name} asks for C++{wanted}, and its device sources get C++{standard}, "
            f"which is the newest that {tree.setup.compiler_title} has with its host compiler."
        )
    if language.name == "CXX":
        tree.commands.extend_property(target.name, "COMPILE_FEATURES", [f"cxx_std_{standard}"])
        return
    if language.name != language.enabled_as:  # CMake knows no -std flag for this language
        option = tree.for_device_sources(f"-std=c++{standard}")
        tree.commands.add("target_compile_options", target.name, "BEFORE", "PRIVATE", option)
    else:
        # If the property stays unset, CMake follows the standard that the target's dependencies ask
        # of C++ in each configuration.
        if target.values[f"{language.name}_STANDARD"] or wanted > _OLDEST:
            tree.commands.set(target.name, f"{language.name}_STANDARD", str(standard))
        feature = f"{language.name.lower()}_std_{_OLDEST}"
        tree.commands.extend_property(target.name, "COMPILE_FEATURES", [feature])

    main = contents.device_sources[0].written_in[0] if contents.device_sources else language.name
    presets = (target.values[f"{name}_VISIBILITY_PRESET"] for name in (language.name, main))
    if preset := next(filter(None, presets), None):
        tree.commands.set(target.name, f"{language.enabled_as}_VISIBILITY_PRESET", preset)
