"""What goes into a backend's conda packages."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple


class PackageOptions(NamedTuple):
    """The options of `triarch package`, and a function that asks whether conda-forge has a spec."""

    cuda_version: str | None = None
    hip_runtime: str | None = None
    conda_forge_has: Callable[[str], bool] = lambda _: True


class Variant(NamedTuple):
    """Values for the keys of recipe/conda_build_config.yaml, and conda-build's environment."""

    keys: dict[str, str]
    environment: dict[str, str]
    warnings: tuple[str, ...] = ()


class VirtualPackage(NamedTuple):
    """A virtual package that the conda plugin reports. Its name has no leading underscores."""

    name: str
    form: str  # the pattern that an overriding version must match
    example: str
    parent: str = ""  # the package without which this one is absent too
