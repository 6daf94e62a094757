"""A compiler that was asked and found fit, and what it was asked."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from triarch.architectures import FAMILIES, Arch
from triarch.errors import suggestion
from triarch.settings import Request

SECONDS = 120.0  # for one question to a compiler, which may be on a slow shared file system


class Need(NamedTuple):
    """What must be built."""

    backend: str
    architectures: tuple[Arch, ...]
    also_main: bool = False  # and each main architecture that the compiler accepts
    detected: bool = False  # the hardware called for it; the user named no architecture
    driver_version: str = ""  # the oldest on the machines that it is for

    def optional(self) -> list[Arch]:
        """The architectures to build only if the compiler can."""
        named = {arch.name for arch in self.architectures}
        main = FAMILIES[self.backend].MAIN if self.also_main else ()
        return [Arch(name) for name in main if name not in named]

    def typo_hint(self, name: str) -> str:
        """For a name that neither Triarch nor the compiler knows."""
        known = FAMILIES[self.backend].KNOWN
        return "" if name.partition(":")[0] in known else " " + suggestion(name, known)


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


class UnfitError(Exception):
    """One compiler cannot meet the need. `fix` is a sentence without its full stop."""

    def __init__(self, reason: str, fix: str = "", wheel: str = "") -> None:
        super().__init__(reason)
        self.wheel = wheel  # a requirement that would mend it
        self.reason = reason.strip()
        self.fix = fix


class NoToolchainError(Exception):
    """No compiler can meet the need."""

    def __init__(
        self, reasons: list[str], fix: str, *, named: bool = False, wheel: str = ""
    ) -> None:
        super().__init__(*reasons)
        self.wheel = wheel
        self.reasons = reasons
        self.fix = fix
        self.named = named


class Vendor(Protocol):
    """Where one backend's compiler is found, and how it is questioned."""

    OPTION: str  # the CMake variable that names the compiler
    VARIABLE: str  # and the environment variable
    ROOTS: tuple[str, ...]  # settings that name an installation
    PROGRAMS: tuple[str, ...]  # within an installation
    USUAL: tuple[str, ...]  # patterns of installations
    WHEELS: tuple[str, ...]  # patterns of installations in site-packages
    LOCATOR: tuple[str, ...]  # a command of those wheels that prints the installation
    INSTALL: str

    def examine(self, candidate: Candidate, request: Request, need: Need) -> Toolchain:
        """Raises UnfitError if the candidate cannot meet the need."""
