"""Works out a target's profiles, for cmake/triarch_target_profile.cmake."""

from __future__ import annotations

import shlex
import sys

from triarch._backends import BACKENDS
from triarch._model.errors import TriarchError
from triarch._planning import profiles
from triarch._planning.resolve import split_profiles


def main(call: str, backend: str, own_file: str, text: str) -> int:
    """Prints the flags as a CMake list, and on the next line what there is to say of them."""
    names = split_profiles(text)
    try:
        known = profiles.Profiles(own_file)
        for wrong in (name for name in names or [""] if name not in known.by_name):
            problem = f"'{wrong}' is not a profile" if wrong else "name a profile"
            fix = f"They are {', '.join(known.by_name)}. Add your own in {profiles.FILE}."
            raise TriarchError(f"{call}: {problem}. {fix}")
        settings = known.settings(names, backend, call)
    except TriarchError as error:
        print(error, file=sys.stderr)
        return 2
    notes = profiles.idle_note(settings, backend)
    if settings.variables:
        notes.append("Its variables apply under `triarch run`.")
    # CMake drops a repeated option, such as -Xarch_device, unless it comes in one such text.
    together = BACKENDS[backend].is_gpu and settings.flags
    print(f"SHELL:{shlex.join(settings.flags)}" if together else ";".join(settings.flags))
    print(*notes)
    return 0
