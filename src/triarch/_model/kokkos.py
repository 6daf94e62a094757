"""A plan in Kokkos's terms."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

# With this option, Kokkos compiles as CMake's CUDA or HIP language, whose compiler is the plan's.
AS_LANGUAGE = "Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE"


@dataclass(frozen=True)
class KokkosBuild:
    """How Kokkos builds for a plan's backend and its first architecture."""

    device: str = ""  # as in KOKKOS_DEVICES, and empty for the CPU
    arch: str = ""  # as in KOKKOS_ARCH, and empty if Kokkos has no name for it
    # Whether Kokkos reaches the plan's compiler when it compiles as C++, which is its default.
    finds_compiler: bool = True
    options: Mapping[str, str] = field(default_factory=dict)  # further options of Kokkos
    # This holds the <name>_ROOT of each CMake package that Kokkos asks for.
    package_roots: Mapping[str, str] = field(default_factory=dict)
    # With these options, Kokkos compiles as a CMake language. There are none if it cannot.
    language_options: Mapping[str, str] = field(default_factory=dict)
    # The link options that Kokkos hands to its users, and that only the device compiler knows.
    device_link_options: Sequence[str] = ()
    relocatable: bool = False  # whether Triarch's device link must link Kokkos's device code

    @property
    def device_option(self) -> str:
        return f"Kokkos_ENABLE_{self.device.upper()}"

    @property
    def arch_option(self) -> str:
        return f"Kokkos_ARCH_{self.arch.upper()}"
