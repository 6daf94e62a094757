"""Opens a file of any supported kind, and finds the bundles of device code in it."""

from __future__ import annotations

import importlib
import io
import os
import re
import zipfile
from collections.abc import Iterator

from triarch._backends import GPU_BACKENDS
from triarch._backends.common import elf
from triarch._model.errors import TriarchError
from triarch._model.image import Bundle, DamagedError, Image

_ARCHIVE, _THIN_ARCHIVE, _ZIP = b"!<arch>\n", b"!<thin>\n", b"PK\x03\x04"
_OPENMP_SECTION = ".llvm.offloading"
_READERS = [backend.binary for backend in GPU_BACKENDS.values()]
_MACHINE_CODE = {reader.ELF_MACHINE: reader.machine_code for reader in _READERS}
_KINDS = "Give a library, a program, an object file, a static archive or a wheel."


def read(path: str) -> list[Bundle]:
    """The bundles in a file. Raises TriarchError if it cannot be read whole."""
    try:
        importlib.import_module("elftools")  # which a bare checkout lacks
    except ImportError as error:
        raise TriarchError(
            f"reading a binary needs the module {error.name}.",
            "Run `pip install pyelftools msgpack zstandard lz4`.",
        ) from None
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
    elif bundles := [bundle for reader in _READERS for bundle in reader.in_file(data)]:
        yield from bundles
    elif data.startswith(_THIN_ARCHIVE):
        raise DamagedError("it is a thin archive, which only names its objects: inspect those")
    else:
        raise DamagedError("it is not a Linux binary" if data else "it is empty")


def _wheel(data: bytes) -> Iterator[Bundle]:
    magics = (elf.MAGIC, _ARCHIVE, *(magic for reader in _READERS for magic in reader.MAGICS))
    with zipfile.ZipFile(io.BytesIO(data)) as wheel:
        for member in wheel.infolist():
            with wheel.open(member) as file:
                head = file.read(32)
                if head.startswith(magics):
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
    if elf.machine(data) in _MACHINE_CODE:
        yield (_MACHINE_CODE[elf.machine(data)](data),)
        return
    wanted = (_OPENMP_SECTION, *(name for reader in _READERS for name in reader.SECTIONS))
    sections = list(elf.sections(data, wanted))
    loose = [i for name, part in sections if name == _OPENMP_SECTION for i in _openmp_images(part)]
    for reader in _READERS:
        for found in reader.in_sections([s for s in sections if s[0].startswith(reader.SECTIONS)]):
            if isinstance(found, Image):
                loose.append(found)
            else:
                yield found
    for backend in dict.fromkeys(image.backend for image in loose):
        yield tuple(image for image in loose if image.backend == backend)


def _openmp_images(content: bytes) -> list[Image]:
    """Its machine code or, until that is linked, the architectures among its strings."""
    parts = elf.embedded(content, _MACHINE_CODE)
    names = re.findall(rb"\0(gfx[0-9a-f]+(?::\w+[+-])*|sm_[0-9]+[af]?)(?=\0)", content)
    return [_MACHINE_CODE[elf.machine(part)](part) for part in parts] or [
        Image(backend.name, name, "bitcode")
        for name in map(bytes.decode, dict.fromkeys(names))
        for backend in GPU_BACKENDS.values()
        if backend.arch.read(name)
    ]
