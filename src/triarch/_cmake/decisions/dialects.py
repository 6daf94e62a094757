"""Gives the sources of a target with a DIALECT the headers and names that they were written for."""

from __future__ import annotations

import shlex

from triarch._cmake.decisions.sources import Contents
from triarch._cmake.decisions.tree import Tree
from triarch._cmake.project.expressions import literal
from triarch._dialect import OPTIONS

RUNTIME = "triarch::runtime"


def decide(tree: Tree, everything: list[Contents]) -> None:
    folder, first_header = tree.dialect_folder, ""
    for contents in (contents for contents in everything if contents.dialect):
        target = contents.target
        tree.commands.extend_property(target.name, "LINK_LIBRARIES", [RUNTIME])
        if not target.is_linked:
            handed_on = f"$<BUILD_INTERFACE:$<LINK_ONLY:{RUNTIME}>>"
            tree.commands.extend_property(target.name, "INTERFACE_LINK_LIBRARIES", [handed_on])
        if contents.dialect == tree.language.name:
            continue
        if not first_header:
            from triarch._dialect import headers  # imported late: most projects do not need it

            first_header = headers.write_headers(
                contents.dialect, folder, tree.setup.compiler, tree.setup.include_dirs
            )
        words = ["-include", f"{folder}/{first_header}", *OPTIONS[contents.dialect]]
        option = tree.for_device_sources(literal(f"SHELL:{shlex.join(words)}"))
        before = (target.name, "BEFORE", "PRIVATE")
        tree.commands.add("target_include_directories", *before, folder)
        tree.commands.add("target_compile_options", *before, option)
