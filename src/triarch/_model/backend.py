"""All that differs from one backend to another. Each protocol is a module in its folder."""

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


# Runs a command, to which it adds -o and a file, and gives that file's content.
Runner = Callable[[list[str]], bytes]


class Architectures(Protocol):
    """arch.py: the names of a backend's architectures."""

    KNOWN: tuple[str, ...]
    CARDS: dict[str, str]  # architecture -> the cards that have it, with commas between
    IN_FLAGS: str  # finds a compiler flag that names one, in CMake's and Python's syntax alike

    def read(self, word: str) -> Arch | None:
        """The architecture that a lower-case word spells, if it is known or newer than those."""

    def respell(self, word: str, setting: str) -> list[str]:
        """Another tool's word in words that `read` or `group` takes; else nothing.

        `setting` is the variable that it is in, as tools disagree on what some words mean.
        """

    def group(self, word: str) -> tuple[Arch, ...]:
        """What a word such as `all` stands for, of which a build has those that it can."""

    def in_flags(self, flags: str) -> list[str]:
        """Words for the architectures that the compiler is told to build by these flags."""

    def base(self, name: str) -> str:
        """What two names share if no compiler builds both at once."""

    def age(self, name: str) -> tuple[int, ...]:
        """A key that sorts older architectures first."""

    def runs_on(self, name: str, card: str) -> bool:
        """Whether code built for `name` runs on a card of architecture `card`."""


class Detector(Protocol):
    """detect.py: the vendor's cards in a machine."""

    VENDOR: Vendor
    VARIABLES: tuple[str, ...]  # that a snapshot keeps even where there is no card for them to hide

    def devices(self, system: Any, cards: Sequence[Any]) -> list[Device]:
        """Every card with its state, from a SystemReader and the vendor's PCI functions."""


class FlagWriter(Protocol):
    """flags.py: how a plan is written for compilers and build systems."""

    def compile_flags(self, plan: Plan) -> list[str]:
        """What device sources need beyond their language, architectures and include folders."""

    def language_flags(self, plan: Plan) -> list[str]:
        """The language and the architectures, which CMake would add by itself."""

    def link_flags(self, plan: Plan) -> list[str]:
        """For linking device objects with the plan's linker."""

    def cmake_variables(self, plan: Plan) -> dict[str, str]:
        """CMake's own variables."""

    def environment(self, plan: Plan) -> dict[str, str]:
        """The environment variables that CMake, PyTorch and Make builds read."""

    def kokkos(self, plan: Plan, shell: Mapping[str, str]) -> KokkosBuild:
        """How Kokkos follows the plan, in a build that has the environment `shell`."""


class CMakeLanguage(Protocol):
    """cmake.py: how CMake builds the backend's device sources, and which options they can take."""

    def describe(self, plan: Plan) -> DeviceLanguage:
        """For a plan that has its compiler."""

    def host_forms(self, option: tuple[str, ...]) -> list[tuple[str, ...]]:
        """The ways to try of giving the device compiler an option of the host's, the best first."""

    def openmp_forms(self, flags: tuple[str, ...], family: str) -> list[tuple[str, ...]]:
        """The ways to try of giving a device source the OpenMP of a host compiler's `family`."""


class OpenMpOffload(Protocol):
    """openmp.py: offload by the project's own compilers, to the architectures in `names`."""

    INSTALL: dict[str, str]  # family of compilers -> what it needs, as a sentence with no full stop

    def flags(self, names: Sequence[str]) -> dict[str, list[str]]:
        """For each family of compilers that can; the usual first."""

    def toolkit_flags(self, tools: Toolchain) -> list[str]:
        """Those that show a clang the plan's toolkit."""

    def attempts(self, names: Sequence[str], family: str, language: str) -> list[list[str]]:
        """The flags to try with a compiler that is at hand, the best first."""

    def holds_code(self, program: bytes, names: Sequence[str], family: str) -> bool:
        """Whether a linked program has device code for them all."""


class LibraryFinder(Protocol):
    """libraries.py: the vendor's runtime and maths libraries."""

    def find(self, name: str, tools: Toolchain, request: Request) -> Library:
        """Returns one of `library.NAMES` from that toolkit alone, or raises UnsuitableError."""


class DeviceLinker(Protocol):
    """separable.py: links relocatable device code, where CMake does not."""

    OWN_OPTIONS: tuple[str, ...]  # how those start that a host compiler cannot take
    HOST_OPTIONS: tuple[str, ...]  # for the link that takes the result

    def targets(self, code: Region) -> frozenset[str]:
        """What an object has relocatable code for; nothing if its code is linked."""

    def link(self, run: Runner, compiler: list[str], objects: dict[str, frozenset[str]]) -> bytes:
        """An object for the host, with the code of those whose paths and `targets` are given."""


class BinaryReader(Protocol):
    """binary.py: the backend's device code in a file."""

    ELF_MACHINE: int  # of its machine code
    SECTIONS: tuple[str, ...]  # how the names of its sections in a host file start
    MAGICS: tuple[bytes, ...]  # how those of its own files start that a wheel may hold

    def machine_code(self, data: bytes) -> Image:
        """An ELF file for one of its GPUs."""

    def in_file(self, file: Region) -> Iterator[Bundle]:
        """Nothing, unless the file is of one of the backend's own formats."""

    def in_sections(self, sections: list[tuple[str, Region]]) -> Iterator[Bundle | Image]:
        """An image comes alone where the sections do not tell which are of one source."""


class Packager(Protocol):
    """packages.py: the backend in conda and in wheels."""

    COMPILERS: tuple[str, ...]  # programs that a recipe brings only to build for its GPUs
    VIRTUAL_PACKAGES: tuple[VirtualPackage, ...]

    def toolchain(self, target: BuildTarget, options: PackageOptions) -> Toolchain | None:
        """The one that conda-forge will bring, or None where this machine's must serve."""

    def variant(self, plan: Plan, request: Request, options: PackageOptions) -> Variant:
        """Its overrides let the packages be tested on a machine without the GPU."""

    def variant_cards(self, properties: dict[str, dict[str, list[str]]]) -> list[str]:
        """The architectures for which an installer picks a wheel with these PEP 825 properties."""

    def virtual_versions(self, cards: Sequence[Device]) -> dict[str, str]:
        """The versions of its virtual packages, for one or more of the vendor's usable cards."""


@dataclass(frozen=True, eq=False)
class Backend:
    """What even the CPU has."""

    name: str
    sort_library: str
    flags: FlagWriter
    openmp: OpenMpOffload
    cmake: CMakeLanguage

    is_gpu: ClassVar[bool] = False


@dataclass(frozen=True, eq=False)
class GpuBackend(Backend):
    """A vendor's GPUs."""

    family: Family
    toolchain: ToolchainSource
    binary: BinaryReader
    libraries: LibraryFinder
    packages: Packager
    pytorch: PyTorchSupport
    example: str  # an architecture, for messages
    misnomers: tuple[str, ...] = ()  # that only get it suggested, as the vendor's name does
    arch_options: tuple[str, ...] = ()  # CMake's own settings, which may imply the backend
    arch_variables: tuple[str, ...] = ()  # other tools', which never do
    # Whether CMake or the vendor's package wrote this cache entry, given the project's variables.
    is_cmake_default: Callable[[str, Mapping[str, str]], bool] = lambda _name, _variables: False
    device_linker: DeviceLinker | None = None
    # How the names start that tie relocatable objects to their linked device code.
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
        """The names of all that choose its architectures and its toolchain."""
        return (*self.arch_options, *self.arch_variables, *self.toolchain.settings)

    def merged(self, architectures: Iterable[Arch]) -> tuple[Arch, ...]:
        """Oldest first and each once. A request for PTX outweighs one without."""
        ptx: dict[str, bool | None] = {}
        for name, wanted in architectures:
            ptx[name] = ptx.get(name) or (ptx.get(name) if wanted is None else wanted)
        return tuple(Arch(name, ptx[name]) for name in self.family.oldest_first(ptx))
