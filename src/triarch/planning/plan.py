"""What to build, with what, and why."""

from __future__ import annotations

from triarch.architectures import Arch, cuda
from triarch.backends import SORT_LIBRARY, VENDOR
from triarch.errors import printable
from triarch.hardware import Device
from triarch.record import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from triarch.toolchains import Toolchain

FORMAT = 1


class Verdict(NamedTuple):
    """Whether the build is for a card, and why."""

    device: Device
    selected: bool
    reason: str


class Plan(NamedTuple):
    """A decision. `toolchain` is None for the CPU, and where none was looked for."""

    backend: str
    backend_reason: str
    architectures: tuple[Arch, ...] = ()
    arch_reason: str = ""
    verdicts: tuple[Verdict, ...] = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    toolchain: Toolchain | None = None
    fell_back: bool = False  # to the CPU, which the user did not name

    @property
    def names(self) -> tuple[str, ...]:
        """The architectures' names, oldest first."""
        return tuple(arch.name for arch in self.architectures)

    @property
    def ptx(self) -> tuple[str, ...]:
        """The PTX to embed, such as compute_90."""
        return cuda.with_ptx(self.architectures) if self.backend == "cuda" else ()

    @property
    def tools(self) -> Toolchain:
        """The toolchain of a plan that must have one."""
        if self.toolchain is None:
            raise ValueError(f"this {self.backend} plan was made without a toolchain")
        return self.toolchain

    def doubts(self) -> tuple[str, ...]:
        """What must be said where the summary is not shown."""
        fallback = [f"The backend is cpu: {self.backend_reason}."] if self.fell_back else []
        return (*self.warnings, *fallback)

    def summary(self) -> list[str]:
        """The choice and its reasons, in a few lines."""
        rows = [("backend", f"{self.backend} ({self.backend_reason})")]
        if self.backend != "cpu":
            rows.append(
                ("architectures", f"{' '.join(self.names) or 'unknown'} ({self.arch_reason})")
            )
        if self.toolchain:
            rows.append(("compiler", f"{self.toolchain.title}: {self.toolchain.compiler}"))
        rows.append(("sort library", SORT_LIBRARY[self.backend]))
        rows += [("note", note) for note in self.notes]
        return [f"{label + ':':<15}{printable(text)}" for label, text in rows]

    def as_json(self) -> dict[str, object]:
        """The form that `--json` prints."""
        toolchain = self.toolchain
        return {
            "format": FORMAT,
            "backend": self.backend,
            "architectures": list(self.names),
            "ptx": list(self.ptx),
            "sort_library": SORT_LIBRARY[self.backend],
            "compiler": toolchain.compiler if toolchain else None,
            "reasons": {"backend": self.backend_reason, "architectures": self.arch_reason},
            "notes": [*self.warnings, *self.notes],
            "warnings": list(self.warnings),
            "devices": [
                {
                    "vendor": VENDOR[device.backend],
                    "name": device.name,
                    "arch": device.arch,
                    "address": device.address or None,
                    "integrated": device.integrated,
                    "selected": selected,
                    "reason": reason,
                    **({"snapshot": device.snapshot} if device.snapshot else {}),
                }
                for device, selected, reason in self.verdicts
            ],
        }
