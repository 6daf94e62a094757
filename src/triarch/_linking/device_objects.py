"""Picks the device code out of a link's inputs, in files that a device compiler can take.

All of a library's objects count, as the host needs none that has only device functions.
"""

from __future__ import annotations

import hashlib
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from triarch._backends.common import elf
from triarch._linking import inputs
from triarch._model.backend import DeviceLinker, GpuBackend
from triarch._model.region import Region


def _stand_in(path: str, suffix: str, folder: Path) -> Path:
    """A new path for an input. Device compilers go by the suffix, and split names at commas."""
    name = re.sub(r"[^\w.-]", "_", os.path.basename(path)).removesuffix(suffix) + suffix
    return Path(tempfile.mkdtemp(dir=folder), name)


def _copy(member: Region, path: str, folder: Path) -> str:
    copy = _stand_in(path, ".o", folder)
    copy.write_bytes(member.read())
    return str(copy)


def _is_new(member: Region, digests: set[bytes]) -> bool:
    """Two libraries may hold the same object, of which the linker takes one."""
    digest = hashlib.sha256(member.read()).digest()
    is_new = digest not in digests
    digests.add(digest)
    return is_new


def relocatable(linker: DeviceLinker, paths: list[str], folder: Path) -> dict[str, frozenset[str]]:
    """A file for each object with relocatable code, and what that code is for."""
    found = {}
    digests: set[bytes] = set()
    for path in paths:
        with inputs.opened(path) as file:
            for member in inputs.objects_in(file):
                if (targets := linker.targets(member)) and _is_new(member, digests):
                    found[_copy(member, path, folder)] = targets
    return found


def for_nvlink(backend: GpuBackend, paths: list[str], folder: Path) -> Iterator[str]:
    """An archive stays whole where it can, as nvlink leaves out what is unused of one."""
    digests: set[bytes] = set()
    for path in paths:
        with inputs.opened(path) as file:
            members = [
                member
                for member in inputs.objects_in(file)
                if any(n.startswith(backend.binary.SECTIONS) for n in elf.section_names(member))
            ]
            new = [member for member in members if _is_new(member, digests)]
            if members and new == members:
                link = _stand_in(path, ".a" if inputs.is_archive(file) else ".o", folder)
                link.symlink_to(path)
                yield str(link)
            else:
                yield from (_copy(member, path, folder) for member in new)
