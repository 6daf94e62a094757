"""Makes a target build for the plan's architectures."""

from __future__ import annotations

import re
from collections.abc import Iterable

from triarch._cmake.decisions.given_options import Given
from triarch._cmake.decisions.tree import Tree
from triarch._cmake.project.expressions import is_true
from triarch._cmake.project.records import Target


def give(tree: Tree, target: Target) -> bool:
    """Gives a target the plan's architectures, or returns False if it has a list of its own."""
    name = tree.language.architecture_property
    if not name:
        return True
    watched, own = tree.setup.settings[f"CMAKE_{name}"], target.values[name]
    # A target that is made before the plan, or after Torch is found, starts with another list.
    if is_true(own) and own not in (watched.seen, watched.planned):
        tree.commands.note(f"note: {target.name} is built for its own {name}, {own}.")
        return False
    if own != watched.planned:
        tree.commands.set(target.name, name, watched.planned)
    return True


def _note_flags(tree: Tree, target: Target, given: Iterable[Given]) -> None:
    language = tree.language.name
    for each in given:
        words = " ".join(each.option.words)
        is_heeded = each.language in ("", language)
        is_planned = not each.place and set(words.split()) <= set(tree.setup.planned_flags)
        is_planned |= words.rpartition("=")[2] in tree.setup.codes  # Kokkos repeats the plan's list
        if is_heeded and not is_planned and re.search(tree.setup.architecture_flags, words):
            tree.commands.note(
                f"note: {target.name} has flags that name architectures, from {each.origin}. "
                "The compiler heeds them, and they are not in the plan."
            )


def hold(tree: Tree, target: Target, given: Iterable[Given]) -> None:
    if not give(tree, target):
        return
    if tree.setup.architecture_flags:
        _note_flags(tree, target, given)
    if tree.setup.checks_architectures:
        binary = [] if target.is_object_library else [f"$<TARGET_FILE:{target.name}>"]
        arguments = [target.name, ",".join(tree.setup.codes), tree.object_list(target), *binary]
        name = f"{target.name}_architectures"
        tree.run_at("POST_BUILD", target, name, [*tree.python("check"), *arguments])
