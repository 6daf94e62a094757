"""icpx's device images: SPIR-V, and machine code for Intel's GPUs."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator

from triarch._backends.common import compression, elf
from triarch._backends.sycl.arch import BY_RELEASE, PORTABLE
from triarch._model.image import Bundle, Image, Kernel
from triarch._model.region import DamagedError, Region

SPIRV_MAGIC = struct.pack("<I", 0x07230203)
_SPIRV_HEADS = tuple(SPIRV_MAGIC + bytes([0, minor, 1, 0]) for minor in range(10))
MAGICS: tuple[bytes, ...] = ()
ELF_MACHINE = 205
_BUNDLED = "__CLANG_OFFLOAD_BUNDLE__"
SECTIONS: tuple[str, ...] = (f"{_BUNDLED}sycl-",)
_ZSTD_MAGIC = struct.pack("<I", 0xFD2FB528)
_BITCODE_MAGIC = b"BC\xc0\xde"
_ENTRY_POINT, _FUNCTION = 15, 54  # SPIR-V's opcodes
_PRODUCT_NOTE = 6


def in_file(file: Region) -> Iterator[Bundle]:
    if file.read(0, 4) == SPIRV_MAGIC:
        yield (spirv(file),)


def in_sections(sections: list[tuple[str, Region]]) -> Iterator[Bundle | Image]:
    for name, content in sections:
        yield from images(name.removeprefix(_BUNDLED), content)


def images(target: str, section: Region) -> Iterator[Image]:
    """Yields the images in the section for a target, such as sycl-spir64_gen."""
    head = section.read(0, 4)
    if head == _BITCODE_MAGIC:
        arch = target.partition("-unknown-unknown-")[2].replace("_", "-")
        yield Image("sycl", arch or target.split("-")[1], "bitcode")
    elif head == _ZSTD_MAGIC:
        for unpacked in _frames(section):
            yield from images(target, unpacked)
    elif target.startswith("sycl-spir64_gen"):
        yield from map(machine_code, elf.embedded(section, [ELF_MACHINE]))
    elif head == SPIRV_MAGIC:
        start = section.find(_SPIRV_HEADS)
        while start is not None:
            yield spirv(section, start)
            start = section.find(_SPIRV_HEADS, start + 8)
    else:
        yield Image("sycl", target.split("-")[1], "machine code")  # for a CPU, or another vendor


def _frames(section: Region) -> Iterator[Region]:
    at = section.find((_ZSTD_MAGIC,))
    while at is not None:
        unpacked, end = compression.unpack(section, at)
        yield unpacked
        at = section.find((_ZSTD_MAGIC,), end)


def spirv(section: Region, start: int = 0) -> Image:
    """Reads a SPIR-V module up to its first function, as the entry points come before that."""
    at, kernels = start + 20, []
    while len(head := section.read(at, 4)) == 4:
        opcode, words = struct.unpack("<HH", head)
        if opcode == _FUNCTION or not words or head == SPIRV_MAGIC:
            break
        if opcode == _ENTRY_POINT:
            kernels.append(Kernel(section.take(at, 4 * words)[12:].partition(b"\0")[0].decode()))
        at += 4 * words
    return Image("sycl", PORTABLE, "SPIR-V", tuple(kernels))


def _kernel(symbol: str, info: str) -> Kernel:
    """Reads a kernel's resource use from `info`.

    `info` is YAML, in which each kernel has a name and then an execution_env of plain keys.
    """
    block = re.search(
        rf"name: +'?{re.escape(symbol)}'?\n.*?execution_env:\n((?: {{6}}[^\n]*\n)*)",
        info,
        re.DOTALL,
    )
    numbers = {k: int(v) for k, v in re.findall(r"(\w+): +([0-9]+)\n", block[1])} if block else {}
    # Spills are given in bytes, and only if there are any.
    spills = 0 if numbers and not numbers.get("spill_size") else None
    stack = numbers.get("spill_size", 0) + numbers.get("private_size", 0) if numbers else None
    return Kernel(symbol, True, numbers.get("simd_size"), numbers.get("grf_count"), spills, stack)


def machine_code(data: bytes) -> Image:
    """Reads an ELF file of machine code that ocloc made."""
    found = elf.contents(data, (".text._Z", ".ze_info"))
    notes = elf.notes(data, "IntelGT", _PRODUCT_NOTE)
    if not notes:
        raise DamagedError("its code for an Intel GPU does not say which")
    product = int.from_bytes(notes[0], "little")
    version = f"{product >> 22}.{product >> 14 & 0xFF}"
    info = found.get(".ze_info", b"").decode(errors="replace")
    kernels = tuple(_kernel(name[6:], info) for name in found if name.startswith(".text."))
    return Image("sycl", BY_RELEASE.get(version, f"intel-{version}"), "machine code", kernels)
