"""Settles what a request asks for, in the order of precedence of its settings."""

from __future__ import annotations

import re
from typing import NamedTuple

from triarch._backends import BACKENDS, GPU_BACKENDS
from triarch._model import settings
from triarch._model.backend import Backend, GpuBackend
from triarch._model.errors import TriarchError, suggestion
from triarch._model.request import Request, Setting
from triarch._planning.arch_list import ArchList, parse


class NamedBackend(NamedTuple):
    """A backend that the user chose."""

    backend: Backend
    origin: str
    reason: str


class NamedArchitectures(NamedTuple):
    """Architectures that the user chose."""

    wanted: ArchList
    origin: str


class ResolvedRequest(NamedTuple):
    """All that the decision needs of a request."""

    named: NamedBackend | None
    cmake_options: dict[Backend, Setting]  # architectures in CMake's own variables, by backend
    arch_settings: dict[Backend, Setting]  # for each backend, the first that names any
    require_gpu: Setting | None
    profiles: tuple[str, ...]
    host_compiler: str

    def architectures(self, backend: Backend) -> NamedArchitectures | None:
        """Parsed only now, as another backend's setting may be wrong and not matter."""
        setting = self.arch_settings.get(backend)
        if not setting:
            return None
        wanted = parse(*setting)
        other = wanted.backend not in (None, backend.name)
        if other or (not backend.is_gpu and "all" in wanted.keywords):
            source = f" (from {self.named.origin})" if self.named else ""
            raise TriarchError(
                f"{setting.origin} is '{setting.value}', which the {backend.name} backend{source} "
                "cannot build.",
                f"Unset it, or set TRIARCH_BACKEND={wanted.backend or _one_of([*GPU_BACKENDS])}.",
            )
        return NamedArchitectures(wanted, setting.origin)


def _one_of(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} or {words[-1]}"


def _backend_in(setting: Setting) -> Backend:
    gpus, word = GPU_BACKENDS.values(), setting.value.lower()
    known = {**BACKENDS, **{alias: gpu for gpu in gpus for alias in gpu.aliases}}
    if word in known:
        return known[word]
    meant = next((gpu.name for gpu in gpus if word in (gpu.vendor.name, *gpu.misnomers)), word)
    names = [gpu.name + "".join(f" (or {alias})" for alias in gpu.aliases) for gpu in gpus]
    raise TriarchError(
        f"'{setting.value}' in {setting.origin} is not a backend.",
        suggestion(meant, known),
        f"Choose {_one_of(['auto', *names, *(BACKENDS.keys() - GPU_BACKENDS.keys())])}.",
    )


def named_backend(request: Request) -> NamedBackend | None:
    """TRIARCH_BACKEND, or else the backend that TRIARCH_ARCH implies."""
    setting = request.get(settings.BACKEND.name)
    if setting and setting.value.lower() != "auto":
        return NamedBackend(_backend_in(setting), setting.origin, f"from {setting.origin}")
    setting = request.get(settings.ARCH.name)
    implied = parse(*setting).backend if setting else None
    if setting and implied:
        return NamedBackend(BACKENDS[implied], setting.origin, f"implied by {setting.origin}")
    return None


def split_profiles(text: str) -> list[str]:
    return re.findall(r"[^\s,;+]+", text.lower())


def resolve(request: Request) -> ResolvedRequest:
    cmake_options, arch_settings = {}, {}
    for backend in BACKENDS.values():
        gpu = backend if isinstance(backend, GpuBackend) else None
        options = list(filter(None, map(request.option, gpu.arch_options if gpu else ())))
        variables = map(
            request.variable, (settings.ARCH.name, *(gpu.arch_variables if gpu else ()))
        )
        if options:
            cmake_options[backend] = options[0]
        given = (request.option(settings.ARCH.name), *options, *variables)
        if first := next(filter(None, given), None):
            arch_settings[backend] = first
    profiles, host = request.get(settings.PROFILE.name), request.variable("CXX")
    return ResolvedRequest(
        named_backend(request),
        cmake_options,
        arch_settings,
        request.get(settings.REQUIRE_GPU.name),
        tuple(split_profiles(profiles.value)) if profiles else (),
        host.value if host else "c++",
    )
