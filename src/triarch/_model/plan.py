"""What to build, with what, and why."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from triarch._model.arch import Arch
from triarch._model.backend import Backend, GpuBackend
from triarch._model.errors import TriarchError, printable
from triarch._model.library import Library
from triarch._model.machine import Device
from triarch._model.pytorch import PyTorch
from triarch._model.toolchain import Command, Toolchain

FORMAT = 1
FORMAT_OF_SEVERAL = 2  # a list of plans, one for each vendor
# The build backend and the tuner set this variable to have CMake's planner save its plan.
PLAN_FILE = "_TRIARCH_PLAN_FILE"
_ANY_HOST_COMPILER = Command("c++")


class DeviceSelection(NamedTuple):
    """Whether the build is for a card, and why."""

    device: Device
    selected: bool
    reason: str


class Plan(NamedTuple):
    """The backend, architectures and toolchain that were chosen for a build, with the reasons.

    `toolchain` is None for the CPU, and where none was found or looked for.

    `missing` has the error for each part that cannot be used, which whoever needs that part raises.
    Its keys are "sort" and those of `library.NAMES`. With no usable device compiler, the only key
    is "compiler", and only triarch::openmp works.
    """

    target: Backend
    backend_reason: str
    architectures: tuple[Arch, ...] = ()
    arch_reason: str = ""
    selections: tuple[DeviceSelection, ...] = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    toolchain: Toolchain | None = None
    fell_back: bool = False  # whether the CPU was chosen although the user did not name it
    profiles: tuple[str, ...] = ()  # for the targets that name none of their own
    unheeded: tuple[str, ...] = ()  # the notes that report settings with no effect
    profile_flags: tuple[str, ...] = ()
    host_compiler: Command = _ANY_HOST_COMPILER
    missing: Mapping[str, TriarchError] = MappingProxyType({})
    libraries: Mapping[str, Library] = MappingProxyType({})  # those of `library.NAMES` that exist
    pytorch: PyTorch | None = None  # the PyTorch that the plan follows

    def require(self, *parts: str) -> None:
        """Raises the error of the first of these parts that is missing."""
        for part in parts:
            if part in self.missing:
                raise self.missing[part]

    @property
    def backend(self) -> str:
        """Returns the backend's name."""
        return self.target.name

    @property
    def compiler(self) -> Command:
        """Returns the compiler of device sources."""
        return self.toolchain.command if self.toolchain else self.host_compiler

    @property
    def linker(self) -> Command:
        """Returns the compiler that links device objects."""
        return self.compiler if self.toolchain and self.toolchain.links else self.host_compiler

    @property
    def names(self) -> tuple[str, ...]:
        """Returns the architectures' names, oldest first."""
        return tuple(arch.name for arch in self.architectures)

    @property
    def ptx(self) -> tuple[str, ...]:
        """Returns the PTX to embed, such as compute_90."""
        embedded = self.target.embedded_ptx if isinstance(self.target, GpuBackend) else None
        return embedded(self.architectures) if embedded else ()

    @property
    def tools(self) -> Toolchain:
        """Returns the toolchain, or raises an error if the plan has none."""
        self.require("compiler")
        if self.toolchain is None:
            raise ValueError(f"this {self.backend} plan was made without a toolchain")
        return self.toolchain

    @property
    def include_dirs(self) -> list[str]:
        """Returns the include folders of the sort library and the vendor's libraries."""
        folders = (folder for found in self.libraries.values() for folder in found.include_dirs)
        return list(dict.fromkeys([*self.tools.sort_include_dirs, *folders]))

    @property
    def spelling(self) -> tuple[str, ...]:
        """Returns words for TRIARCH_ARCH that reproduce these architectures and this PTX."""
        if isinstance(self.target, GpuBackend):
            plain = tuple(filter(None, map(self.target.arch.read, self.names)))
            if self._replace(architectures=plain).ptx == self.ptx:
                return self.names
        suffixes = {None: "", True: "+PTX", False: "-real"}
        return tuple(name + suffixes[ptx] for name, ptx in self.architectures)

    def device_flags(self, include_dir: str, standard: int = 17) -> list[str]:
        """Returns all flags for a device source, except the user's own and the profiles'."""
        writer, folders = self.target.flags, self.toolchain and self.toolchain.sort_include_dirs
        return [
            f"-std=c++{standard}",
            *writer.language_flags(self),
            *writer.compile_flags(self),
            f"-I{include_dir}",
            *(word for folder in folders or () for word in ("-isystem", folder)),
        ]

    def caveats(self) -> tuple[str, ...]:
        """Returns the warnings and notes that must be printed where the summary is not shown."""
        fallback = [f"The backend is cpu: {self.backend_reason}."] if self.fell_back else []
        return (*self.warnings, *fallback, *self._lack_of_sort(), *self.unheeded)

    def _lack_of_sort(self) -> list[str]:
        return [self.missing["sort"].as_sentences()] if "sort" in self.missing else []

    def summary(self) -> list[str]:
        """Returns the choice and its reasons, in a few lines."""
        rows = [("backend", f"{self.backend} ({self.backend_reason})")]
        if self.target.is_gpu:
            rows.append(
                ("architectures", f"{' '.join(self.names) or 'unknown'} ({self.arch_reason})")
            )
        if self.toolchain:
            rows.append(("compiler", f"{self.toolchain.title}: {self.toolchain.compiler}"))
        rows.append(("sort library", self.target.sort_library))
        if self.pytorch:
            rows.append(("PyTorch", f"{self.pytorch.version}: {self.pytorch.folder}"))
        if self.profiles:
            rows.append(("profiles", " ".join(self.profiles)))
        rows += [("note", note) for note in (*self.notes, *self._lack_of_sort())]
        return [f"{label + ':':<15}{printable(text)}" for label, text in rows]

    def as_json(self) -> dict[str, object]:
        """Returns the plan in the form that `--json` prints."""
        toolchain = self.toolchain
        return {
            "format": FORMAT,
            "backend": self.backend,
            "architectures": list(self.names),
            "ptx": list(self.ptx),
            "sort_library": self.target.sort_library,
            "compiler": toolchain.compiler if toolchain else None,
            "profiles": list(self.profiles),
            **({"torch": self.pytorch.as_json()} if self.pytorch else {}),
            "reasons": {"backend": self.backend_reason, "architectures": self.arch_reason},
            "notes": [*self.warnings, *self.notes, *self._lack_of_sort()],
            "warnings": list(self.warnings),
            "missing": {part: error.as_sentences() for part, error in self.missing.items()},
            "devices": [
                {
                    "vendor": device.vendor.name,
                    "name": device.name,
                    "arch": device.arch,
                    "address": device.address or None,
                    "integrated": device.integrated,
                    "selected": selected,
                    "reason": reason,
                    **({"snapshot": device.snapshot} if device.snapshot else {}),
                }
                for device, selected, reason in self.selections
            ],
        }
