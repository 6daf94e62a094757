"""Builds under conda-build, rattler-build and cibuildwheel, which are for other machines."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from triarch._backends import GPU_BACKENDS
from triarch._model.errors import TriarchError
from triarch._model.machine import Machine, usable_cards
from triarch._model.request import Request

# rattler-build sets CONDA_BUILD too.
_TOOLS = {"CONDA_BUILD": "a conda build", "CIBUILDWHEEL": "a cibuildwheel build"}


def kind(request: Request) -> str:
    """Returns a phrase such as "a conda build", or "" for other builds or with snapshots."""
    if request.snapshots():
        return ""
    return next(
        (words for name, words in _TOOLS.items() if request.environment.get(name) == "1"), ""
    )


def _compilers(request: Request) -> Iterator[str]:
    """Yields the device compilers that the conda recipe or cibuildwheel's image provides."""
    if request.environment.get("CONDA_BUILD") == "1":
        prefixes = filter(None, map(request.environment.get, ("BUILD_PREFIX", "PREFIX")))
        folders = [os.path.join(prefix, "bin") for prefix in prefixes]
    else:
        folders = os.get_exec_path(request.environment)
    for gpu in GPU_BACKENDS.values():
        paths = (
            os.path.join(folder, name) for folder in folders for name in gpu.packages.COMPILERS
        )
        yield from filter(os.path.exists, paths)


def refuse_a_guess(request: Request, machines: Sequence[Machine]) -> None:
    """Refuses a package build that names no backend, if a card or a compiler suggests a GPU."""
    signs = [f"The builder has {card.name}" for card in usable_cards(machines)]
    signs += (f"It brings {path}" for path in _compilers(request))
    if signs:
        raise TriarchError(
            f"this is {kind(request)}, which is for other machines, and it names no GPU.",
            f"{signs[0]}, so a package for the CPU may not be what you mean.",
            "Name the architectures in TRIARCH_ARCH, or set TRIARCH_BACKEND=cpu.",
        )
