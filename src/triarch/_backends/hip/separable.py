"""The hip backend's `DeviceLinker`, which links objects that were compiled with -fgpu-rdc."""

from __future__ import annotations

import re
from pathlib import Path

from triarch._backends.common import archive, elf
from triarch._backends.hip import binary
from triarch._model.backend import Runner
from triarch._model.errors import TriarchError
from triarch._model.region import Region

OWN_OPTIONS: tuple[str, ...] = ("-fgpu-rdc", "--hip-link", "--offload-arch=", "-Xoffload-linker")
HOST_OPTIONS: tuple[str, ...] = ()
_SECTION = re.compile(r"__CLANG_OFFLOAD_BUNDLE__hip.*?-(gfx.*)")


def targets(code: Region) -> frozenset[str]:
    return frozenset(found[1] for found in map(_SECTION.match, elf.section_names(code)) if found)


def _with_variables_hidden(run: Runner, compiler: str, linked: bytes, folder: Path) -> bytes:
    """Gives hidden visibility to the host's shadow of each device variable.

    The runtime identifies a variable by its shadow's address. If two libraries shared a shadow, a
    copy to one's variable would go to the other's. A hidden reference is enough to hide a symbol.
    """
    images = elf.embedded(elf.in_memory(linked), (binary.ELF_MACHINE,))
    names = {name for image in images for name in elf.variables(elf.in_memory(image))}
    names = {name for name in names if not name.endswith(".kd") and not name.startswith("__hip_")}
    if not names:
        return linked
    lines = ['.section .triarch_hidden,""\n']  # a section that is not loaded
    lines += (f'.weak "{name}"\n.hidden "{name}"\n.quad "{name}"\n' for name in sorted(names))
    (folder / "hidden.s").write_text("".join([*lines, '.section .note.GNU-stack,""\n']))
    (folder / "linked.o").write_bytes(linked)
    return run([compiler, "-r", "-nostdlib", str(folder / "linked.o"), str(folder / "hidden.s")])


def link(run: Runner, compiler: list[str], objects: dict[str, frozenset[str]]) -> bytes:
    lists = sorted({" ".join(sorted(names)) for names in objects.values()})
    if len(lists) > 1:  # clang would leave out the kernels that an architecture has no code for
        raise TriarchError(
            f"some SEPARABLE objects are for {lists[0]}, and some for {lists[1]}.",
            "Build all the targets and libraries that are linked here for the same architectures.",
        )
    command = [w for w in compiler if w not in ("-x", "hip") and "--offload-arch=" not in w]
    options = [f"--offload-arch={name}" for name in lists[0].split()]
    options += ["--hip-link", "-fgpu-rdc", "--no-offload-new-driver", "--emit-static-lib"]
    # The static library holds the host code's objects too, which are skipped.
    members = archive.objects(elf.in_memory(run([*command, *options, *objects])))
    # Device functions that no kernel calls leave no code.
    linked = next((m.read() for m in members if ".hip_fatbin" in elf.section_names(m)), b"")
    return _with_variables_hidden(run, compiler[0], linked, Path(next(iter(objects))).parent)
