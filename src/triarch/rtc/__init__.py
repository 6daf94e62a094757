"""Compiles HIP source at run time and caches it, for any grid unless asked otherwise."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from triarch._backends import GPU_BACKENDS, hip
from triarch._grids.declaration import NONUNIFORM, UNIFORM
from triarch._grids.options import HIP
from triarch._model.errors import TriarchError
from triarch._model.request import Request, Setting
from triarch._planning.arch_list import parse
from triarch._planning.decide import plan_here
from triarch._system import locations
from triarch.rtc import _cache as cache
from triarch.rtc import _hiprtc as hiprtc
from triarch.rtc._hiprtc import CompileError, CompilerCrashError

__all__ = ["CompileError", "CompilerCrashError", "Program", "TriarchError", "compile"]


class Program(NamedTuple):
    """What `compile` returns."""

    code: bytes  # for hipModuleLoadData
    symbols: dict[str, str]  # of each of `kernels`, for hipModuleGetFunction
    options: tuple[str, ...]  # as the compiler got them
    log: str
    cached: bool


def _architecture(given: str | None) -> str:
    if given is None:
        request = Request({"TRIARCH_BACKEND": Setting(hip.BACKEND.name, "triarch.rtc")}, os.environ)
        names = list(plan_here(request, with_toolchain=False).names)
    else:
        wanted = parse(given, "arch")
        names = (
            [arch.name for arch in wanted.architectures]
            if GPU_BACKENDS.get(wanted.backend or "") is hip.BACKEND
            else []
        )
    if len(names) != 1:
        raise TriarchError(
            f"hiprtc compiles for one AMD architecture, and got {given or ' and '.join(names)}.",
            "Pass one as arch, such as gfx942.",
        )
    return names[0]


def _final(options: Sequence[str], arch: str) -> tuple[str, ...]:
    if isinstance(options, str):
        raise TypeError("options is one string. Pass a list, with a string for each option.")
    if any(option.startswith(("--offload-arch", "--gpu-architecture")) for option in options):
        raise TriarchError("the options name an architecture.", "Pass it as arch.")
    decided = HIP[UNIFORM] in options or HIP[NONUNIFORM] in options
    return (*options, *([] if decided else [HIP[NONUNIFORM]]), f"--offload-arch={arch}")


def compile(
    source: str,
    *,
    arch: str | None = None,
    options: Sequence[str] = (),
    headers: Mapping[str, str] | None = None,
    kernels: Sequence[str] = (),
    name: str = "kernel.hip",
    cache_dir: str | os.PathLike[str] | None = None,
) -> Program:
    """Compiles HIP source to a code object, or takes that from the cache.

    `headers` maps names to their text, and `kernels` are names such as "scale<float>".
    Without `arch`, it is chosen as for a build. Raises CompileError if the source is refused, its
    subclass CompilerCrashError if the compiler dies, and TriarchError if there is none.
    """
    if isinstance(kernels, str):
        raise TypeError("kernels is one string. Pass a list of names.")
    final = _final(options, _architecture(arch))
    job = hiprtc.Job(source, name, dict(headers or {}), list(kernels), list(final))
    folder = os.path.join(locations.cache_dir(), "rtc") if cache_dir is None else cache_dir
    entry = cache.Entry(os.fspath(folder), job, hiprtc.identity())
    result = entry.read()
    cached = result is not None
    if result is None:
        result = hiprtc.run(job)
        entry.write(result)
    return Program(result.code, result.symbols, final, result.log, cached)
