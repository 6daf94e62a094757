"""Chooses among a wheel's builds when it is imported, and loads that one.

Each wheel has a copy of this, so that Triarch need not be installed where it runs.
"""

from __future__ import annotations

import ctypes
import functools
import importlib.util
import json
import os
import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from pathlib import Path
from typing import Any

from triarch._backends import GPU_BACKENDS
from triarch._wheel import import_check, runtime

_PACKAGE = Path(os.path.abspath(__file__)).parents[1]


def _load_libraries(paths: list[str]) -> None:
    """They may need each other in any order."""
    while paths:
        left = []
        for path in paths:
            try:
                ctypes.CDLL(str(_PACKAGE.parent / path))
            except OSError as error:
                left.append(path)
                cause = error
        if left == paths:
            raise ImportError(f"{left[-1]} does not load: {cause}")
        paths = left


@functools.cache
def prepare() -> dict[str, Any]:
    """Chooses, checks and loads what the extensions link. Returns the chosen build's table."""
    wheel = json.loads((_PACKAGE / "builds.json").read_text(encoding="utf-8"))
    project, check = wheel["project"], import_check.level(wheel["check"])
    plans = {backend: build["plan"] for backend, build in wheel["builds"].items()}
    backend = import_check.choose(project, plans, check)
    build: dict[str, Any] = wheel["builds"][backend]
    runs = import_check.check_plan(project, plans[backend], check, alone=len(plans) == 1)
    if backend in GPU_BACKENDS:
        where = GPU_BACKENDS[backend].packages.RUNTIME
        lacking = runtime.load(where, build["runtime"])
        if lacking and runs:
            fix = " TRIARCH_BACKEND=cpu runs it on the CPU." if len(plans) > 1 else ""
            import_check.report(f"The {backend} code of {project} needs {lacking}{fix}", check)
    _load_libraries(build["libraries"])
    return build


def load(stub: ModuleSpec, stem: str) -> None:
    """Puts the extension in the place of the module that is being imported."""
    modules = prepare()["modules"]
    if stem not in modules:
        raise ModuleNotFoundError(f"{stub.name} is not built for this backend.", name=stub.name)
    path = str(_PACKAGE.parent / modules[stem])
    loader = ExtensionFileLoader(stub.name, path)
    spec = importlib.util.spec_from_file_location(
        stub.name, path, loader=loader, submodule_search_locations=stub.submodule_search_locations
    )
    assert spec
    sys.modules[stub.name] = module = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
