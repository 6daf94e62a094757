"""What must be built, where compilers are found, and a compiler that can build it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from triarch._model.arch import Arch
from triarch._model.errors import suggestion
from triarch._model.request import Request

SECONDS = 120.0  # for one probe of a compiler, which may be on a slow shared file system


class BuildTarget(NamedTuple):
    """What must be built."""

    backend: str
    architectures: tuple[Arch, ...]
    optional: tuple[Arch, ...] = ()  # to build too, each if the compiler can
    also_main: bool = False  # the user asked for `all`
    detected: bool = False  # the hardware called for it; the user named no architecture
    driver_version: str = ""  # the oldest on the machines that it is for
    known: tuple[str, ...] = ()  # all of the backend's architectures

    def typo_hint(self, name: str) -> str:
        """For a name that neither Triarch nor the compiler knows."""
        return "" if name.partition(":")[0] in self.known else " " + suggestion(name, self.known)


class Candidate(NamedTuple):
    """A program that may be a backend's compiler."""

    path: str
    origin: str
    named: bool = False  # by the user, so no other may be tried


class Toolchain(NamedTuple):
    """A compiler, and what it needs to build the architectures with the sort library."""

    compiler: str
    title: str  # such as "nvcc 13.0 (from PATH)"
    root: str
    architectures: tuple[Arch, ...]
    flags: tuple[str, ...] = ()  # beyond those for the language and the architectures
    sort_include_dirs: tuple[str, ...] = ()
    runtime_library: str = ""
    newer_libstdcxx: str = ""  # that the runtime needs in place of the host compiler's
    host_compiler: str = ""
    tool_dir: str = ""  # must be on PATH when compiling
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    toolkit: int = 0  # CUDA's major version
    version: str = ""  # of the toolkit, such as 13.0 for CUDA, 7.2 for ROCm and 2025.3 for oneAPI
    compile_only: bool = False  # what it builds must not be run
    links: bool = False  # the compiler must link its own objects


class UnsuitableError(Exception):
    """One compiler cannot build the target. `fix` is a sentence without its full stop."""

    def __init__(self, reason: str, fix: str = "", wheel: str = "") -> None:
        super().__init__(reason)
        self.wheel = wheel  # a requirement that would mend it
        self.reason = reason.strip()
        self.fix = fix


class NoToolchainError(Exception):
    """No compiler can build the target."""

    def __init__(
        self, reasons: list[str], fix: str, *, named: bool = False, wheel: str = ""
    ) -> None:
        super().__init__(*reasons)
        self.wheel = wheel
        self.reasons = reasons
        self.fix = fix
        self.named = named


@dataclass
class ToolchainSource:
    """Where one backend's compiler is found, and how it is probed."""

    option: str  # the CMake variable that names the compiler
    variable: str  # and the environment variable
    roots: tuple[str, ...]  # settings that name an installation
    programs: tuple[str, ...]  # within an installation
    usual: tuple[str, ...]  # patterns of installations
    install: str  # how to get one
    # Raises UnsuitableError if the candidate cannot build the target.
    probe: Callable[[Candidate, Request, BuildTarget], Toolchain]
    more_variables: tuple[str, ...] = ()  # that the probe reads
    wheels: tuple[str, ...] = ()  # patterns of installations in site-packages
    locator: tuple[str, ...] = ()  # a command of those wheels that prints the installation
    # The requirement that would bring a compiler for the target, and a sentence about it.
    compiler_wheel: Callable[[BuildTarget], tuple[str, str]] | None = None
