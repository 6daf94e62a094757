"""Merges the builds for several backends into one wheel. Each file stays in its folder."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Container, Iterator, Mapping
from typing import Any

from triarch._backends import CPU, GPU_BACKENDS
from triarch._backends.common import elf
from triarch._model.errors import TriarchError
from triarch._model.region import Region
from triarch._wheel.archive import Member

Members = Mapping[str, Member]
_OF_PYTORCH = re.compile(r"(aoti_)?torch_|_Z([TG][A-Z])?Z?NK?(3c10|2at|5torch|6caffe2)")
_EXTENSION = re.compile(r"([\w/]+)(\.(cpython-[\w-]+|abi3t?))?\.so")


def extensions(members: Members) -> dict[str, str]:
    """Maps the path of each extension module to that path without its suffix."""
    found = filter(None, map(_EXTENSION.fullmatch, members))
    return {
        m[0]: m[1]
        for m in found
        if f"PyInit_{_last_name(m[1])}\0".encode() in members[m[0]].content
        or f"PyModExport_{_last_name(m[1])}\0".encode() in members[m[0]].content
    }


def _last_name(stem: str) -> str:
    return posixpath.basename(stem.removesuffix("/__init__"))


def _binaries(members: Members) -> Iterator[Region]:
    return (elf.in_memory(m.content) for m in members.values() if m.content.startswith(elf.MAGIC))


def needed(members: Members) -> list[str]:
    """Returns the names of the shared libraries that the wheel's binaries depend on."""
    return sorted({name for binary in _binaries(members) for name in elf.needed(binary)})


def is_shared_library(path: str) -> bool:
    return bool(re.search(r"\.so(\.[0-9.]+)?$", path))


def module_name(stem: str) -> str:
    return stem.removesuffix("/__init__").replace("/", ".")


def links_pytorch(members: Members) -> bool:
    return any(
        re.fullmatch(r"lib(c10|torch)(_(cpu|cuda|hip|xpu|python))?\.so", n) for n in needed(members)
    )


def pytorch_record(members: Members, plan: Mapping[str, Any]) -> dict[str, Any]:
    """Returns what `pytorch_check` must know of a build that links PyTorch."""
    symbols = list(filter(_OF_PYTORCH.match, elf.undefined(_binaries(members))))
    return {
        "built": plan["torch"],
        "uses_gpus": plan["backend"] == plan["torch"]["backend"],
        # The stable ABI is a set of C functions, whose names are not mangled.
        "is_stable": not any(symbol.startswith("_Z") for symbol in symbols),
        "symbols": symbols,
    }


def _has_plain_libraries(members: Members, modules: Container[str], linked: set[bytes]) -> bool:
    """Returns whether a library is neither imported nor linked, and so must be loaded by path."""
    return any(
        is_shared_library(path) and member.content not in linked
        for path, member in members.items()
        # libtriarch loads its own modules, and finds what they need.
        if path not in modules and not posixpath.basename(path).startswith("libtriarch")
    )


def _own_name(path: str, backend: str) -> str:
    """Adds the backend to a file name, so Python skips it but tools still see a shared library."""
    folder, name = posixpath.split(path)
    stem, dot, suffix = name.partition(".")
    return posixpath.join(folder, f"{stem}.{backend}{dot}{suffix}")


def merge(
    builds: Mapping[str, Members], needs_stub: Callable[[str], bool]
) -> tuple[dict[str, Member], dict[str, dict[str, Any]]]:
    """Returns the merged files, and the loader's table for each build.

    An extension that a stub stands in for gets its backend added to its name. So does a GPU build's
    copy of a library that differs between the builds: once that copy is loaded, it serves every
    binary that asks for the usual name.
    """
    files: dict[str, Member] = {}
    tables = {}
    for backend, members in builds.items():
        modules, names = extensions(members), needed(members)
        linked = {m.content for path, m in members.items() if posixpath.basename(path) in names}
        gpu = GPU_BACKENDS.get(backend)
        runtime = gpu.family.runtime.libraries if gpu else "$^"
        held = set(map(posixpath.basename, members))
        table: dict[str, Any] = {"modules": {}, "libraries": []}
        table["runtime"] = [n for n in names if re.match(runtime, n) and n not in held]
        table["has_plain_libraries"] = _has_plain_libraries(members, modules, linked)
        for path, member in members.items():
            others = (other[path].content for other in builds.values() if path in other)
            if path in modules:
                new = _own_name(path, backend) if needs_stub(modules[path]) else path
                files[new], table["modules"][module_name(modules[path])] = member, new
            elif all(content == member.content for content in others):
                files[path] = member
            elif member.content not in linked:
                raise TriarchError(
                    f"{path} differs between the builds for {' and '.join(builds)}.",
                    "A wheel can choose only among extension modules and the libraries they link.",
                    "Make that file the same for every backend, or build a wheel for each vendor.",
                )
            elif backend == CPU.name:
                files[path] = member
            elif posixpath.basename(path) in names:
                files[_own_name(path, backend)] = member
                table["libraries"].append(_own_name(path, backend))
                if path not in builds[CPU.name]:
                    files.setdefault(path, member)  # for tools that resolve DT_NEEDED names
        tables[backend] = table
    return files, tables
