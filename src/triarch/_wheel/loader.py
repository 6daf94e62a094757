"""Chooses among a wheel's builds on import, and loads the libraries that the chosen one links.

Each wheel has a copy of this module, so that Triarch need not be installed where it runs. Modules
that few wheels need are imported where they are used, to keep every import fast.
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
    """Chooses and checks a build, loads the libraries that it links, and returns its table."""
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
