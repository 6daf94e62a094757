"""Links objects that were compiled with -fgpu-rdc. This is its `DeviceLinker`."""

from __future__ import annotations

import re

from triarch._backends.common import archive, elf
from triarch._model.backend import Runner
from triarch._model.errors import TriarchError
from triarch._model.image import Region

OWN_OPTIONS: tuple[str, ...] = ("-fgpu-rdc", "--hip-link", "--offload-arch=", "-Xoffload-linker")
HOST_OPTIONS: tuple[str, ...] = ()
_SECTION = re.compile(r"__CLANG_OFFLOAD_BUNDLE__hip.*?-(gfx.*)")


def targets(code: Region) -> frozenset[str]:
    return frozenset(found[1] for found in map(_SECTION.match, elf.section_names(code)) if found)


def link(run: Runner, compiler: list[str], objects: dict[str, frozenset[str]]) -> bytes:
    lists = sorted({" ".join(sorted(names)) for names in objects.values()})
    if len(lists) > 1:  # clang would leave out the kernels that an architecture has no code for
        raise TriarchError(
            f"some SEPARABLE objects are for {lists[0]}, and some for {lists[1]}.",
            "Build all the targets and libraries that are linked here for the same architectures.",
        )
    command = [w for w in compiler if w not in ("-x", "hip") and "--offload-arch=" not in w]
    command += [f"--offload-arch={name}" for name in lists[0].split()]
    command += ["--hip-link", "-fgpu-rdc", "--no-offload-new-driver", "--emit-static-lib"]
    # The library holds the host's halves too.
    members = archive.objects(elf.in_memory(run([*command, *objects])))
    # Device functions that no kernel calls leave no code.
    return next((m.read() for m in members if ".hip_fatbin" in elf.section_names(m)), b"")
