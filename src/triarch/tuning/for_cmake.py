"""The profiles as properties for cmake/triarch_target_profile.cmake."""

from __future__ import annotations

import shlex

from triarch.settings import Request
from triarch.tuning import profiles


def properties(request: Request, backend: str, source_dir: str) -> dict[str, str]:
    own = profiles.project_file(source_dir)
    known = profiles.Profiles(own)
    chosen = request.get("TRIARCH_PROFILE")
    names = profiles.split(chosen.value) if chosen else []
    if chosen:
        known.meaning(names, backend, chosen.origin)
    found = {"PROFILE": ";".join(names), "PROFILES": ";".join(known.by_name), "PROFILES_FILE": own}
    for name in known.by_name:
        meaning = known.meaning([name], backend, own)
        notes = profiles.idle_note(meaning, backend)
        if meaning.variables:
            notes.append(f"The variables of the profile {name} apply under `triarch run`.")
        # CMake drops a repeated option, such as -Xarch_device, unless it comes in one such text.
        flags = meaning.flags if backend == "cpu" else [f"SHELL:{shlex.join(meaning.flags)}"]
        found[f"PROFILE_FLAGS_{name}"] = ";".join(flags) if meaning.flags else ""
        found[f"PROFILE_NOTES_{name}"] = " ".join(notes)
    return found
