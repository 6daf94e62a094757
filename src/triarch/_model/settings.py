"""Triarch's own settings, which define the options of CMake, the commands and the build backend."""

from __future__ import annotations

from typing import NamedTuple


class Definition(NamedTuple):
    """A setting. `key` is its name after `--`, after `-Ctriarch.` and in [tool.triarch]."""

    key: str
    help: str
    kind: str = "text"  # or "list" or "switch"
    metavar: str | None = None

    @property
    def name(self) -> str:
        """Returns the name of the CMake option and of the environment variable."""
        return "TRIARCH_" + self.key.upper().replace("-", "_")


BACKEND = Definition("backend", "auto, cuda, hip, sycl or cpu")
ARCH = Definition(
    "arch", "GPU architectures, such as sm_90, gfx942, pvc, H100, native or all", "list"
)
MACHINE = Definition(
    "machine", "snapshots of the machines to use in place of this one", "list", "FILE"
)
REQUIRE_GPU = Definition("require-gpu", "make a fallback to the CPU an error", "switch")
PROFILE = Definition("profile", "tuning profiles, such as fast-math, with commas between")
CHECK_ARCH = Definition("check-arch", "compare each binary's architectures with the plan", "switch")
TORCH = Definition("torch", "plan for an extension of the installed PyTorch", "switch")
ALL = (BACKEND, ARCH, MACHINE, REQUIRE_GPU, PROFILE, CHECK_ARCH, TORCH)

# HPC sites' modules set these to any vendor's architecture. Detected cards take precedence.
SITE_ARCHITECTURES = ("CRAY_ACCEL_TARGET", "KOKKOS_ARCH")
