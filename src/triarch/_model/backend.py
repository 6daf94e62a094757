"""The interface of a backend. Each protocol is implemented by a module in the backend's folder."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from triarch._model.arch import Arch
from triarch._model.family import Family
from triarch._model.image import Bundle, Image
from triarch._model.kokkos import KokkosBuild
from triarch._model.language import DeviceLanguage
from triarch._model.library import Library
from triarch._model.machine import Device, Vendor
from triarch._model.package import PackageOptions, Variant, VirtualPackage
from triarch._model.pytorch import PyTorchSupport
from triarch._model.region import Region
from triarch._model.request import Request
from triarch._model.toolchain import BuildTarget, Toolchain, ToolchainSource

if TYPE_CHECKING:
    from triarch._model.plan import Plan


# A Runner adds -o and a file to a command, runs it, and returns that file's content.
Runner = Callable[[list[str]], bytes]


class Architectures(Protocol):
    """arch.py: the names of a backend's architectures."""

    KNOWN: tuple[str, ...]
    CARDS: dict[str, str]  # architecture -> the cards that have it, with commas between
    # This regular expression finds a flag that names an architecture. CMake and Python both use it.
    IN_FLAGS: str

    def read(self, word: str) -> Arch | None:
        """Returns the architecture that a lower-case word spells, if it is known or newer."""

    def respell(self, word: str, setting: str) -> list[str]:
        """Translates another tool's word into words that `read` or `group` takes, if it can.

        `setting` is the variable that holds the word, as tools disagree on what some words mean.
        """

    def group(self, word: str) -> tuple[Arch, ...]:
        """Expands a word such as `all`. A build takes the members that its compiler supports."""

    def in_flags(self, flags: str) -> list[str]:
        """Returns words for the architectures that these compiler flags ask for."""

    def base(self, name: str) -> str:
        """Returns a key that two architectures share if no compiler builds both at once."""

    def age(self, name: str) -> tuple[int, ...]:
        """Returns a key that sorts older architectures first."""

    def runs_on(self, name: str, card: str) -> bool:
        """Returns whether code built for `name` runs on a card of architecture `card`."""


class Detector(Protocol):
    """detect.py: the vendor's cards in a machine."""

    VENDOR: Vendor
    # A snapshot keeps these environment variables even if the machine has no card that they affect.
    VARIABLES: tuple[str, ...]

    def devices(self, system: Any, cards: Sequence[Any]) -> list[Device]:
        """Returns each of the vendor's cards with its state, given a SystemReader and PCI cards."""


class FlagWriter(Protocol):
    """flags.py: how a plan is written for compilers and build systems."""

    def compile_flags(self, plan: Plan) -> list[str]:
        """Returns device sources' flags, apart from language, architectures and include folders."""

    def language_flags(self, plan: Plan) -> list[str]:
        """Returns the flags for the language and the architectures, which CMake adds by itself."""

    def link_flags(self, plan: Plan) -> list[str]:
        """Returns the flags for linking device objects with the plan's linker."""

    def cmake_variables(self, plan: Plan) -> dict[str, str]:
        """Returns the plan as CMake's own variables."""

    def environment(self, plan: Plan) -> dict[str, str]:
        """Returns the environment variables that CMake, PyTorch and Make builds read."""

    def kokkos(self, plan: Plan, shell: Mapping[str, str]) -> KokkosBuild:
        """Returns how Kokkos follows the plan, in a build that has the environment `shell`."""


class CMakeLanguage(Protocol):
    """cmake.py: how CMake builds the backend's device sources, and which options they can take."""

    def describe(self, plan: Plan) -> DeviceLanguage:
        """Returns the CMake language for a plan, which must have its compiler."""

    def host_forms(self, option: tuple[str, ...]) -> list[tuple[str, ...]]:
        """Returns the forms in which the device compiler may take a host option, the best first."""

    def openmp_forms(self, flags: tuple[str, ...], family: str) -> list[tuple[str, ...]]:
        """Returns the ways to give a device source the OpenMP of a host compiler's `family`."""


class OpenMpOffload(Protocol):
    """openmp.py: offload by the project's own compilers, to the architectures in `names`."""

    # This maps a compiler family to advice on what to install, as a sentence with no full stop.
    INSTALL: dict[str, str]

    def flags(self, names: Sequence[str]) -> dict[str, list[str]]:
        """Returns the flags of each compiler family that can offload, the usual family first."""

    def toolkit_flags(self, tools: Toolchain) -> list[str]:
        """Returns the flags that point a clang at the plan's toolkit."""

    def attempts(self, names: Sequence[str], family: str, language: str) -> list[list[str]]:
        """Returns the sets of flags to try with an installed compiler, the best first."""

    def holds_code(self, program: bytes, names: Sequence[str], family: str) -> bool:
        """Returns whether a linked program has device code for all the architectures."""


class LibraryFinder(Protocol):
    """libraries.py: the vendor's runtime and maths libraries."""

    def find(self, name: str, tools: Toolchain, request: Request) -> Library:
        """Returns one of `library.NAMES` from that toolkit alone, or raises UnsuitableError."""


class DeviceLinker(Protocol):
    """separable.py: links relocatable device code, where CMake does not."""

    OWN_OPTIONS: tuple[str, ...]  # prefixes of the options that a host compiler cannot take
    HOST_OPTIONS: tuple[str, ...]  # added to the host link that takes the result of `link`

    def targets(self, code: Region) -> frozenset[str]:
        """Returns the targets that an object has relocatable code for; none if it is linked."""

    def link(self, run: Runner, compiler: list[str], objects: dict[str, frozenset[str]]) -> bytes:
        """Links the device code of `objects` (path -> `targets`), and returns a host object."""


class BinaryReader(Protocol):
    """binary.py: the backend's device code in a file."""

    ELF_MACHINE: int  # the e_machine of the backend's machine code
    SECTIONS: tuple[str, ...]  # name prefixes of the backend's sections in a host file
    MAGICS: tuple[bytes, ...]  # first bytes of the backend's own files that a wheel may hold

    def machine_code(self, data: bytes) -> Image:
        """Reads an ELF file that is for one of the backend's GPUs."""

    def in_file(self, file: Region) -> Iterator[Bundle]:
        """Yields the bundles of a file in one of the backend's own formats, and else nothing."""

    def in_sections(self, sections: list[tuple[str, Region]]) -> Iterator[Bundle | Image]:
        """Yields bundles, or single images where the sections do not tell which share a source."""


class Packager(Protocol):
    """packages.py: the backend in conda and in wheels."""

    COMPILERS: tuple[str, ...]  # programs that a recipe installs only to build for these GPUs
    VIRTUAL_PACKAGES: tuple[VirtualPackage, ...]

    def toolchain(self, target: BuildTarget, options: PackageOptions) -> Toolchain | None:
        """Returns the toolchain that conda-forge will supply, or None to use this machine's."""

    def variant(self, plan: Plan, request: Request, options: PackageOptions) -> Variant:
        """Returns the conda variant, whose overrides let a machine without the GPU test it."""

    def variant_cards(self, properties: dict[str, dict[str, list[str]]]) -> list[str]:
        """Returns the architectures for which installers pick a wheel with these properties.

        The properties are those of PEP 825.
        """

    def virtual_versions(self, cards: Sequence[Device]) -> dict[str, str]:
        """Returns the virtual packages' versions for one or more of the vendor's usable cards."""


@dataclass(frozen=True, eq=False)
class Backend:
    """The parts that every backend has, including the CPU's."""

    name: str
    sort_library: str
    flags: FlagWriter
    openmp: OpenMpOffload
    cmake: CMakeLanguage

    is_gpu: ClassVar[bool] = False


@dataclass(frozen=True, eq=False)
class GpuBackend(Backend):
    """The backend for one vendor's GPUs."""

    family: Family
    toolchain: ToolchainSource
    binary: BinaryReader
    libraries: LibraryFinder
    packages: Packager
    pytorch: PyTorchSupport
    example: str  # an architecture, for messages
    # These wrong names for the backend are refused, but the error suggests it, as for the vendor's
    # name.
    misnomers: tuple[str, ...] = ()
    arch_options: tuple[str, ...] = ()  # CMake's own settings, which may imply the backend
    arch_variables: tuple[str, ...] = ()  # other tools' settings, which never imply the backend
    # This tells whether CMake or the vendor's package wrote a cache entry, given the entry's name
    # and the project's variables.
    is_cmake_default: Callable[[str, Mapping[str, str]], bool] = lambda _name, _variables: False
    device_linker: DeviceLinker | None = None
    # Symbols with these prefixes tie relocatable objects to their linked device code.
    device_link_symbols: tuple[str, ...] = ()
    nonuniform_grids: bool = False
    embedded_ptx: Callable[[Sequence[Arch]], tuple[str, ...]] | None = None

    is_gpu: ClassVar[bool] = True

    @property
    def vendor(self) -> Vendor:
        return self.family.detect.VENDOR

    @property
    def arch(self) -> Architectures:
        return self.family.arch

    @property
    def settings(self) -> tuple[str, ...]:
        """Returns the names of all settings that choose the architectures and the toolchain."""
        return (*self.arch_options, *self.arch_variables, *self.toolchain.settings)

    def merged(self, architectures: Iterable[Arch]) -> tuple[Arch, ...]:
        """Returns each architecture once, oldest first. A request for PTX outweighs one without."""
        ptx: dict[str, bool | None] = {}
        for name, wanted in architectures:
            ptx[name] = ptx.get(name) or (ptx.get(name) if wanted is None else wanted)
        return tuple(Arch(name, ptx[name]) for name in self.family.oldest_first(ptx))
