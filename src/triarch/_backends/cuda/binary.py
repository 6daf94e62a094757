"""NVIDIA's fat binaries, which hold machine code and PTX."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator

from triarch._backends.common import elf
from triarch._model.image import Bundle, Image, Kernel
from triarch._model.region import DamagedError, Region

MAGIC = struct.pack("<I", 0xBA55ED50)
MAGICS: tuple[bytes, ...] = (MAGIC,)
ELF_MACHINE = 190
SECTIONS: tuple[str, ...] = (".nv_fatbin", "__nv_relfatbin")
_HEADER = struct.Struct("<6xHQ")
_ENTRY = struct.Struct("<H2xIQI8xI8xQ8xQ")
_PTX, _MACHINE_CODE = 1, 2
_LZ4, _ZSTD, _ARCH_SPECIFIC, _FAMILY_SPECIFIC = 0x2000, 0x8000, 0x100000, 0x200000
_ENTRY_POINT = 0x10  # in a symbol's st_other
_SIZED, _FRAME_SIZE, _REGISTERS = 4, 0x11, 0x2F  # in .nv.info


def in_file(file: Region) -> Iterator[Bundle]:
    head = file.read(0, 4096)
    if head.startswith(MAGIC):
        yield from bundles(file)
    elif re.search(rb"(?m)^\.target\s+sm_", head):
        yield (ptx(file.read()),)


def in_sections(sections: list[tuple[str, Region]]) -> Iterator[Bundle | Image]:
    """Yields the bundles in a host file's sections.

    Once relocatable code is linked, only its PTX counts, which the driver can link anew.
    """
    linked = [content for name, content in sections if name == ".nv_fatbin"]
    parts = [b for name, content in sections if name == "__nv_relfatbin" for b in bundles(content)]
    if not linked:
        yield from parts
    symbols = {kernel.symbol for part in parts for image in part for kernel in image.kernels}
    of_each = [{image.arch: image for image in part if image.kind == "PTX"} for part in parts]
    portable = tuple(
        image._replace(kernels=tuple(kernel for ptx in of_each for kernel in ptx[arch].kernels))
        for arch, image in (of_each[0] if of_each else {}).items()
        if all(arch in ptx for ptx in of_each)
    )
    for bundle in (bundle for content in linked for bundle in bundles(content)):
        is_their_link = all(
            image.kind == "machine code" and symbols.issuperset(k.symbol for k in image.kernels)
            for image in bundle
        )
        yield (*bundle, *portable) if is_their_link else bundle


def bundles(section: Region) -> Iterator[Bundle]:
    """Yields the fat binaries in a section, which has one for each source file."""
    start = section.find(MAGICS)
    while start is not None:
        header, size = _HEADER.unpack(section.take(start, _HEADER.size))
        yield tuple(_images(section.take(start + header, size)))
        start = section.find(MAGICS, start + max(header + size, len(MAGIC)))


def _images(data: bytes) -> Iterator[Image]:
    at = 0
    while at < len(data):
        kind, header, size, packed, number, flags, unpacked = _ENTRY.unpack_from(data, at)
        if header < _ENTRY.size:
            raise DamagedError("a CUDA fat binary has an entry of an unknown form")
        payload = elf.take(data, at + header, size)
        at += header + size
        name = (
            f"{number}{'a' if flags & _ARCH_SPECIFIC else 'f' if flags & _FAMILY_SPECIFIC else ''}"
        )
        if kind not in (_PTX, _MACHINE_CODE):
            yield Image("cuda", f"compute_{name}", "bitcode")
            continue
        if flags & _ZSTD:
            import zstandard

            payload = zstandard.ZstdDecompressor().decompressobj().decompress(payload[:packed])
        elif flags & _LZ4:
            import lz4.block

            payload = lz4.block.decompress(payload[:packed], uncompressed_size=unpacked)
        yield (
            ptx(payload, f"compute_{name}") if kind == _PTX else machine_code(payload, f"sm_{name}")
        )


def ptx(text: bytes, arch: str = "") -> Image:
    """Reads a PTX module."""
    target = re.search(rb"(?m)^\s*\.target\s+sm_(\w+)", text)
    version = re.search(rb"(?m)^\s*\.version\s+([0-9]+)", text)
    if not target or not version:
        raise DamagedError("its PTX has no target")
    kernels = tuple(
        Kernel(name.decode(), True, 32) for name in re.findall(rb"\.entry\s+([\w$]+)", text)
    )
    toolkit = int(version[1]) + 4  # CUDA 11 has PTX 7, and so on
    return Image("cuda", arch or f"compute_{target[1].decode()}", "PTX", kernels, toolkit)


def _attributes(info: bytes) -> dict[tuple[int, int], int]:
    """Returns the values in a .nv.info section, keyed by attribute and symbol index."""
    attributes, at = {}, 0
    while at + 4 <= len(info):
        form, attribute, size = struct.unpack_from("<BBH", info, at)
        if form == _SIZED and size == 8:
            symbol, value = struct.unpack_from("<II", info, at + 4)
            attributes[attribute, symbol] = value
        at += 4 + (size if form == _SIZED else 0)
    return attributes


def machine_code(data: bytes, arch: str = "") -> Image:
    """Reads a cubin. Symbols are unpacked here, as pyelftools drops the bit that marks a kernel."""
    abi, flags = struct.unpack_from("<8xB39xI", data)
    if not arch:
        named = re.search(rb"-arch (sm_[0-9]+[af]?)", data)
        arch = named[1].decode() if named else f"sm_{flags >> (8 if abi >= 8 else 0) & 0xFF}"
    tables = elf.contents(data, (".symtab", ".strtab", ".nv.info"))
    names = tables.get(".strtab", b"")
    attributes = _attributes(tables.get(".nv.info", b""))
    symbols = struct.iter_unpack("<IBBH16x", tables.get(".symtab", b""))
    kernels = tuple(
        Kernel(
            names[name : names.index(b"\0", name)].decode(),
            wave_size=32,
            registers=attributes.get((_REGISTERS, number)),
            # Only the size of the stack is recorded. Without a stack, nothing can have spilled.
            spills=0 if attributes.get((_FRAME_SIZE, number)) == 0 else None,
            stack_bytes=attributes.get((_FRAME_SIZE, number)),
        )
        for number, (name, info, other, section) in enumerate(symbols)
        if info & 15 == 2 and other & _ENTRY_POINT and section
    )
    release = re.search(rb"Cuda compilation tools, release ([0-9]+)", data)
    return Image("cuda", arch, "machine code", kernels, int(release[1]) if release else 0)
