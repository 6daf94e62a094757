"""What a program that only runs, such as a wheel that is imported, knows of a vendor's GPUs."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from triarch._model.backend import Architectures, Detector


class Runtime(NamedTuple):
    """Where a vendor's shared libraries are, on the machine that imports a wheel."""

    libraries: str  # a pattern for the start of their names
    variables: tuple[str, ...]  # that name an installation
    wheels: tuple[str, ...]  # patterns of folders in site-packages
    usual: tuple[str, ...]  # patterns of installations
    in_pytorch: str = ""  # a file of a PyTorch that takes these libraries from the `wheels`


class Family(NamedTuple):
    """How one vendor's cards are found, and which code runs on them."""

    detect: Detector
    arch: Architectures
    runtime: Runtime
    aliases: tuple[str, ...] = ()  # that are accepted for the backend's name
    portable_arch: str = ""  # that runs on any of its devices
    least_driver: Callable[[int], int] | None = None  # for a major version of its toolkit

    def oldest_first(self, names: Iterable[str]) -> tuple[str, ...]:
        """Returns the architectures in order of age, each once."""
        return tuple(sorted(set(names), key=lambda name: (self.arch.age(name), name)))
