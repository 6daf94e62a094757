"""A project's defaults, which come last in the order of settings and yield to any request."""

from __future__ import annotations

from collections.abc import Mapping

from triarch._backends import CPU, GPU_BACKENDS
from triarch._model.request import Request, Setting
from triarch._model.settings import ARCH, BACKEND, REQUIRE_GPU
from triarch._planning import resolve
from triarch._planning.arch_list import by_vendor


def that_hold(request: Request, defaults: Mapping[str, Setting]) -> dict[str, Setting]:
    """Returns the defaults that the request neither replaces nor contradicts."""
    held = {name: setting for name, setting in defaults.items() if not request.get(name)}
    asked, by_cmake = _backends_named(request), _backends_of_cmake_options(request)
    if asked == {CPU.name}:
        held.pop(REQUIRE_GPU.name, None)
        held.pop(ARCH.name, None)
    if by_cmake and (not asked or asked & by_cmake):
        held.pop(ARCH.name, None)
    if asked and (arch := held.pop(ARCH.name, None)):
        lists = by_vendor(*arch)
        # A list of keywords alone, such as `all`, suits every vendor.
        words = ";".join(lists[name] for name in lists if name in asked) if lists else arch.value
        held.update({ARCH.name: arch._replace(value=words)} if words else {})

    backend = held.get(BACKEND.name)
    if backend and (own := _backends_named(Request({BACKEND.name: backend}, {}))):
        required = request.get(REQUIRE_GPU.name)
        needs_gpu = request.get(ARCH.name) or (required and required.as_switch())
        if (asked or by_cmake or own) != own or (needs_gpu and own == {CPU.name}):
            del held[BACKEND.name]
    return held


def _backends_named(request: Request) -> set[str]:
    """Returns the backends that TRIARCH_BACKEND or TRIARCH_ARCH calls for."""
    if several := resolve.several_vendors(request):
        return set(several)
    named = resolve.named_backend(request)
    return {named.backend.name} if named else set()


def _backends_of_cmake_options(request: Request) -> set[str]:
    """Returns the backends whose architectures are in an option like CMAKE_CUDA_ARCHITECTURES."""
    options = (
        (gpu.name, request.option(n)) for gpu in GPU_BACKENDS.values() for n in gpu.arch_options
    )
    return {name for name, option in options if option and not option.is_off}
