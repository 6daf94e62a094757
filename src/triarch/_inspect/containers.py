"""Opens a file of any supported kind, and finds the bundles of device code in it."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from importlib.util import find_spec

from triarch._backends import GPU_BACKENDS
from triarch._backends.common import archive, elf
from triarch._model.errors import TriarchError
from triarch._model.image import Bundle, Image
from triarch._model.region import DamagedError, Region

_ZIP = b"PK\x03\x04"
_OPENMP_SECTION = ".llvm.offloading"
# These are the packages, each with its module's name, that reading a binary needs.
READERS = {"pyelftools": "elftools", "msgpack": "msgpack", "zstandard": "zstandard", "lz4": "lz4"}
_FORMATS = [backend.binary for backend in GPU_BACKENDS.values()]
_MACHINE_CODE = {reader.ELF_MACHINE: reader.machine_code for reader in _FORMATS}
_KINDS = "Give a library, a program, an object file, a static archive or a wheel."


def absent_readers() -> list[str]:
    return [package for package, module in READERS.items() if not find_spec(module)]


def read(path: str) -> list[Bundle]:
    """Returns the bundles in a file. Raises TriarchError if the file cannot be read completely."""
    what = f"cannot inspect {path}."
    if not os.path.isfile(path):
        problem = "It is not a file." if os.path.exists(path) else "There is no such file."
        raise TriarchError(what, problem, _KINDS)
    try:
        with open(path, "rb") as file:
            bundles = [bundle for bundle in _any_file(Region.of(file)) if bundle]
    except OSError as error:
        raise TriarchError(what, f"{error.strerror or error}.") from None
    except ImportError as error:
        lack = f"reading a binary needs the module {error.name}."
        raise TriarchError(lack, f"Run `pip install {' '.join(READERS)}`.") from None
    except MemoryError:
        lack = "There is not enough memory for the device code of one of its source files."
        raise TriarchError(what, lack, "Raise the limit of `ulimit -v` or of the job.") from None
    except DamagedError as error:
        raise TriarchError(what, f"{str(error)[0].upper()}{str(error)[1:]}.", _KINDS) from None
    # Five parsers and three decompressors meet damaged input here, each with errors of its own.
    except Exception as error:
        problem = f"It is cut short or damaged ({type(error).__name__}: {error})."
        raise TriarchError(what, problem, "Copy or build it again.") from None
    # Sources without a kernel need not run, such as the empty module that nvcc links into programs.
    needed = [b for b in bundles if any(i.kernels or not _lists_kernels(i) for i in b)]
    return needed or bundles


def _lists_kernels(image: Image) -> bool:
    return image.kind in ("machine code", "PTX")


def _any_file(file: Region) -> Iterator[Bundle]:
    head = file.read(0, 32)
    if head.startswith(elf.MAGIC):
        yield from _elf_file(file)
    elif head.startswith(archive.MAGIC):
        for member in archive.objects(file):
            yield from _elf_file(member)
    elif head.startswith(_ZIP):
        yield from _wheel(file)
    elif bundles := [bundle for reader in _FORMATS for bundle in reader.in_file(file)]:
        yield from bundles
    elif head.startswith(archive.THIN_MAGIC):
        raise DamagedError("it is a thin archive, which only names its objects: inspect those")
    else:
        raise DamagedError("it is not a Linux binary" if head else "it is empty")


def _wheel(file: Region) -> Iterator[Bundle]:
    """Yields a wheel's bundles. Each binary goes to a temporary file, as reading it needs seeks."""
    magics = (elf.MAGIC, archive.MAGIC, *(magic for reader in _FORMATS for magic in reader.MAGICS))
    with zipfile.ZipFile(file.file) as wheel:
        for member in wheel.infolist():
            with wheel.open(member) as packed:
                if (head := packed.read(32)).startswith(magics):
                    with tempfile.TemporaryFile() as unpacked:
                        unpacked.write(head)
                        shutil.copyfileobj(packed, unpacked)
                        yield from _any_file(Region.of(unpacked))


def _elf_file(file: Region) -> Iterator[Bundle]:
    if machine_code := _MACHINE_CODE.get(elf.machine(file.read(0, 64))):
        yield (machine_code(file.read()),)
        return
    wanted = (_OPENMP_SECTION, *(name for reader in _FORMATS for name in reader.SECTIONS))
    sections = list(elf.sections(file, wanted))
    loose = [i for name, part in sections if name == _OPENMP_SECTION for i in _openmp_images(part)]
    for reader in _FORMATS:
        for found in reader.in_sections([s for s in sections if s[0].startswith(reader.SECTIONS)]):
            if isinstance(found, Image):
                loose.append(found)
            else:
                yield found
    for backend in dict.fromkeys(image.backend for image in loose):
        yield tuple(image for image in loose if image.backend == backend)


def _openmp_images(section: Region) -> list[Image]:
    """Returns an OpenMP section's machine code or, before linking, the architectures it names."""
    parts = elf.embedded(section, _MACHINE_CODE)
    if linked := [_MACHINE_CODE[elf.machine(part)](part) for part in parts]:
        return linked
    names = re.findall(rb"\0(gfx[0-9a-f]+(?::\w+[+-])*|sm_[0-9]+[af]?)(?=\0)", section.read())
    return [
        Image(backend.name, name, "bitcode")
        for name in map(bytes.decode, dict.fromkeys(names))
        for backend in GPU_BACKENDS.values()
        if backend.arch.read(name)
    ]
