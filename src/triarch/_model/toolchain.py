"""What must be built, where compilers are found, and a compiler that can build it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from triarch._model.arch import Arch, chip_suggestion
from triarch._model.request import Request

SECONDS = 120.0  # for one probe of a compiler, which may be on a slow shared file system


class BuildTarget(NamedTuple):
    """What must be built."""

    backend: str
    architectures: tuple[Arch, ...]
    optional: tuple[Arch, ...] = ()  # also built, each only if the compiler supports it
    groups: frozenset[str] = frozenset()  # such as `all`, from which the optional ones come
    detected: bool = False  # whether the architectures come from the hardware, not the user
    driver_version: str = ""  # the oldest driver on the target machines
    known: tuple[str, ...] = ()  # all of the backend's architectures
    toolkit: str = ""  # PyTorch's toolkit version, if the build must match it

    def typo_hint(self, name: str) -> str:
        """Returns a spelling hint to append to an error, for a name that Triarch does not know."""
        known = name.partition(":")[0] in self.known
        return "" if known else f" {chip_suggestion(name, self.known)}".rstrip()


class Command(NamedTuple):
    """A compiler as CMake lets one be named: with a launcher before it, and arguments after."""

    program: str
    arguments: tuple[str, ...] = ()
    launcher: tuple[str, ...] = ()

    @property
    def words(self) -> list[str]:
        return [*self.launcher, self.program, *self.arguments]


class Candidate(NamedTuple):
    """A program that may be a backend's compiler."""

    path: str
    origin: str
    named: bool = False  # whether the user named it, in which case no other may be tried
    arguments: tuple[str, ...] = ()
    launcher: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.path} (from {self.origin})"

    def toolchain(self, title: str, root: str) -> Toolchain:
        """Returns a toolchain with this compiler, for the probe to fill in."""
        return Toolchain(self.path, title, root, (), self.arguments, self.launcher)


class Toolchain(NamedTuple):
    """A compiler, and what it needs to build the architectures with the sort library."""

    compiler: str
    title: str  # such as "nvcc 13.0 (from PATH)"
    root: str
    architectures: tuple[Arch, ...]
    arguments: tuple[str, ...] = ()  # arguments that the user gave with the compiler
    launcher: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()  # needed in every use of the compiler, even in CMake's checks
    includes: tuple[str, ...] = ()  # Triarch's headers that each source must start with
    sort_include_dirs: tuple[str, ...] = ()
    runtime_library: str = ""
    newer_libstdcxx: str = ""  # a libstdc++ that the runtime needs in place of the host compiler's
    host_compiler: str = ""
    tool_dir: str = ""  # must be on PATH when compiling
    parts: tuple[str, ...] = ()  # other paths that the toolchain uses, which a setting may name
    standards: tuple[int, ...] = (17,)  # the supported C++ standards, oldest first
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    toolkit: int = 0  # CUDA's major version
    version: str = ""  # of the toolkit, such as 13.0 for CUDA, 7.2 for ROCm and 2025.3 for oneAPI
    links: bool = False  # the compiler must link its own objects
    sort_obstacle: UnsuitableError | None = None  # why the sort library cannot be used

    @property
    def command(self) -> Command:
        return Command(self.compiler, self.arguments, self.launcher)


# A BuildCommand returns the command with which the build would compile a device source with a
# toolchain, without the source file.
BuildCommand = Callable[[Toolchain], list[str]]


class UnsuitableError(Exception):
    """A compiler or a library cannot be used. `fix` is a sentence without its full stop."""

    def __init__(self, reason: str, fix: str = "", wheel: str = "") -> None:
        super().__init__(reason)
        self.wheel = wheel  # a pip requirement that would fix the problem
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

    language: str  # as in CMAKE_<language>_COMPILER, <language>CXX and <language>FLAGS
    roots: tuple[str, ...]  # settings that name an installation
    programs: tuple[str, ...]  # paths of the compiler within an installation
    usual: tuple[str, ...]  # patterns of installations
    install: str  # advice on how to install the compiler
    toolkit_name: str  # as in "CUDA 12"
    # This returns advice on which version would build the target, and how to get it without root.
    without_root: Callable[[BuildTarget], str]
    # This raises UnsuitableError if the candidate cannot build the target.
    probe: Callable[[Candidate, Request, BuildTarget, BuildCommand], Toolchain]
    more_compilers: tuple[str, ...] = ()  # other tools' settings that name the compiler
    parts: tuple[str, ...] = ()  # settings that name a part, such as the host compiler
    part_flags: dict[str, str] = field(default_factory=dict)  # flag -> the setting that it acts as
    flag_variables: tuple[str, ...] = ()  # variables from which the compiler itself reads flags
    ignored: dict[str, str] = field(default_factory=dict)  # setting -> why it has no effect
    harmless: tuple[str, ...] = ()  # values of `ignored` settings that match what is built anyway
    self_contained: bool = True  # an installation always holds its compiler
    flags_replace_plan: bool = False  # the compiler heeds only the last flag with architectures
    wheels: tuple[str, ...] = ()  # patterns of installations in site-packages
    locator: tuple[str, ...] = ()  # a command from the `wheels` that prints the installation
    # This returns the pip requirement that would supply a compiler for the target, and a sentence
    # about it.
    compiler_wheel: Callable[[BuildTarget], tuple[str, str]] | None = None
    # This returns the pip requirements that add some of `library.NAMES` to that compiler.
    library_wheels: Callable[[Sequence[str]], list[str]] = lambda _names: []

    @property
    def compilers(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Returns the options and the environment variables that name the compiler."""
        return (f"CMAKE_{self.language}_COMPILER",), (f"{self.language}CXX", *self.more_compilers)

    @property
    def settings(self) -> tuple[str, ...]:
        options, variables = self.compilers
        return (*options, *variables, *self.roots, *self.parts, *self.ignored)
