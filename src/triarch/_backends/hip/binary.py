"""clang's offload bundles, which hold AMD's code objects."""

from __future__ import annotations

import re
import struct
import sys
from collections.abc import Generator, Iterator
from typing import Any

from triarch._backends.common import compression, elf
from triarch._model.image import Bundle, Image, Kernel
from triarch._model.region import DamagedError, Region

MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"
COMPRESSED_MAGIC = b"CCOB"
MAGICS: tuple[bytes, ...] = (MAGIC, COMPRESSED_MAGIC)
ELF_MACHINE = 224
SECTIONS: tuple[str, ...] = (".hip_fatbin", f"{MAGIC.decode()}hip")
_COMPRESSED_HEADER_SIZE = {1: 20, 2: 24, 3: 32}
_METADATA_NOTE = 32


def in_file(file: Region) -> Iterator[Bundle]:
    if file.read(0, len(MAGIC)).startswith((MAGIC, COMPRESSED_MAGIC)):
        yield from bundles(file)


def in_sections(sections: list[tuple[str, Region]]) -> Iterator[Bundle | Image]:
    for name, content in sections:
        if name == ".hip_fatbin":
            yield from bundles(content)
        elif name.startswith(MAGIC.decode()):
            yield image(name.removeprefix(MAGIC.decode()), content.read())


def bundles(section: Region) -> Iterator[Bundle]:
    """Yields every bundle in a section, which has one for each source file."""
    start = section.find((MAGIC, COMPRESSED_MAGIC))
    while start is not None:
        read = _plain if section.read(start, len(MAGIC)) == MAGIC else _compressed
        end = yield from read(section, start)
        start = section.find((MAGIC, COMPRESSED_MAGIC), end)


def _compressed(section: Region, start: int) -> Generator[Bundle, None, int]:
    version, method = struct.unpack("<HH", section.take(start + 4, 4))
    if version not in _COMPRESSED_HEADER_SIZE:
        raise DamagedError(f"it has a compressed bundle of version {version}, which is too new")
    at = start + _COMPRESSED_HEADER_SIZE[version]
    whole, end = compression.unpack(section, at, zstd=bool(method))
    yield from _plain(whole, 0)
    return end


def _plain(section: Region, start: int) -> Generator[Bundle, None, int]:
    at = start + len(MAGIC)
    (count,) = struct.unpack("<Q", section.take(at, 8))
    at += 8
    images, end = [], at
    for _ in range(count):
        offset, size, length = struct.unpack("<QQQ", section.take(at, 24))
        target = section.take(at + 24, length).decode()
        at += 24 + length
        end = max(end, at, start + offset + size)
        if not target.startswith("host-"):
            images.append(image(target, section.take(start + offset, size)))
    yield tuple(images)
    return end


def image(target: str, data: bytes) -> Image:
    """Reads one entry of a bundle, whose target is as in hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+."""
    arch = re.search(r"-(gfx.*|amdgcnspirv)$", target)
    if not arch:
        raise DamagedError(f"it holds code for {target}, which Triarch does not know")
    if data.startswith(elf.MAGIC):
        return machine_code(data)._replace(arch=arch[1])
    return Image("hip", arch[1], "SPIR-V" if arch[1] == "amdgcnspirv" else "bitcode")


def _kernel(entry: dict[str, Any], says_grid: bool) -> Kernel:
    return Kernel(
        sys.intern(entry[".name"]),  # each architecture repeats the name
        bool(entry.get(".uniform_work_group_size")) if says_grid else None,
        entry.get(".wavefront_size"),
        entry.get(".vgpr_count"),
        entry.get(".vgpr_spill_count", 0) + entry.get(".sgpr_spill_count", 0),
        entry.get(".private_segment_fixed_size"),
    )


def machine_code(data: bytes) -> Image:
    """Reads a code object from its metadata notes, of which each linker partition has one."""
    import msgpack

    parts = [msgpack.unpackb(note) for note in elf.notes(data, "AMDGPU", _METADATA_NOTE)]
    if not parts:
        raise DamagedError("an AMD code object has no metadata of version 3 or later")
    # Code objects before version 5 never say whether a kernel is uniform.
    says = parts[0]["amdhsa.version"] >= [1, 2]
    kernels = tuple(_kernel(k, says) for part in parts for k in part.get("amdhsa.kernels", ()))
    arch = parts[0].get("amdhsa.target", "--unknown").partition("--")[2]
    return Image("hip", arch, "machine code", kernels)
