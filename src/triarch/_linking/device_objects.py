"""Picks the device code out of a link's inputs, in files that a device compiler can take.

Every object of a library counts, because the host link would skip one with only device functions.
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
    """Returns a safe new path for an input: device compilers go by suffix, and split at commas."""
    name = re.sub(r"[^\w.-]", "_", os.path.basename(path)).removesuffix(suffix) + suffix
    return Path(tempfile.mkdtemp(dir=folder), name)


def _copy(member: Region, path: str, folder: Path) -> str:
    copy = _stand_in(path, ".o", folder)
    copy.write_bytes(member.read())
    return str(copy)


def _is_new(member: Region, digests: set[bytes]) -> bool:
    """Returns whether an object is new. The linker takes one copy if two libraries hold it."""
    digest = hashlib.sha256(member.read()).digest()
    is_new = digest not in digests
    digests.add(digest)
    return is_new


def relocatable(linker: DeviceLinker, paths: list[str], folder: Path) -> dict[str, frozenset[str]]:
    """Copies each object with relocatable code, and returns each copy's path with its targets."""
    found = {}
    digests: set[bytes] = set()
    for path in paths:
        with inputs.opened(path) as file:
            for member in inputs.objects_in(file):
                if (targets := linker.targets(member)) and _is_new(member, digests):
                    found[_copy(member, path, folder)] = targets
    return found


def for_nvlink(backend: GpuBackend, paths: list[str], folder: Path) -> Iterator[str]:
    """Yields nvlink's inputs. An archive stays whole if it can, as nvlink skips unused members."""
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
