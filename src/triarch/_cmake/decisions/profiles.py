"""Works out the flags of a target's tuning profiles."""

from __future__ import annotations

import functools

from triarch._cmake.decisions.tree import Tree
from triarch._cmake.project.records import Target
from triarch._model.errors import TriarchError


@functools.cache
def _expanded(own_file: str, backend: str, text: str) -> tuple[tuple[str, ...], list[str]]:
    """Returns the flags of the profiles that a text names, and the notes to print about them."""
    # These imports are late because they load every backend, and most targets have no profile.
    from triarch._planning import profiles
    from triarch._planning.resolve import split_profiles

    known, names = profiles.Profiles(own_file), split_profiles(text)
    for wrong in (name for name in names or [""] if name not in known.by_name):
        problem = f"'{wrong}' is not a profile" if wrong else "name a profile"
        fix = f"They are {', '.join(known.by_name)}. Add your own in {profiles.FILE}."
        raise TriarchError(f"{problem}.", fix)
    settings = known.settings(names, backend, "the call")
    notes = profiles.idle_note(settings, backend)
    notes += ["Its variables apply under `triarch run`."] if settings.variables else []
    return settings.flags, notes


def flags_of(tree: Tree, target: Target) -> tuple[str, ...]:
    """Returns the flags of the target's last triarch_target_profile(), or of TRIARCH_PROFILE."""
    calls = target.keyword("SETS_PROFILE")
    names = calls[-1].values.list("PROFILE") if calls else tree.setup.profiles
    if not calls and not names:
        return ()
    try:
        flags, notes = _expanded(tree.setup.profiles_file, tree.setup.backend, " ".join(names))
    except TriarchError as error:
        what = f"{calls[-1].text}: {error.what}" if calls else error.what
        raise TriarchError(what, *error.details) from None
    tree.commands.note(" ".join([f"{target.name} has the profile {' and '.join(names)}.", *notes]))
    return flags
