"""The libraries of a CUDA toolkit. This is its `LibraryFinder`."""

from __future__ import annotations

import os

from triarch._backends.common import libraries
from triarch._model.library import Library
from triarch._model.request import Request
from triarch._model.toolchain import Toolchain

_MATH = {"blas": "cublas", "fft": "cufft", "rand": "curand"}


def _prefixes(tools: Toolchain) -> list[str]:
    """The HPC SDK keeps the maths libraries of cuda/<version> in math_libs/<version>."""
    beside_runtime = os.path.dirname(os.path.dirname(tools.runtime_library))
    of_sdk = os.path.normpath(f"{tools.root}/../../math_libs/{tools.version}")
    in_usr = tools.root.removesuffix("/lib/nvidia-cuda-toolkit")  # Debian's and Ubuntu's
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
    stem = _MATH[name]
    fix = (
        f"Install the package lib{stem}-dev-{tools.version.replace('.', '-')} "
        f"(lib{stem}-dev in conda, nvidia-{stem} in pip) into that toolkit"
    )
    return libraries.find(prefixes, f"{stem}.h", [stem], fix)
