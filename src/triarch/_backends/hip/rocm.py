"""Where the parts of a ROCm are, in each way that it is installed.

AMD's packages and a module have everything in one prefix. Debian and Fedora spread it over /usr,
Spack gives each part a prefix, and conda and AMD's wheels have device libraries where clang does
not look for them.
"""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path

from triarch._backends.common import search
from triarch._model.request import Request
from triarch._model.toolchain import UnsuitableError

ROOTS: tuple[str, ...] = ("HIP_CLANG_PATH", "ROCM_PATH", "HIP_PATH")
DEVICE_LIBRARY_VARIABLES = ("HIP_DEVICE_LIB_PATH", "DEVICE_LIB_PATH")

_HEADER = "include/hip/hip_version.h"
_BITCODE = (
    "amdgcn/bitcode",
    "lib/amdgcn/bitcode",
    "lib/llvm/amdgcn/bitcode",
    "lib*/clang/*/amdgcn/bitcode",
    "lib*/clang/*/lib/amdgcn/bitcode",
    "lib/*-linux-gnu/amdgcn/bitcode",
)
# A toolchain with this file is known to mix versions, and is not meant for code that runs.
_COMPILE_ONLY = "share/triarch/compile-only"


def version(root: str) -> str:
    """Of the HIP headers, such as 7.2. Empty if there are none."""
    try:
        text = Path(root, _HEADER).read_text(encoding="utf-8")
    except OSError:
        return ""
    return ".".join(re.findall(r"define HIP_VERSION_M(?:AJ|IN)OR ([0-9]+)", text))


def _pointed_at(request: Request) -> list[str]:
    return [prefix for prefix, _ in search.prefixes(request, ROOTS)]


def _matches(prefixes: Iterable[str], patterns: Iterable[str]) -> list[str]:
    places = (os.path.join(glob.escape(p), pattern) for p in prefixes for pattern in patterns)
    return [path for place in places for path in sorted(glob.glob(place))]


def root(request: Request, compiler_prefixes: list[str]) -> str:
    """The installation that the compiler is in, or else the one that the user points at."""
    around = [str(folder) for p in compiler_prefixes for folder in (p, *Path(p).parents[:2])]
    own = [folder for folder in around if folder not in ("/", "/usr")]
    others = [*_pointed_at(request), *search.conda_prefixes(request), "/usr"]
    return next((os.path.normpath(folder) for folder in (*own, *others) if version(folder)), "")


def require_meant(request: Request, title: str, found: str) -> None:
    """Another ROCm may stand in for the one that the user names only if it is the same version."""
    for name in ("ROCM_PATH", "HIP_PATH"):
        setting = request.get(name)
        if not setting:
            continue
        meant = version(setting.value)
        # ROCm 5's /opt/rocm/hip lingers in many profiles, and names nothing today.
        if meant == version(found) or (not meant and name == "HIP_PATH"):
            continue
        holds = f"ROCm {meant}" if meant else "no HIP headers"
        raise UnsuitableError(
            f"{title} would build with ROCm {version(found)} in {found}, but {setting.origin} is "
            f"{setting.value}, which holds {holds}.",
            f"Point {name} at the ROCm to use, with its own compiler, or unset it",
        )


def device_libraries(request: Request, root: str, compiler_prefixes: list[str]) -> str:
    """The folder to tell clang of, or nothing where it is left to find them."""
    for name in DEVICE_LIBRARY_VARIABLES:
        setting = request.get(name)
        if setting and not os.path.exists(os.path.join(setting.value, "ocml.bc")):
            raise UnsuitableError(
                f"{setting.origin} is {setting.value}, which holds no ROCm device libraries.",
                f"Point {name} at the folder that holds ocml.bc, or unset it",
            )
        if setting:
            return os.path.abspath(setting.value)
    # The compiler's own first: it cannot read the bitcode of a newer LLVM.
    prefixes = [*compiler_prefixes, root, *_pointed_at(request)]
    found = search.folder_with("ocml.bc", _matches(prefixes, _BITCODE))
    usual = os.path.join(root, _BITCODE[0])
    return "" if found and os.path.realpath(found) == os.path.realpath(usual) else found


def include_dirs(request: Request, root: str) -> list[str]:
    """Those of HIP, rocThrust and rocPRIM, or none if one is missing."""
    folders = [os.path.join(prefix, "include") for prefix in (root, *_pointed_at(request))]
    found = [search.folder_with(name, folders) for name in ("hip", "thrust/system/hip", "rocprim")]
    return list(dict.fromkeys(found)) if all(found) else []


def runtime(title: str, root: str) -> str:
    """The library to link."""
    folder = search.folder_with(
        "libamdhip64.so", _matches([root], ("lib", "lib64", "lib/*-linux-gnu"))
    )
    if not folder:
        raise UnsuitableError(f"{title} has no libamdhip64.so under {root}.")
    return os.path.join(folder, "libamdhip64.so")


def check_runtime(root: str, runtime: str) -> tuple[str, ...]:
    """Refuses a runtime of another major version than the headers, or returns a warning of it."""
    headers = version(root).partition(".")[0]
    library = re.search(r"\.so\.([0-9]+)", os.path.basename(os.path.realpath(runtime)))
    if not headers or not library or headers == library[1]:
        return ()
    reason = (
        f"The HIP headers in {root} are version {headers}, but the runtime there is version "
        f"{library[1]}, and their structures differ."
    )
    fix = "Point ROCM_PATH at a ROCm whose headers and runtime have the same major version"
    if os.path.exists(os.path.join(root, _COMPILE_ONLY)):
        return (f"{reason} This toolchain is for compile tests: do not run what it builds. {fix}.",)
    raise UnsuitableError(reason, fix)
