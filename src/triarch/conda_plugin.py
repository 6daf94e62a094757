"""Reports the GPUs to conda as __amdgpu, __amdgpu_arch, __intel_gpu and __cuda_arch."""

from __future__ import annotations

import contextlib
import functools
import logging
import os
import re
import threading
from collections.abc import Generator
from typing import Any

from conda import plugins
from conda.base.context import context

from triarch._model.package import VirtualPackage

_SECONDS = 1.0  # detection reads sysfs in milliseconds, but it may have to ask a driver that hangs
_log = logging.getLogger("conda.triarch")


def _packages() -> dict[str, VirtualPackage]:
    from triarch._backends import GPU_BACKENDS

    return {
        p.name: p for backend in GPU_BACKENDS.values() for p in backend.packages.VIRTUAL_PACKAGES
    }


def _detect() -> dict[str, str]:
    from triarch._backends import GPU_BACKENDS
    from triarch._backends.machines import load_machines, snapshots_in_environment
    from triarch._model.machine import usable_cards

    cards = usable_cards(load_machines(snapshots_in_environment()))
    found = {}
    for backend in GPU_BACKENDS.values():
        if own := [card for card in cards if card.vendor == backend.vendor]:
            found.update(backend.packages.virtual_versions(own))
    return found


@functools.cache
def _detected() -> dict[str, str]:
    outcome: list[Any] = []

    def work() -> None:
        try:
            outcome.append(_detect())
        except Exception as error:
            outcome.append(error)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(_SECONDS)
    if outcome and isinstance(outcome[0], dict):
        return outcome[0]
    why = outcome[0] if outcome else f"it took more than {_SECONDS:g} s"
    _log.warning("Triarch reports no GPUs to conda, as detection failed: %s", why)
    return {}


def _override(name: str) -> str | None:
    configured = getattr(context, "override_virtual_packages", None) or {}
    value = os.environ.get(f"CONDA_OVERRIDE_{name.upper()}", configured.get(name))
    return None if value is None else str(value).strip()


@functools.cache
def _version(name: str) -> str:
    """Returns the version of a virtual package, or "" if the package is absent."""
    _, form, example, parent = _packages()[name]
    if parent in _packages() and not _version(parent):
        return ""
    given = _override(name)
    if given is None:
        return _detected().get(name, "")
    version = given.partition("=")[0]
    if given and not re.fullmatch(rf"(?!\.|.*\.\.){form}", version):
        variable = f"CONDA_OVERRIDE_{name.upper()}"
        _log.warning(
            "%s is %r, so __%s is absent. Write it like %s.", variable, given, name, example
        )
        return ""
    return version


def _has_parent(name: str, theirs: dict[str, Any]) -> bool:
    """Returns whether the parent package `name` is present, as __cuda_arch needs conda's __cuda."""
    if name not in theirs:
        return not name or name in _packages()
    # An older conda yields only the packages that are present.
    resolve = getattr(theirs[name], "to_virtual_package", None)
    return not resolve or bool(resolve())


# A hook wrapper sees the other plugins' packages. conda fails if two plugins provide one name.
@plugins.hookimpl(hookwrapper=True)
def conda_virtual_packages() -> Generator[None, Any, None]:
    outcome = yield
    # get_result() raises another plugin's failure, which is left for conda to report.
    theirs = [list(packages) for packages in outcome.get_result()]
    outcome.force_result(theirs)
    with contextlib.suppress(Exception):
        taken = {package.name: package for packages in theirs for package in packages}
        ours = [
            name
            for name, package in _packages().items()
            if name not in taken and _version(name) and _has_parent(package.parent, taken)
        ]
        added = [plugins.types.CondaVirtualPackage(name, _version(name), "0") for name in ours]
        outcome.force_result([*theirs, added])
