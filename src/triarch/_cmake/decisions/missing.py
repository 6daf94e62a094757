"""Stops the build of any target that links one of Triarch's targets that is unavailable."""

from __future__ import annotations

from triarch._cmake.decisions.tree import Tree
from triarch._cmake.project.records import Target
from triarch._model.errors import TriarchError


def linkers(tree: Tree, name: str) -> list[Target]:
    """Returns the targets that may link the target of this name."""
    if not tree.project.mentions(name):
        return []
    return [t for t in tree.compiling if any(link.name == name for link in tree.links.linked(t))]


def withhold(tree: Tree, name: str, error: TriarchError) -> None:
    """Makes the users of the target `name` fail with `error`.

    Configuring fails if the default build is sure to link it. Otherwise its users fail when built.
    """
    users = linkers(tree, name)
    for user in (user for user in users if user.is_built_by_default):
        if any(k.name == name and not k.conditions for k in tree.links_in(None).linked(user)):
            raise TriarchError(error.what, *error.details, f"The target {user.name} links {name}.")
    if users:
        tree.fail_when_built(name, error)
