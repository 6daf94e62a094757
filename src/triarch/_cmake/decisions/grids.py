"""Turns a target's declared grids into a file, and into options or a launcher for its compiler."""

from __future__ import annotations

import hashlib
import json
import re

from triarch._cmake.decisions.sources import Contents
from triarch._cmake.decisions.tree import Tree
from triarch._cmake.project.records import Call
from triarch._grids import compiler, options
from triarch._grids.declaration import NONUNIFORM, Declaration
from triarch._model.errors import TriarchError
from triarch._system.files import write_if_changed


def _declaration(calls: list[Call]) -> Declaration:
    """Returns the declaration that a target's calls add up to, and refuses contradictions."""
    found = Declaration()
    for text, values in calls:
        default = values["DEFAULT_GRID"].lower()
        if default and found.default not in (None, default):
            raise TriarchError(f"{text}: its DEFAULT_GRID is already {found.default}. Declare one.")
        found = Declaration(
            default or found.default,
            (*found.uniform, *values.list("UNIFORM_KERNELS")),
            (*found.nonuniform, *values.list("NONUNIFORM_KERNELS")),
        )
        plain = [{re.sub(" |^::", "", n) for n in k} for k in (found.uniform, found.nonuniform)]
        for name in sorted(plain[0] & plain[1]):
            raise TriarchError(
                f"{text}: {name} is declared both uniform and non-uniform. Keep one."
            )
    return found


def _support(tree: Tree) -> str:
    """Returns whether the compiler sets grids for each kernel, for each file, or not at all."""
    key = repr(("grids", tree.setup.compiler[0], tree.setup.architectures[0]))
    if key not in tree.answers:
        tree.answers[key] = compiler.probe([tree.setup.compiler[0]], tree.setup.architectures[0])
    if tree.answers[key] == compiler.BY_FILE:
        tree.commands.note(
            "this compiler sets grids only for a whole file, so a file with kernels of both kinds "
            "is built for any grid, which is safe."
        )
    return str(tree.answers[key])


def decide(tree: Tree, contents: Contents) -> None:
    target, language = contents.target, tree.language.name
    calls = target.keyword("DECLARES_GRIDS")
    declared, path = _declaration(calls), target.values["_TRIARCH_GRIDS"]
    text = json.dumps(declared.as_json(), indent=2) + "\n"
    write_if_changed(path, text)
    if not tree.setup.nonuniform_grids:
        return
    if not contents.device_sources:
        fix = "Add its device sources with triarch_target_sources()."
        raise TriarchError(f"{calls[0].text}: it has no source in the language {language}. {fix}")
    if target.keyword("TESTS_GRIDS"):
        binary = [] if target.is_object_library else [f"$<TARGET_FILE:{target.name}>"]
        proof = ["prove", path, target.name, tree.object_list(target), *binary]
        tree.commands.set(target.name, "_TRIARCH_GRID_TEST", *tree.python("grids"), *proof)
    support = _support(tree)
    if support == compiler.NOT_AT_ALL and (declared.nonuniform or declared.default == NONUNIFORM):
        warning = (
            f"{calls[0].text}: {tree.setup.compiler[0]} cannot set a kernel's grid, so all keep "
            "its default. Launch them on uniform grids only, or build with clang 18 or newer."
        )
        tree.commands.add("message", "WARNING", warning)
    if not declared.uniform and not declared.nonuniform:
        if declared.default and support != compiler.NOT_AT_ALL:
            option = tree.for_device_sources(options.HIP[declared.default])
            tree.commands.extend_property(target.name, "COMPILE_OPTIONS", [option])
        return

    # Only the compiler knows which kernels a file has, so a launcher asks it before each compile.
    run, launcher = tree.python("grids"), f"{language}_COMPILER_LAUNCHER"
    own = target.values.list(launcher)
    tree.commands.set(target.name, launcher, *run, "compile", path, support, str(len(own)), *own)
    digest = hashlib.sha1(text.encode()).hexdigest()  # a changed declaration then forces a rebuild
    definition = tree.for_device_sources(f"_TRIARCH_GRIDS={digest}")
    tree.commands.extend_property(target.name, "COMPILE_DEFINITIONS", [definition])
    check = [*run, "names", path, target.name, tree.object_list(target)]
    tree.run_at("PRE_LINK", target, f"{target.name}_grid_names", check)
