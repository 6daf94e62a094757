"""icpx's device images: SPIR-V, and machine code for Intel's GPUs."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator

from triarch._backends.common import elf
from triarch._backends.sycl.arch import PORTABLE
from triarch._model.image import Bundle, DamagedError, Image, Kernel

SPIRV_MAGIC = struct.pack("<I", 0x07230203)
MAGICS: tuple[bytes, ...] = ()
ELF_MACHINE = 205
_BUNDLED = "__CLANG_OFFLOAD_BUNDLE__"
SECTIONS: tuple[str, ...] = (f"{_BUNDLED}sycl-",)
_ZSTD_MAGIC = struct.pack("<I", 0xFD2FB528)
_BITCODE_MAGIC = b"BC\xc0\xde"
_ENTRY_POINT, _FUNCTION = 15, 54  # SPIR-V's opcodes
_PRODUCT_NOTE = 6
# The architecture and release of each chip, as `ocloc ids` prints them.
_PRODUCTS = {
    "12.0": "tgllp",
    "12.1": "rkl",
    "12.2": "adl-s",
    "12.3": "adl-p",
    "12.4": "adl-n",
    "12.10": "dg1",
    "12.55": "acm-g10",
    "12.56": "acm-g11",
    "12.57": "acm-g12",
    "12.60": "pvc",
    "12.61": "pvc-vg",
    "12.70": "mtl-u",
    "12.71": "mtl-h",
    "12.74": "arl-h",
    "20.1": "bmg-g21",
    "20.2": "bmg-g31",
    "20.4": "lnl-m",
    "30.0": "ptl-h",
    "30.1": "ptl-u",
}


def in_file(data: bytes) -> Iterator[Bundle]:
    if data.startswith(SPIRV_MAGIC):
        yield (spirv(data),)


def in_sections(sections: list[tuple[str, bytes]]) -> Iterator[Bundle | Image]:
    for name, content in sections:
        yield from images(name.removeprefix(_BUNDLED), content)


def images(target: str, data: bytes) -> Iterator[Image]:
    """The images in the section for a target, such as sycl-spir64_gen."""
    if data.startswith(_BITCODE_MAGIC):
        arch = target.partition("-unknown-unknown-")[2].replace("_", "-")
        yield Image("sycl", arch or target.split("-")[1], "bitcode")
    elif data.startswith(_ZSTD_MAGIC):
        import zstandard

        while data.startswith(_ZSTD_MAGIC):
            stream = zstandard.ZstdDecompressor().decompressobj()
            yield from images(target, stream.decompress(data))
            data = stream.unused_data.lstrip(b"\0")
    elif target.startswith("sycl-spir64_gen"):
        yield from map(machine_code, elf.embedded(data, [ELF_MACHINE]))
    elif data.startswith(SPIRV_MAGIC):
        for start in re.finditer(re.escape(SPIRV_MAGIC) + rb"\0[\0-\x09]\x01\0", data):
            yield spirv(data, start.start())
    else:
        yield Image("sycl", target.split("-")[1], "machine code")  # for a CPU, or another vendor


def spirv(data: bytes, start: int = 0) -> Image:
    """A SPIR-V module, whose entry points come before its functions."""
    at, kernels = start + 20, []
    while at + 4 <= len(data):
        opcode, words = struct.unpack_from("<HH", data, at)
        if opcode == _FUNCTION or not words or data.startswith(SPIRV_MAGIC, at):
            break
        if opcode == _ENTRY_POINT:
            kernels.append(Kernel(elf.take(data, at, 4 * words)[12:].partition(b"\0")[0].decode()))
        at += 4 * words
    return Image("sycl", PORTABLE, "SPIR-V", tuple(kernels))


def _kernel(symbol: str, info: str) -> Kernel:
    """`info` is YAML, in which each kernel has a name and then an execution_env of plain keys."""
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
    """What ocloc makes."""
    found = dict(elf.sections(data, (".text._Z", ".ze_info")))
    note = elf.notes(data, "IntelGT").get(_PRODUCT_NOTE)
    if not note:
        raise DamagedError("its code for an Intel GPU does not say which")
    product = int.from_bytes(note, "little")
    version = f"{product >> 22}.{product >> 14 & 0xFF}"
    info = found.get(".ze_info", b"").decode(errors="replace")
    kernels = tuple(_kernel(name[6:], info) for name in found if name.startswith(".text."))
    return Image("sycl", _PRODUCTS.get(version, f"intel-{version}"), "machine code", kernels)
