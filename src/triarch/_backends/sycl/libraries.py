"""The sycl backend's `LibraryFinder`, which finds the libraries of a oneAPI installation."""

from __future__ import annotations

import os
from pathlib import Path

from triarch._backends.common import libraries
from triarch._model.library import Library
from triarch._model.request import Request
from triarch._model.toolchain import Toolchain, UnsuitableError

# This maps each library to oneMKL's names for it, in the library file and in the header.
_DOMAINS = {
    "blas": ("blas", "blas"),
    "fft": ("dft", "dft"),
    "rand": ("rng", "rng"),
    "sparse": ("sparse", "spblas"),
    "solver": ("lapack", "lapack"),
}
# These libraries call oneMKL's BLAS.
_ON_BLAS = ("sparse", "solver")
# These are oneMKL's host libraries, with the SYCL interface's 64-bit integers and with no threading
# runtime.
_HOST_PARTS = ("mkl_intel_ilp64", "mkl_sequential", "mkl_core")


def find(name: str, tools: Toolchain, request: Request) -> Library:
    root = str(Path(tools.runtime_library).parents[1])
    if name == "runtime":
        headers = (f"{root}/include", f"{root}/include/sycl")
        return Library(headers, (tools.runtime_library,))
    if name not in _DOMAINS:
        raise UnsuitableError("SYCL has no such library.", "Link it only on cuda and hip")
    # Intel's packages put compiler/<version> beside mkl/<version>.
    named = [setting.value for setting in request.ranked(("MKL_ROOT", "MKLROOT"))][:1]
    prefixes = named or [root, os.path.normpath(f"{root}/../../mkl/{tools.version}")]
    domain, header = _DOMAINS[name]
    fix = (
        f"Install the package intel-oneapi-mkl-devel-{tools.version} (mkl-devel-dpcpp in conda and "
        "pip), or point MKLROOT at it"
    )
    parts = [f"mkl_sycl_{domain}", *(["mkl_sycl_blas"] if name in _ON_BLAS else []), *_HOST_PARTS]
    found = libraries.find(prefixes, f"oneapi/mkl/{header}.hpp", parts, fix)
    return found._replace(definitions=("MKL_ILP64",))
