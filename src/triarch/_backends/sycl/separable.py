"""The sycl backend's `DeviceLinker`, which links objects whose SYCL code is still bitcode."""

from __future__ import annotations

from triarch._backends.common import elf
from triarch._model.backend import Runner
from triarch._model.region import Region

OWN_OPTIONS: tuple[str, ...] = ("-fsycl", "-Xsycl-target-")
# See triarch/detail/needs_device_link.hpp.
HOST_OPTIONS: tuple[str, ...] = ("-Wl,--defsym=triarch_separable_code_needs_a_device_link=0",)
_BUNDLED = "__CLANG_OFFLOAD_BUNDLE__"


def targets(code: Region) -> frozenset[str]:
    names = elf.section_names(code)
    # Linked code has sections of the same names, and none for the host.
    if not any(name.startswith(f"{_BUNDLED}host-") for name in names):
        return frozenset()
    return frozenset(name for name in names if name.startswith(f"{_BUNDLED}sycl-"))


def link(run: Runner, compiler: list[str], objects: dict[str, frozenset[str]]) -> bytes:
    return run([*compiler, "-fsycl-link", *objects])
