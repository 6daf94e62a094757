"""The libraries of a oneAPI installation. This is its `LibraryFinder`."""

from __future__ import annotations

import os
from pathlib import Path

from triarch._backends.common import libraries
from triarch._model.library import Library
from triarch._model.request import Request
from triarch._model.toolchain import Toolchain, UnsuitableError

# oneMKL's name for each, in its library and in its header.
_DOMAINS = {
    "blas": ("blas", "blas"),
    "fft": ("dft", "dft"),
    "rand": ("rng", "rng"),
    "sparse": ("sparse", "spblas"),
    "solver": ("lapack", "lapack"),
}
# Those that call its BLAS.
_ON_BLAS = ("sparse", "solver")
# For the host, with 64-bit integers as the SYCL interface has, and with no threading runtime.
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
