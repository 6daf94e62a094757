"""Reads the backend and the architectures out of a request, in their order of precedence."""

from __future__ import annotations

from typing import NamedTuple

from triarch.architectures.parse import ArchList, parse
from triarch.backends import ALIASES, BACKENDS
from triarch.errors import TriarchError, suggestion
from triarch.settings import Request, Setting

# Other tools' settings for each backend: CMake variables, and environment variables.
ARCH_OPTIONS = {
    "cuda": ("CMAKE_CUDA_ARCHITECTURES",),
    "hip": ("CMAKE_HIP_ARCHITECTURES", "GPU_TARGETS", "AMDGPU_TARGETS"),
}
ARCH_VARIABLES = {
    "cuda": ("CUDAARCHS", "TORCH_CUDA_ARCH_LIST"),
    "hip": ("GPU_TARGETS", "PYTORCH_ROCM_ARCH"),
}


class NamedBackend(NamedTuple):
    """A backend that the user chose."""

    backend: str
    origin: str
    reason: str


class NamedArchitectures(NamedTuple):
    """Architectures that the user chose."""

    wanted: ArchList
    origin: str


def named_backend(request: Request) -> NamedBackend | None:
    """TRIARCH_BACKEND, or else the backend that TRIARCH_ARCH implies."""
    setting = request.get("TRIARCH_BACKEND")
    if setting and setting.value.lower() != "auto":
        backend = ALIASES.get(setting.value.lower(), setting.value.lower())
        if backend not in BACKENDS:
            vendors = {"nvidia": "cuda", "amd": "hip", "intel": "sycl", "oneapi": "sycl"}
            raise TriarchError(
                f"'{setting.value}' in {setting.origin} is not a backend.",
                suggestion(vendors.get(backend, backend), [*BACKENDS, *ALIASES]),
                "Choose auto, cuda, hip (or rocm), sycl or cpu.",
            )
        return NamedBackend(backend, setting.origin, f"from {setting.origin}")
    setting = request.get("TRIARCH_ARCH")
    implied = parse(*setting).backend if setting else None
    if setting and implied:
        return NamedBackend(implied, setting.origin, f"implied by {setting.origin}")
    return None


def cmake_options(request: Request) -> dict[str, Setting]:
    """For each backend that has one, the architectures given in CMake's own variables."""
    given = {b: next(filter(None, map(request.option, o)), None) for b, o in ARCH_OPTIONS.items()}
    return {backend: setting for backend, setting in given.items() if setting}


def named_architectures(request: Request, backend: str) -> NamedArchitectures | None:
    """The first setting that names architectures for this backend."""
    settings = [
        request.option("TRIARCH_ARCH"),
        cmake_options(request).get(backend),
        request.variable("TRIARCH_ARCH"),
        *map(request.variable, ARCH_VARIABLES.get(backend, ())),
    ]
    setting = next(filter(None, settings), None)
    if not setting:
        return None
    wanted = parse(*setting)
    if wanted.backend not in (None, backend) or (backend == "cpu" and "all" in wanted.keywords):
        chosen = named_backend(request)
        source = f" (from {chosen.origin})" if chosen else ""
        raise TriarchError(
            f"{setting.origin} is '{setting.value}', which the {backend} backend{source} cannot "
            "build.",
            f"Unset it, or set TRIARCH_BACKEND={wanted.backend or 'cuda, hip or sycl'}.",
        )
    return NamedArchitectures(wanted, setting.origin)
