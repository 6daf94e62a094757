"""Opens a file of any supported kind, and finds the bundles of device code in it."""

from __future__ import annotations

import io
import os
import re
import zipfile
from collections.abc import Iterator

from triarch.binaries import cuda, elf, hip, sycl
from triarch.binaries.image import Bundle, DamagedError, Image
from triarch.errors import TriarchError

_ARCHIVE, _THIN_ARCHIVE, _ZIP = b"!<arch>\n", b"!<thin>\n", b"PK\x03\x04"
_BUNDLE_SECTION = hip.MAGIC.decode()
_SECTIONS = (".nv_fatbin", "__nv_relfatbin", ".hip_fatbin", ".llvm.offloading", _BUNDLE_SECTION)
_DEVICE_ELF = {elf.NVIDIA: cuda.cubin, elf.AMD: hip.code_object, elf.INTEL: sycl.machine_code}
_KINDS = "Give a library, a program, an object file, a static archive or a wheel."


def read(path: str) -> list[Bundle]:
    """The bundles in a file. Raises TriarchError if it cannot be read whole."""
    what = f"cannot inspect {path}."
    if not os.path.isfile(path):
        problem = "It is not a file." if os.path.exists(path) else "There is no such file."
        raise TriarchError(what, problem, _KINDS)
    try:
        with open(path, "rb") as file:
            bundles = [bundle for bundle in _any_file(file.read()) if bundle]
    except OSError as error:
        raise TriarchError(what, f"{error.strerror or error}.") from None
    except ImportError as error:
        raise TriarchError(what, f"It needs {error.name}: install that with pip.") from None
    except DamagedError as error:
        raise TriarchError(what, f"{str(error)[0].upper()}{str(error)[1:]}.", _KINDS) from None
    # Five parsers and three decompressors meet damaged input here, each with errors of its own.
    except Exception as error:
        problem = f"It is cut short or damaged ({type(error).__name__}: {error})."
        raise TriarchError(what, problem, "Copy or build it again.") from None
    # nvcc links an empty module for its default architecture into programs.
    needed = [b for b in bundles if any(i.kernels or i.kind != "machine code" for i in b)]
    return needed or bundles


def _any_file(data: bytes) -> Iterator[Bundle]:
    if data.startswith(elf.MAGIC):
        yield from _elf_file(data)
    elif data.startswith(_ARCHIVE):
        yield from _archive(data)
    elif data.startswith(_ZIP):
        yield from _wheel(data)
    elif data.startswith(cuda.MAGIC):
        yield from cuda.bundles(data)
    elif data.startswith((hip.MAGIC, hip.COMPRESSED_MAGIC)):
        yield from hip.bundles(data)
    elif data.startswith(sycl.SPIRV_MAGIC):
        yield (sycl.spirv(data),)
    elif re.search(rb"(?m)^\.target\s+sm_", data[:4096]):
        yield (cuda.ptx(data),)
    elif data.startswith(_THIN_ARCHIVE):
        raise DamagedError("it is a thin archive, which only names its objects: inspect those")
    else:
        raise DamagedError("it is not a Linux binary" if data else "it is empty")


def _wheel(data: bytes) -> Iterator[Bundle]:
    with zipfile.ZipFile(io.BytesIO(data)) as wheel:
        for member in wheel.infolist():
            with wheel.open(member) as file:
                head = file.read(32)
                if head.startswith((elf.MAGIC, _ARCHIVE, cuda.MAGIC, hip.MAGIC)):
                    yield from _any_file(head + file.read())


def _archive(data: bytes) -> Iterator[Bundle]:
    at = len(_ARCHIVE)
    while at < len(data):
        size = int(elf.take(data, at, 60)[48:58])
        if size < 0:
            raise DamagedError("a member has a negative size")
        member = elf.take(data, at + 60, size)
        if member.startswith(elf.MAGIC):
            yield from _elf_file(member)
        at += 60 + size + size % 2


def _elf_file(data: bytes) -> Iterator[Bundle]:
    if elf.machine(data) in _DEVICE_ELF:
        yield (_DEVICE_ELF[elf.machine(data)](data),)
        return
    found = list(elf.sections(data, _SECTIONS))
    device_linked = any(name == ".nv_fatbin" for name, _ in found)
    loose: list[Image] = []
    for name, content in found:
        target = name.removeprefix(_BUNDLE_SECTION)
        if name == ".nv_fatbin" or (name == "__nv_relfatbin" and not device_linked):
            yield from cuda.bundles(content)
        elif name == ".hip_fatbin":
            yield from hip.bundles(content)
        elif name == ".llvm.offloading":
            loose += _openmp_images(content)
        elif target.startswith("sycl-"):
            loose += sycl.images(target, content)
        elif target.startswith("hip"):
            loose.append(hip.image(target, content))
    # These sections do not tell which images are of the same source.
    for backend in dict.fromkeys(image.backend for image in loose):
        yield tuple(image for image in loose if image.backend == backend)


def _openmp_images(content: bytes) -> list[Image]:
    linked = [_DEVICE_ELF[elf.machine(part)](part) for part in elf.embedded(content)]
    names = re.findall(rb"\0(gfx[0-9a-f]+(?::\w+[+-])*|sm_[0-9]+[af]?)(?=\0)", content)
    return linked or [
        Image("hip" if name.startswith(b"gfx") else "cuda", name.decode(), "bitcode")
        for name in dict.fromkeys(names)
    ]
