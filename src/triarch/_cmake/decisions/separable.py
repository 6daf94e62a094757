"""Compiles SEPARABLE targets to relocatable device code, and links that where it ends up.

A target with such code links triarch::separable, which static libraries hand on, even if installed.
A launcher runs just before the project's own compiler links a program. It links the device code.
"""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence

from triarch._cmake.decisions import architectures, files, runtime
from triarch._cmake.decisions.given_options import Given
from triarch._cmake.decisions.sources import Contents
from triarch._cmake.decisions.tree import Tree
from triarch._cmake.project.expressions import guarded, literal
from triarch._cmake.project.records import Target
from triarch._model.errors import TriarchError

MARKER = "triarch::separable"
_FLAG = re.compile(r"-fgpu-rdc|-dc|--device-c|(-rdc|--relocatable-device-code)[= ]true")


def is_asked_for(contents: Contents, given: Iterable[Given]) -> bool:
    """Returns whether a target asks for separable code, by SEPARABLE, a property or a flag."""
    return bool(contents.device_sources) and (
        any(call.values.is_on("SEPARABLE") for call in contents.calls)
        or contents.target.values.is_on("CUDA_SEPARABLE_COMPILATION")
        or any(_FLAG.fullmatch(" ".join(each.option.words)) for each in given)
    )


def _add_launcher(tree: Tree, target: Target, name: str, command: Sequence[str]) -> None:
    """Puts a command before the target's compile or link commands, and keeps any that is there."""
    folders = (folder.values[name] for folder in target.folder.upward())
    own = target.values[name] or next(filter(None, folders), tree.project.tree[name])
    words = " ".join('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in command)
    # Ninja and Make read the command before the shell does, except in a Makefile's link script.
    if not (tree.has_makefiles and name == "RULE_LAUNCH_LINK"):
        words = words.replace("$", "$$")
    # CTest's launcher goes first, as it would otherwise hide the output from Triarch's launcher.
    both = f"{own} {words}" if " --launch " in own else f"{words} {own}"
    tree.commands.set(target.name, name, both.strip())


def _compile(tree: Tree, target: Target) -> None:
    if target.keyword("TESTS_GRIDS") and not target.is_linked:
        raise TriarchError(
            f"triarch_add_grid_test({target.name}): it is SEPARABLE, so it has no machine code to "
            "test until it is linked. Its declared grids do hold.",
            "Make it SHARED, or drop the test and run `triarch inspect` on the program.",
        )
    flags = map(tree.for_device_sources, map(literal, tree.language.separable_flags))
    tree.commands.extend_property(target.name, "COMPILE_OPTIONS", flags)
    if not tree.language.separable_flags:
        tree.commands.set(target.name, f"{tree.language.name}_SEPARABLE_COMPILATION", "ON")


def _device_link_command(tree: Tree, target: Target, profile_flags: Sequence[str]) -> str:
    """Returns the device link's command, with the compile flags, as the link makes machine code."""
    variables, name = target.folder.values, f"CMAKE_{tree.language.name}_FLAGS"
    parts = [literal(shlex.join([*tree.setup.compiler, *tree.setup.language_flags]))]
    parts.append(literal(variables[name]))
    for each in filter(None, tree.project.configurations(target.folder)):
        parts.append(guarded(literal(variables[f"{name}_{each.upper()}"]), [f"$<CONFIG:{each}>"]))
    return " ".join([*parts, literal(shlex.join(profile_flags))]).replace("\\;", ";")


def _link(tree: Tree, contents: Contents, profile_flags: Sequence[str]) -> None:
    target, commands = contents.target, tree.commands
    tree.require_plan_at(target, "links SEPARABLE device code")
    commands.extend_property(target.name, "LINK_LIBRARIES", [MARKER])
    if not tree.language.separable_flags:
        architectures.give(tree, target)
        commands.set(target.name, f"{tree.language.name}_RESOLVE_DEVICE_SYMBOLS", "ON")
    path = f"{tree.folder}/{target.name}.device-link.$<CONFIG>"
    lines = (tree.setup.backend, _device_link_command(tree, target, profile_flags))
    content = "\n".join([*lines, literal(tree.setup.tool_dir), ""])
    commands.add("file", "GENERATE", "OUTPUT", path, "CONTENT", content)
    # The path is relative, as a link option would mangle a comma or a dollar sign in a full one.
    links_in = target.folder if tree.has_makefiles else tree.project.top
    option = f"$<HOST_LINK:--triarch-device-link={os.path.relpath(path, links_in.path)}>"
    commands.extend_property(target.name, "LINK_OPTIONS", [option])
    commands.extend_property(target.name, "LINK_DEPENDS", [path])
    _add_launcher(tree, target, "RULE_LAUNCH_LINK", tree.python("device_link"))
    runtime.choose_linker(tree, contents)


def decide(
    tree: Tree, everything: list[Contents], profile_flags: Mapping[Target, Sequence[str]]
) -> None:
    """Adds the compile launchers, and compiles and links the separable device code.

    `profile_flags` has an entry for each target that asks for separable code, and no other.
    """
    explain = f"{tree.project.tree['DETAIL_FOLDER']}/explain_errors.sh"
    python = tree.project.tree["PYTHON_COMMAND"].partition(";")[0]
    for contents in everything:
        if contents.target in profile_flags:
            _compile(tree, contents.target)
        if contents.needs_runtime:
            launcher = ["/bin/sh", explain, contents.target.name, tree.setup.tool_dir, python]
            _add_launcher(tree, contents.target, "RULE_LAUNCH_COMPILE", launcher)
    if not profile_flags and not tree.project.mentions(MARKER):
        return

    # This maps each target to the SEPARABLE targets whose objects it contains.
    held = {
        target: [t for t in (target, *files.object_libraries(tree, target)) if t in profile_flags]
        for target in tree.compiling
    }
    for contents in everything:
        target = contents.target
        if not target.is_linked:
            handed_on = [f"$<LINK_ONLY:{MARKER}>"] if held[target] else []
            tree.commands.extend_property(target.name, "INTERFACE_LINK_LIBRARIES", handed_on)
            continue
        links = tree.links.linked(target)
        libraries = (link.target for link in links if link.target and not link.target.is_linked)
        parts = [*held[target], *(part for each in libraries for part in held.get(each, ()))]
        if parts or any(link.name == MARKER for link in links):
            lists = dict.fromkeys(tuple(profile_flags[part]) for part in parts)
            _link(tree, contents, [flag for flags in lists for flag in flags])
