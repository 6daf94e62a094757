"""The hip backend's `LibraryFinder`, which finds the libraries of a ROCm installation."""

from __future__ import annotations

from triarch._backends.common import libraries, search
from triarch._backends.hip import rocm
from triarch._model.library import Library
from triarch._model.request import Request
from triarch._model.toolchain import Toolchain

# Each library has its package, and any other package whose headers its own headers include.
_MATH = {
    "blas": ("hipblas", "hipblas-common"),
    "fft": ("hipfft", ""),
    "rand": ("hiprand", "rocrand"),
    "sparse": ("hipsparse", ""),
    "solver": ("hipsolver", ""),
}


def find(name: str, tools: Toolchain, request: Request) -> Library:
    if name in ("runtime", "driver"):  # HIP has one library for both
        return Library(
            (f"{tools.root}/include",), (tools.runtime_library,), ("__HIP_PLATFORM_AMD__",)
        )
    # Spack gives each part a prefix. A prefix with HIP's headers is another ROCm, and is skipped.
    parts = [prefix for prefix, _ in search.prefixes(request, ()) if not rocm.version(prefix)]
    prefixes = [tools.root, *parts]
    if name == "rtc":
        fix = "Install the package hip-runtime-amd (libhiprtc-dev on Debian)"
        return libraries.find(prefixes, "hip/hiprtc.h", ["hiprtc"], fix)
    stem, needed = _MATH[name]
    fix = f"Install the package {stem}-dev (lib{stem}-dev on Debian, {stem}-devel with RPM)"
    found = libraries.find(prefixes, f"{stem}/{stem}.h", [stem], fix)
    more = needed and search.folder_with(needed, (f"{prefix}/include" for prefix in prefixes))
    return found._replace(include_dirs=(*found.include_dirs, *filter(None, [more])))
