"""The cuda backend's `LibraryFinder`, which finds the libraries of a CUDA toolkit."""

from __future__ import annotations

import os
from collections.abc import Sequence

from triarch._backends.common import libraries
from triarch._model.library import Library
from triarch._model.request import Request
from triarch._model.toolchain import Toolchain

# Each library has its header, its file's stem, and its packages' stems in conda and in pip.
_LIBRARIES = {
    **{
        name: (f"cu{name}.h", f"cu{name}", f"libcu{name}", f"cu{name}")
        for name in ("blas", "fft", "rand", "sparse")
    },
    "solver": ("cusolverDn.h", "cusolver", "libcusolver", "cusolver"),
    "rtc": ("nvrtc.h", "nvrtc", "cuda-nvrtc", "cuda-nvrtc"),
}


def wheels(names: Sequence[str]) -> list[str]:
    """Returns the requirements that add matching versions of these libraries to NVIDIA's wheels."""
    extras = [_LIBRARIES[name][1] for name in names if name in _LIBRARIES]
    return [f"cuda-toolkit[{','.join(extras)}]==13.0.*"] if extras else []


def _prefixes(tools: Toolchain) -> list[str]:
    """Returns the prefixes that may hold the toolkit's libraries.

    The HPC SDK keeps the maths libraries of cuda/<version> in math_libs/<version>.
    """
    beside_runtime = os.path.dirname(os.path.dirname(tools.runtime_library))
    of_sdk = os.path.normpath(f"{tools.root}/../../math_libs/{tools.version}")
    in_usr = tools.root.removesuffix("/lib/nvidia-cuda-toolkit")  # as Debian and Ubuntu lay it out
    return [in_usr, tools.root, *filter(None, [beside_runtime]), of_sdk]


def find(name: str, tools: Toolchain, request: Request) -> Library:
    prefixes = _prefixes(tools)
    if name == "runtime":
        found = libraries.find(
            prefixes, "cuda_runtime.h", (), "Install the package cuda-cudart-dev"
        )
        return found._replace(
            files=(tools.runtime_library or "cudart_static", "dl", "rt", "pthread")
        )
    release = tools.version.replace(".", "-")
    if name == "driver":  # a toolkit has only a stub; programs load the driver's own libcuda
        fix = f"Install the package cuda-driver-dev-{release} (cuda-driver-dev in conda)"
        return libraries.find(prefixes, "cuda.h", ["stubs/cuda"], fix)
    header, stem, package, wheel = _LIBRARIES[name]
    fix = (
        f"Install the package {package}-dev-{release} "
        f"({package}-dev in conda, nvidia-{wheel} in pip) into that toolkit"
    )
    return libraries.find(prefixes, header, [stem], fix)
