"""A tree has one plan, so a setting that comes after it is refused or noted."""

from __future__ import annotations

from triarch._cmake.decisions.tree import Tree
from triarch._cmake.project.expressions import is_true
from triarch._model.errors import TriarchError


def mark_cache_entries(tree: Tree) -> None:
    """Marks what was cached after the plan, so that it is not taken for a request next time."""
    for name, watched in tree.setup.settings.items():
        value = tree.project.tree[f"CACHED_{name}"]
        if name in tree.setup.own_settings or value == watched.cached:
            continue
        tree.commands.add("set", f"_TRIARCH_DEFAULT_{name}", value, "CACHE", "INTERNAL", "")
        if watched.names_architectures and is_true(value) and value != watched.planned:
            tree.commands.note(
                f"note: '{value}' in {name} has no effect, as it was cached after Triarch had "
                "chosen. Pass it with -D to ask for it."
            )


def refuse_changes(tree: Tree) -> None:
    for call in tree.project.settings:
        for name, watched in tree.setup.settings.items():
            value = call.values[name]
            # OFF asks for nothing: finding Torch leaves that value in CMake's architecture
            # variable.
            is_cached = value == call.values[f"CACHED_{name}"]
            if watched.names_architectures and (is_cached or not is_true(value)):
                continue
            if value not in ("", watched.seen, watched.planned):
                raise TriarchError(
                    f"{call.text}: {name} was set to '{value}' after Triarch had chosen.",
                    "Set it before the first triarch_enable_gpu(), and before Triarch is added as "
                    "a subproject.",
                )
