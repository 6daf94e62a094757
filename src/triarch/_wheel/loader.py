"""Chooses among a wheel's builds when it is imported, and loads what that one links.

Each wheel has a copy of this, so that Triarch need not be installed where it runs. A module that
few wheels need is imported where it is used, as every import would pay for it.
"""

from __future__ import annotations

import functools
import os
from typing import Any

from triarch._backends.machines import FAMILIES
from triarch._wheel import check_level, import_check
from triarch._wheel.contents import SITE, WHEEL


@functools.cache
def prepare() -> dict[str, Any]:
    """Chooses, checks and loads what the extensions link. Returns the chosen build's table."""
    project, check = WHEEL["project"], check_level.chosen(WHEEL["check"])
    plans = {backend: build["plan"] for backend, build in WHEEL["builds"].items()}
    backend = import_check.choose(project, plans, check)
    build: dict[str, Any] = WHEEL["builds"][backend]
    if "torch" in build:
        from triarch._wheel import pytorch_check

        pytorch_check.load(build["torch"])
    runs = import_check.check_plan(project, plans[backend], check, alone=len(plans) == 1)
    if build["runtime"] or build["libraries"]:
        from triarch._wheel import runtime

        lacking = build["runtime"] and runtime.load(FAMILIES[backend].runtime, build["runtime"])
        if lacking and runs:
            fix = " TRIARCH_BACKEND=cpu runs it on the CPU." if len(plans) > 1 else ""
            check_level.report(f"The {backend} code of {project} needs {lacking}{fix}", check)
        runtime.load_in_any_order([os.path.join(SITE, path) for path in build["libraries"]])
    return build
