"""What goes into a backend's conda packages."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple


class PackageOptions(NamedTuple):
    """What `triarch package` was told, and a way to ask conda-forge for a spec."""

    cuda_version: str | None = None
    hip_runtime: str | None = None
    conda_forge_has: Callable[[str], bool] = lambda _: True


class Variant(NamedTuple):
    """Values for the keys of recipe/conda_build_config.yaml, and conda-build's environment."""

    keys: dict[str, str]
    environment: dict[str, str]
    warnings: tuple[str, ...] = ()


class VirtualPackage(NamedTuple):
    """One that the conda plugin reports, without its leading underscores."""

    name: str
    form: str  # a pattern for an override
    example: str
    parent: str = ""  # the package without which this one is absent too
