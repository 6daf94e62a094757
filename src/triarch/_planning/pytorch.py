"""Makes a plan follow the installed PyTorch, by the rules of torch.utils.cpp_extension."""

from __future__ import annotations

import functools
import glob
import json
import os
import re
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

from triarch._backends import CPU, GPU_BACKENDS, pytorch
from triarch._model import settings
from triarch._model.backend import Backend, GpuBackend
from triarch._model.errors import TriarchError
from triarch._model.plan import Plan
from triarch._model.pytorch import Extension, PyTorch, PyTorchSupport
from triarch._model.request import Request
from triarch._model.several_vendors import ONE_OF_SEVERAL
from triarch._model.toolchain import (
    SECONDS,
    BuildTarget,
    Toolchain,
    ToolchainSource,
    UnsuitableError,
)
from triarch._system import process

# find_package(Triarch COMPONENTS torch) sets this option to the project's Python.
COMPONENT = "_TRIARCH_TORCH_PYTHON"
_PYTHONS = (COMPONENT, "Python_EXECUTABLE", "Python3_EXECUTABLE", "TRIARCH_PYTHON")
# sys.path starts with the current folder, which is not where an installed PyTorch is.
_QUESTION = """
import sys
del sys.path[0]
import importlib.util, json, os, sysconfig
origin = getattr(importlib.util.find_spec("torch"), "origin", None) or ""
print(json.dumps([sys.executable, os.path.dirname(origin), sysconfig.get_path("include")]))
"""


class _Python(NamedTuple):
    program: str
    torch_folder: str
    include_dir: str


@functools.cache
def _asked(program: str) -> _Python:
    answer = process.run([program, "-c", _QUESTION], SECONDS)
    if answer.failure:
        what = f"cannot ask {program} for its PyTorch: {answer.complaint()}."
        raise TriarchError(what, "Point Python_EXECUTABLE at the Python that has PyTorch.")
    return _Python(*json.loads(answer.output.splitlines()[-1]))


def _python(request: Request) -> _Python:
    """Returns the project's Python, or else the one that runs Triarch."""
    for setting in filter(None, map(request.get, _PYTHONS)):
        return _asked(setting.value)
    return _Python(sys.executable, pytorch.installed_folder(), sysconfig.get_path("include"))


def installed(request: Request) -> PyTorch | None:
    return pytorch.read(_python(request).torch_folder)


def to_follow(request: Request) -> PyTorch | None:
    """Returns the installed PyTorch if the request asks to follow it."""
    switch = request.get(settings.TORCH.name)
    if request.option(COMPONENT):
        asker = "find_package(Triarch COMPONENTS torch)"
    elif switch and switch.as_switch():
        asker = switch.origin
    else:
        return None
    if request.other_vendors or request.environment.get(ONE_OF_SEVERAL):
        raise TriarchError(
            f"{asker} asks for PyTorch, which serves one vendor's GPUs, and several are named.",
            "Build for each vendor, beside a PyTorch for that vendor.",
        )
    if found := installed(request):
        return found
    fix = "Install it there, or name the Python that has it in Python_EXECUTABLE."
    if request.option("SKBUILD"):
        fix = "Install it, and give pip --no-build-isolation so that the build can see it."
    raise TriarchError(f"{asker} asks for PyTorch, and {_python(request).program} has none.", fix)


def describe(followed: PyTorch) -> str:
    """Returns a clause such as "PyTorch 2.8.0 is built for CUDA 12.8"."""
    gpu = GPU_BACKENDS.get(followed.backend)
    what = f"{gpu.toolchain.toolkit_name} {followed.toolkit}" if gpu else "the CPU alone"
    return f"PyTorch {followed.version} is built for {what}"


def require_backend(followed: PyTorch, backend: Backend, origin: str) -> None:
    """Refuses a backend whose GPUs this PyTorch cannot put tensors on."""
    if isinstance(backend, GpuBackend) and backend.name != followed.backend:
        other = f"build for {followed.backend or CPU.name}"
        raise TriarchError(
            f"{origin} asks for {backend.name}, and {describe(followed)} ({followed.folder}).",
            f"Install a PyTorch for {backend.toolchain.toolkit_name}, or {other}.",
        )


def _major(version: str) -> str:
    return version.partition(".")[0]


def checked(tools: Toolchain, target: BuildTarget, source: ToolchainSource) -> Toolchain:
    """Refuses a toolkit of another major version than PyTorch's, and warns of another minor one.

    The runtimes of two major versions are different libraries, and share no streams or memory.
    """
    if target.toolkit in ("", tools.version):
        return tools
    name = source.toolkit_name
    fact = (
        f"{tools.title} is of {name} {tools.version}, and PyTorch is built for "
        f"{name} {target.toolkit}."
    )
    if _major(tools.version) != _major(target.toolkit):
        fix = (
            f"Point {source.roots[0]} at {name} {_major(target.toolkit)}, "
            f"or install a PyTorch for {name} {_major(tools.version)}"
        )
        raise UnsuitableError(fact, fix)
    return tools._replace(warnings=(*tools.warnings, f"{fact} Minor versions mostly agree."))


def mismatch(plan: Plan, request: Request) -> str:
    """Returns a warning if a GPU plan that did not follow PyTorch cannot build its extensions."""
    found = None if plan.pytorch or not plan.toolchain else installed(request)
    if not found or not found.backend:
        return ""
    if (found.backend, _major(found.toolkit)) == (plan.backend, _major(plan.tools.version)):
        return ""
    name = GPU_BACKENDS[plan.backend].toolchain.toolkit_name
    return (
        f"{describe(found)}, and this is {name} {plan.tools.version}, so an extension that is "
        "built here would not work with it. Add --torch to follow PyTorch."
    )


def _pybind11_definitions(followed: PyTorch, library: str) -> list[str]:
    """Returns the definitions that give an extension the pybind11 ABI tag of PyTorch.

    Before PyTorch 2.9, pybind11 shares its types only among modules with the same ABI tag.
    """
    release = tuple(map(int, re.findall(r"[0-9]+", followed.version)[:2]))
    if release >= (2, 9) or not os.path.exists(library):
        return []
    pattern = rb"__pybind11_internals_v[0-9]+(_[a-z]+)(_lib[a-z]+)(_cxxabi[0-9]+)__"
    tag = re.search(pattern, Path(library).read_bytes())
    parts = zip(("COMPILER_TYPE", "STDLIB", "BUILD_ABI"), tag.groups() if tag else ())
    return [f'PYBIND11_{name}="{value.decode()}"' for name, value in parts]


def extension(plan: Plan, request: Request) -> Extension | None:
    """Returns what an extension is compiled and linked with, if the plan follows a PyTorch."""
    if not (followed := plan.pytorch):
        return None
    root = followed.folder
    folders = [f"{root}/include", f"{root}/include/torch/csrc/api/include"]
    folders.append(_python(request).include_dir)
    python_library = f"{root}/lib/libtorch_python.so"
    definitions = [
        "TORCH_API_INCLUDE_EXTENSION_H",
        f"_GLIBCXX_USE_CXX11_ABI={followed.cxx11_abi:d}",
        *_pybind11_definitions(followed, python_library),
    ]
    names, support = ["torch", "torch_cpu", "c10"], PyTorchSupport("")
    if plan.toolchain:
        support = GPU_BACKENDS[plan.backend].pytorch
        names += (f"torch_{support.device}", f"c10_{support.device}")
        # ATen's headers include those of the maths libraries, which a small toolkit lacks.
        toolkit = [f for each in plan.libraries.values() for f in each.include_dirs]
        site, major = glob.escape(os.path.dirname(root)), _major(followed.toolkit)
        patterns = (f"{site}/{each.format(major=major)}" for each in support.wheel_headers)
        folders = [*toolkit, *folders, *(f for each in patterns for f in sorted(glob.glob(each)))]
    standard = re.search(r"CXX_STANDARD ([0-9]+)", pytorch.cmake_config(root))
    return Extension(
        max(int(standard[1]), 17) if standard else 17,
        tuple(folder for folder in dict.fromkeys(folders) if folder != "/usr/include"),
        tuple(definitions),
        support.definitions,
        support.device_definitions,
        tuple(f"{root}/lib/lib{name}.so" for name in names),
        python_library,
    )
