"""What is known of a vendor's GPUs at run time, as when a wheel is imported."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from triarch._model.backend import Architectures, Detector


class Runtime(NamedTuple):
    """Where a vendor's shared libraries are, on the machine that imports a wheel."""

    libraries: str  # a pattern for the start of their names
    variables: tuple[str, ...]  # environment variables that name an installation
    wheels: tuple[str, ...]  # patterns of folders in site-packages
    usual: tuple[str, ...]  # patterns of installations
    in_pytorch: str = ""  # a file that marks a PyTorch that loads these libraries from `wheels`


class Family(NamedTuple):
    """How one vendor's cards are found, and which code runs on them."""

    detect: Detector
    arch: Architectures
    runtime: Runtime
    aliases: tuple[str, ...] = ()  # other names that are accepted for the backend
    portable_arch: str = ""  # an architecture that runs on any of the vendor's devices
    least_driver: Callable[[int], int] | None = None  # toolkit's major version -> oldest driver

    def oldest_first(self, names: Iterable[str]) -> tuple[str, ...]:
        """Returns the architectures in order of age, each once."""
        return tuple(sorted(set(names), key=lambda name: (self.arch.age(name), name)))
