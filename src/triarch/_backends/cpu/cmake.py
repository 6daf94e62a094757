"""The cpu backend's `CMakeLanguage`: device sources are compiled as C++."""

from __future__ import annotations

from triarch._backends.cpu import flags
from triarch._model.language import DeviceLanguage
from triarch._model.plan import Plan


def describe(plan: Plan) -> DeviceLanguage:
    return DeviceLanguage("CXX", "CXX", source_flags=flags.compile_flags(plan))


def host_forms(option: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [option]


def openmp_forms(flags: tuple[str, ...], family: str) -> list[tuple[str, ...]]:
    return [flags]
