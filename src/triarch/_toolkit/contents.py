"""Lists a toolkit's files: copies of all that it needs from Triarch, and links to ROCm."""

from __future__ import annotations

import json
import os
import platform
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from triarch._dialect import OPTIONS, cuda_on_hip, headers
from triarch._model.errors import TriarchError
from triarch._model.plan import Plan
from triarch._system import locations
from triarch._toolkit import record

# This maps each of the plan's libraries to NVIDIA's name for it.
_LIBRARIES = {
    "runtime": "libcudart",
    "driver": "libcuda",
    "blas": "libcublas",
    "fft": "libcufft",
    "rand": "libcurand",
    "sparse": "libcusparse",
    "solver": "libcusolver",
    "rtc": "libnvrtc",
}
# This archive holds the part of each library that Triarch itself provides.
_OWN_PART = "lib64/triarch/{}.a"
# These libraries are empty, as their features are in the headers or do not compile. They exist
# because projects link them anyway.
_EMPTY_LIBRARIES = ("libcudadevrt.a", "libculibos.a", "libnvToolsExt.so", "libcublasLt.so")
_OF_ROCM = re.compile("hip|roc|hsa|thrust")
_SYSTEM_FOLDER = re.compile(r"(/usr)?/lib(64|/[^/]*-linux-gnu)?")
_VERSION = """{"cuda": {"name": "Triarch's CUDA for AMD", "version": "%s.0"}}\n"""
_MAIN = """import os
import sys

libexec = os.path.dirname(os.path.abspath(__file__))
sys.path.insert(0, libexec)
from triarch._toolkit.nvcc import main

sys.exit(main(os.path.dirname(libexec), sys.argv[1:]))
"""


class Contents(NamedTuple):
    """A toolkit's files and symbolic links, each keyed by its path in the toolkit."""

    files: dict[str, bytes]
    links: dict[str, str]


def _openmp_runtime(compiler: str) -> str:
    prefix = Path(compiler).resolve().parents[1]
    found = (
        path for at in ("lib", "lib64", "lib/*-gnu") for path in prefix.glob(f"{at}/libomp.so")
    )
    return str(next(found, ""))


def runtime_folders(plan: Plan) -> list[str]:
    """Returns the folders of the plan's libraries that the loader does not search by itself."""
    files = [file for library in plan.libraries.values() for file in library.files]
    folders = map(os.path.dirname, filter(None, [*files, plan.tools.newer_libstdcxx]))
    return [folder for folder in dict.fromkeys(folders) if not _SYSTEM_FOLDER.fullmatch(folder)]


def _describe(plan: Plan, root: str) -> record.Toolkit:
    tools, language = plan.tools, plan.target.cmake.describe(plan)
    own = [flag for flag in plan.target.flags.compile_flags(plan) if flag not in tools.flags]
    first = ["-isystem", f"{root}/include", *own, "-include", f"{root}/include/cuda_runtime.h"]
    return record.Toolkit(
        root=root,
        backend=plan.backend,
        architectures=plan.names,
        title=tools.title.partition(" (from")[0],
        compiler=[tools.compiler, *tools.arguments, *tools.flags],
        language_flags=plan.target.flags.language_flags(plan),
        source_flags=[*first, *OPTIONS["CUDA"]],
        profile_flags=plan.profile_flags,
        separable_flags=language.separable_flags,
        host_compiler=[plan.host_compiler.program, *plan.host_compiler.arguments],
        runtime_folders=runtime_folders(plan),
        openmp_runtime=_openmp_runtime(tools.compiler),
    )


def _copies(source: Path, to: str, *patterns: str) -> Iterator[tuple[str, bytes]]:
    for path in sorted(path for pattern in patterns for path in source.rglob(pattern)):
        yield f"{to}/{path.relative_to(source)}", path.read_bytes()


def _headers(toolkit: record.Toolkit, folders: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    """Yields the toolkit's headers, with each #include_next replaced by the path of ROCm's header.

    A project names only one include folder, so #include_next could not reach that header.
    """

    def by_its_path(found: re.Match[str]) -> str:
        paths = (f"{folder}/{found[1]}" for folder in folders)
        path = next(filter(os.path.exists, paths), None)
        return f'#include "{path}"' if path else found[0]

    for name, text in headers.texts("CUDA", toolkit.compiler, [toolkit.include]).items():
        yield f"include/{name}", os.fsencode(re.sub("#include_next <(.*)>", by_its_path, text))
    yield from _copies(Path(locations.include_dir(), "triarch"), "include/triarch", "*.h", "*.hpp")


def _links_to_rocm(folders: Sequence[str], files: Sequence[str]) -> dict[str, str]:
    """Returns links to ROCm's headers. A folder with one of `files` is linked entry by entry."""
    parents = {str(parent) for file in files for parent in Path(file).parents}
    links: dict[str, str] = {}

    def add(entry: Path, name: str) -> None:
        if name in parents:
            for inner in sorted(entry.iterdir()):
                add(inner, f"{name}/{inner.name}")
        elif name not in files:
            links.setdefault(name, str(entry))

    for entry in (entry for folder in folders for entry in sorted(Path(folder).iterdir())):
        if _OF_ROCM.match(entry.name) and entry.is_dir():
            add(entry, f"include/{entry.name}")
    return links


def _libraries(plan: Plan) -> dict[str, Sequence[str]]:
    """Returns ROCm's files for each of NVIDIA's libraries that the toolkit has."""
    return {
        theirs: plan.libraries[name].files
        for name, theirs in _LIBRARIES.items()
        if name in plan.libraries
    }


def compiled_parts(plan: Plan) -> dict[str, list[str]]:
    """Returns each archive that must be compiled in the toolkit, and nvcc's arguments for it."""
    return {
        _OWN_PART.format(name): [f"include/{cuda_on_hip.GENERATORS}"]
        if name == "libcurand"
        else [f"-DFOR_{name}", "libexec/triarch/_toolkit/symbols.c"]
        for name in _libraries(plan)
    }


def _linker_scripts(plan: Plan, root: str) -> Iterator[tuple[str, bytes]]:
    runtime, first = [plan.tools.runtime_library], ""
    if newer := plan.tools.newer_libstdcxx:
        # Under --as-needed, the host compiler's libstdc++ would win unless an object needs this
        # one.
        runtime += [f"{root}/{_OWN_PART.format('libcudart')}", newer]
        first = "EXTERN(triarch_needs_libstdcxx)\n"
    named = {}
    for name, theirs in _libraries(plan).items():
        files = list(dict.fromkeys([f"{root}/{_OWN_PART.format(name)}", *theirs, *runtime]))
        named.update(dict.fromkeys((f"{name}.so", f"stubs/{name}.so", f"{name}_static.a"), files))
    named.update(dict.fromkeys(("libnvidia-ml.so", "stubs/libnvidia-ml.so"), runtime))
    for name, files in named.items():
        if any('"' in file for file in files):
            raise TriarchError(f"a linker script cannot name {files[0]}.", 'Use a path with no ".')
        listed = " ".join(f'"{file}"' for file in files)
        # The linker may be a C or Fortran compiler, and a kernel's host code needs libstdc++.
        yield f"lib64/{name}", os.fsencode(f"{first}INPUT({listed} AS_NEEDED(-lstdc++))\n")
    yield from ((f"lib64/{name}", b"!<arch>\n") for name in _EMPTY_LIBRARIES)


def of(plan: Plan, root: str) -> Contents:
    toolkit, folders = _describe(plan, root), plan.include_dirs
    # This is the Python behind any virtual environment, so the toolkit outlives the environment.
    python = [os.path.realpath(sys.executable), "-I", "-S", f"{root}/libexec/nvcc.py"]
    files = {
        "bin/nvcc": os.fsencode(f'#!/bin/sh\nexec {shlex.join(python)} "$@"\n'),
        "version.json": (_VERSION % record.RELEASE).encode(),
        "nvvm/libdevice/README": b"CMake knows a toolkit by this folder.\n",
        "libexec/nvcc.py": _MAIN.encode(),
        record.FILE: json.dumps(toolkit._asdict(), indent=2).encode(),
        record.EXPLANATIONS: Path(locations.cmake_dir(), "detail/cuda_errors.tsv").read_bytes(),
        **dict(_copies(Path(__file__).parents[1], "libexec/triarch", "*.py", "*.tsv", "*.c")),
        # The copy has no recipe to read its version from.
        "libexec/triarch/__init__.py": f"__version__ = {locations.version()!r}\n".encode(),
        **dict(_headers(toolkit, folders)),
        **dict(_linker_scripts(plan, root)),
    }
    target = f"targets/{platform.machine().replace('aarch64', 'sbsa')}-linux"
    links = {"lib": "lib64", f"{target}/lib": "../../lib64", f"{target}/include": "../../include"}
    return Contents(files, {**links, **_links_to_rocm(folders, list(files))})
