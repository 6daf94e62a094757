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
from triarch._model.request import Request, Setting
from triarch._model.toolchain import UnsuitableError

# These settings name the ROCm to build with. Those that environment modules set may name a ROCm
# that no longer exists.
_BINDING = ("CMAKE_HIP_COMPILER_ROCM_ROOT", "ROCM_PATH", "HIP_PATH")
_LOOSE = ("ROCM_HOME", "ROCM_ROOT", "HIP_ROOT_DIR", "hip_ROOT", "HIP_ROOT", "HIP_DIR")
ROOTS: tuple[str, ...] = ("HIP_CLANG_PATH", *_BINDING, *_LOOSE)
LIBRARY_ROOTS = ("rocthrust_ROOT", "ROCTHRUST_ROOT", "rocprim_ROOT", "ROCPRIM_ROOT")
PREFIXES = (*LIBRARY_ROOTS, *ROOTS)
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


def version(root: str) -> str:
    """Returns the version of the HIP headers under `root`, such as 7.2, or "" if there are none."""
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
    """Returns the installation that the compiler is in, or else the one that the user points at."""
    around = [str(folder) for p in compiler_prefixes for folder in (p, *Path(p).parents[:2])]
    own = [folder for folder in around if folder not in ("/", "/usr")]
    others = [*_pointed_at(request), *search.conda_prefixes(request), "/usr"]
    return next((os.path.normpath(folder) for folder in (*own, *others) if version(folder)), "")


def require_meant(request: Request, title: str, found: str) -> None:
    """Raises UnsuitableError if the user named a ROCm of another version than `found`."""

    def named(settings: dict[Setting, str]) -> dict[Setting, str]:
        # ROCm 5's /opt/rocm/hip lingers in many profiles and projects, and names nothing today.
        return {s: name for s, name in settings.items() if name in _BINDING[:2] or version(s.value)}

    options = {s: name for name in (*_BINDING, *_LOOSE) if (s := request.option(name))}
    for setting, name in (named(options) or named(request.ranked(_BINDING))).items():
        meant = version(setting.value)
        if meant == version(found):
            continue
        holds = f"ROCm {meant}" if meant else "no HIP headers"
        raise UnsuitableError(
            f"{title} would build with ROCm {version(found)} in {found}, but {setting.origin} is "
            f"{setting.value}, which holds {holds}.",
            f"Point {name} at the ROCm to use, with its own compiler, or unset it",
        )


def device_libraries(request: Request, root: str, compiler_prefixes: list[str]) -> str:
    """Returns the folder of device libraries to pass to clang, or "" to let clang find them."""
    for setting, name in request.ranked(DEVICE_LIBRARY_VARIABLES).items():
        if not os.path.exists(os.path.join(setting.value, "ocml.bc")):
            raise UnsuitableError(
                f"{setting.origin} is {setting.value}, which holds no ROCm device libraries.",
                f"Point {name} at the folder that holds ocml.bc, or unset it",
            )
        return os.path.abspath(setting.value)
    # The compiler's own prefixes come first, as it cannot read the bitcode of a newer LLVM.
    prefixes = [*compiler_prefixes, root, *_pointed_at(request)]
    found = search.folder_with("ocml.bc", _matches(prefixes, _BITCODE))
    usual = os.path.join(root, _BITCODE[0])
    return "" if found and os.path.realpath(found) == os.path.realpath(usual) else found


def include_dirs(request: Request, root: str) -> list[str]:
    """Returns the include folders of HIP, rocThrust and rocPRIM, or none if one is missing."""
    apart = [setting.value for setting in request.ranked(LIBRARY_ROOTS)]
    folders = [os.path.join(prefix, "include") for prefix in (root, *_pointed_at(request))]
    first = [os.path.abspath(f"{prefix}/include") for prefix in apart]
    found = [search.folder_with(n, first + folders) for n in ("thrust/system/hip", "rocprim")]
    found.insert(len(found) if first else 0, search.folder_with("hip", folders))
    return list(dict.fromkeys(found)) if all(found) else []


def runtime(title: str, root: str) -> str:
    """Returns the library to link, which must be of the headers' major version."""
    folder = search.folder_with(
        "libamdhip64.so", _matches([root], ("lib", "lib64", "lib/*-linux-gnu"))
    )
    if not folder:
        raise UnsuitableError(f"{title} has no libamdhip64.so under {root}.")
    library = os.path.join(folder, "libamdhip64.so")
    headers = version(root).partition(".")[0]
    major = re.search(r"\.so\.([0-9]+)", os.path.basename(os.path.realpath(library)))
    if major and major[1] != headers:
        raise UnsuitableError(
            f"The HIP headers in {root} are version {headers}, but the runtime there is version "
            f"{major[1]}, and their structures differ.",
            "Point ROCM_PATH at a ROCm whose headers and runtime have the same major version",
        )
    return library
