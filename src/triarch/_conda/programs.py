"""Finds conda, and the rattler-build with which conda-build builds a recipe.yaml."""

from __future__ import annotations

import functools
import json
import os
import re
import shutil
from typing import NamedTuple

from triarch._model.errors import TriarchError
from triarch._system import process

_OLDEST = (26, 3)  # the first conda-build that knows recipe.yaml
_SECONDS = 600


class Programs(NamedTuple):
    conda: str
    rattler_build: str


@functools.cache
def find() -> Programs:
    """Returns conda and rattler-build, preferring those installed beside conda-build."""
    beside = os.path.dirname(os.environ.get("CONDA_EXE", ""))
    found = shutil.which("conda-build") or (beside and shutil.which("conda-build", path=beside))
    folder = os.path.dirname(os.path.realpath(found)) if found else ""
    needed = "{}.{}".format(*_OLDEST)
    fix = f"Run `conda install -n base -c conda-forge 'conda-build>={needed}' rattler-build`."
    if not found or not (conda := shutil.which("conda", path=folder)):
        raise TriarchError("found no conda-build.", fix)
    answer = process.run([found, "--version"], _SECONDS)
    if not (version := re.search(r"([0-9]+)\.([0-9]+)\S*", answer.output)):
        raise TriarchError(f"cannot ask {found} for its version: {answer.complaint()}", fix)
    if (int(version[1]), int(version[2])) < _OLDEST:
        what = f"{found} is version {version[0]}, and the recipe needs {needed} or newer."
        raise TriarchError(what, fix)
    builder = shutil.which("rattler-build", path=folder) or shutil.which("rattler-build")
    if not builder:
        raise TriarchError(f"found no rattler-build beside {found}.", fix)
    return Programs(conda, builder)


@functools.cache
def conda_forge_url(conda: str) -> str:
    """Returns conda-forge's URL under the user's .condarc, which rattler-build does not read."""
    answer = process.run([conda, "config", "--show-sources", "--json"], _SECONDS)
    alias, custom = "", ""
    for source in ({} if answer.failure else json.loads(answer.output or "{}")).values():
        alias = source.get("channel_alias", alias)
        custom = source.get("custom_channels", {}).get("conda-forge", custom)
    return f"{(custom or alias).rstrip('/')}/conda-forge".lstrip("/")


def conda_forge_has(spec: str) -> bool:
    command = [find().conda, "search", "--json", "--override-channels", "-c", "conda-forge", spec]
    answer = process.run(command, _SECONDS)
    if answer.failure and "PackagesNotFound" not in answer.output:
        raise TriarchError(f"cannot ask conda-forge for {spec}.", answer.complaint())
    return not answer.failure
