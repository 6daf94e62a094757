"""Settles what a request asks for, in the order of precedence of its settings."""

from __future__ import annotations

import re
from typing import NamedTuple

from triarch._backends import BACKENDS, GPU_BACKENDS
from triarch._backends.common import commands
from triarch._model import settings
from triarch._model.backend import Backend, GpuBackend
from triarch._model.errors import TriarchError, suggestion
from triarch._model.request import Request, Setting
from triarch._planning.arch_list import ArchList, by_vendor, parse

# These are all the settings that a request is read from, except the compiler flags.
ALL_SETTINGS = (
    *(setting.name for setting in settings.ALL),
    *(name for backend in GPU_BACKENDS.values() for name in backend.settings),
    *settings.SITE_ARCHITECTURES,
    "CMAKE_PREFIX_PATH",
)


class NamedBackend(NamedTuple):
    """A backend that the user chose."""

    backend: Backend
    origin: str
    reason: str


class NamedArchitectures(NamedTuple):
    """Architectures that the user chose."""

    wanted: ArchList
    origin: str


class ArchSetting(NamedTuple):
    """A setting that names architectures. `words` is the part of its value that names them."""

    setting: Setting
    name: str
    words: str

    def parse(self) -> ArchList:
        return parse(self.words, self.setting.origin, self.name)


class ArchSettings(NamedTuple):
    """The settings that name one backend's architectures, the strongest first."""

    lists: list[ArchSetting]  # the first one wins
    flags: list[ArchSetting]  # the compiler heeds each, whatever the plan
    site: list[ArchSetting]  # the first one is used if the cards are absent or unknown


class ResolvedRequest(NamedTuple):
    """All that the decision needs of a request."""

    named: NamedBackend | None
    cmake_options: dict[Backend, Setting]  # architectures in CMake's own variables, by backend
    arch_settings: dict[Backend, ArchSettings]
    require_gpu: Setting | None

    def architectures(self, backend: Backend, given: ArchSetting) -> NamedArchitectures:
        """Returns a setting's architectures, and refuses those that the backend cannot build.

        Parsing waits until now, because an error in another backend's setting does not matter.
        """
        wanted, (value, origin) = given.parse(), given.setting
        other = wanted.backend not in (None, backend.name)
        if other or (not backend.is_gpu and "all" in wanted.keywords):
            source = f" (from {self.named.origin})" if self.named else ""
            raise TriarchError(
                f"{origin} is '{value}', which the {backend.name} backend{source} cannot build.",
                f"Unset it, or set TRIARCH_BACKEND={wanted.backend or _one_of([*GPU_BACKENDS])}.",
            )
        return NamedArchitectures(wanted, origin)

    def first_list(self, backend: Backend) -> NamedArchitectures | None:
        lists = self.arch_settings[backend].lists
        return self.architectures(backend, lists[0]) if lists else None


def _one_of(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} or {words[-1]}"


def _backend_in(setting: Setting) -> Backend:
    gpus, word = GPU_BACKENDS.values(), setting.value.lower()
    known = {**BACKENDS, **{alias: gpu for gpu in gpus for alias in gpu.family.aliases}}
    if word in known:
        return known[word]
    meant = next((gpu.name for gpu in gpus if word in (gpu.vendor.name, *gpu.misnomers)), word)
    names = [gpu.name + "".join(f" (or {alias})" for alias in gpu.family.aliases) for gpu in gpus]
    raise TriarchError(
        f"'{setting.value}' in {setting.origin} is not a backend.",
        suggestion(meant, known),
        f"Choose {_one_of(['auto', *names, *(BACKENDS.keys() - GPU_BACKENDS.keys())])}.",
    )


def named_backend(request: Request) -> NamedBackend | None:
    """Returns the backend in TRIARCH_BACKEND, or else the one that TRIARCH_ARCH implies."""
    setting = request.get(settings.BACKEND.name)
    if setting and setting.value.lower() != "auto":
        return NamedBackend(_backend_in(setting), setting.origin, f"from {setting.origin}")
    setting = request.get(settings.ARCH.name)
    implied = parse(*setting).backend if setting else None
    if setting and implied:
        return NamedBackend(BACKENDS[implied], setting.origin, f"implied by {setting.origin}")
    return None


def several_vendors(request: Request) -> dict[str, str]:
    """Returns each vendor's part of TRIARCH_ARCH, or {} with one vendor or a named backend."""
    arch, backend = request.get(settings.ARCH.name), request.get(settings.BACKEND.name)
    if not arch or (backend and backend.value.lower() != "auto"):
        return {}
    lists = by_vendor(*arch)
    return lists if len(lists) > 1 else {}


def split_profiles(text: str) -> list[str]:
    return re.findall(r"[^\s,;+]+", text.lower())


def _of_the_site(request: Request, gpu: GpuBackend) -> list[ArchSetting]:
    """Returns the site's settings that name this backend's architectures.

    Such a value may name CPUs too, or only the host, so all other words are ignored.
    """

    def is_ours(word: str) -> bool:
        try:
            return parse(word, "").backend == gpu.name
        except TriarchError:
            return False

    found = []
    for setting, name in request.ranked((), settings.SITE_ARCHITECTURES).items():
        if words := " ".join(filter(is_ours, re.findall(r"[^\s,;]+", setting.value))):
            found.append(ArchSetting(setting, name, words))
    return found


def _arch_settings(request: Request, backend: Backend) -> ArchSettings:
    gpu = backend if isinstance(backend, GpuBackend) else None
    options, variables = (gpu.arch_options, gpu.arch_variables) if gpu else ((), ())
    ranked = request.ranked((settings.ARCH.name, *options), (settings.ARCH.name, *variables))
    lists = [
        ArchSetting(setting, name, setting.value)
        for setting, name in ranked.items()
        if name == settings.ARCH.name or not (setting.is_off or setting.value.lower() == "none")
    ]
    if not gpu:
        return ArchSettings(lists, [], [])
    flags = [
        ArchSetting(setting, f"{gpu.toolchain.language}FLAGS", " ".join(words))
        for setting in commands.flag_settings(request, gpu.toolchain)
        if (words := gpu.arch.in_flags(setting.value))
    ]
    return ArchSettings(lists, flags, _of_the_site(request, gpu))


def resolve(request: Request, *, variables_imply: bool = False) -> ResolvedRequest:
    """Resolves a request. With `variables_imply`, other tools' architectures imply a backend."""
    arch_settings = {backend: _arch_settings(request, backend) for backend in BACKENDS.values()}
    cmake_options: dict[Backend, Setting] = {}
    for gpu in GPU_BACKENDS.values():
        for setting, name, _ in arch_settings[gpu].lists:
            is_option = name in gpu.arch_options and setting == request.option(name)
            if is_option or (variables_imply and name != settings.ARCH.name):
                cmake_options.setdefault(gpu, setting)
    required = request.get(settings.REQUIRE_GPU.name)
    return ResolvedRequest(named_backend(request), cmake_options, arch_settings, required)
