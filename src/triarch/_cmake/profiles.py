"""The profiles as properties for cmake/triarch_target_profile.cmake."""

from __future__ import annotations

import shlex

from triarch._model.plan import Plan
from triarch._model.request import Request
from triarch._tuning import profiles


def properties(plan: Plan, request: Request, source_dir: str) -> dict[str, str]:
    own = profiles.project_file(source_dir)
    known = profiles.Profiles(own)
    chosen = request.get("TRIARCH_PROFILE")
    backend, names = plan.backend, list(plan.profiles)
    if chosen:
        known.settings(names, backend, chosen.origin)
    found = {"PROFILE": ";".join(names), "PROFILES": ";".join(known.by_name), "PROFILES_FILE": own}
    for name in known.by_name:
        settings = known.settings([name], backend, own)
        notes = profiles.idle_note(settings, backend)
        if settings.variables:
            notes.append(f"The variables of the profile {name} apply under `triarch run`.")
        # CMake drops a repeated option, such as -Xarch_device, unless it comes in one such text.
        flags = [f"SHELL:{shlex.join(settings.flags)}"] if plan.target.is_gpu else settings.flags
        found[f"PROFILE_FLAGS_{name}"] = ";".join(flags) if settings.flags else ""
        found[f"PROFILE_NOTES_{name}"] = " ".join(notes)
    return found
