"""Compiles HIP source at run time with hiprtc, and caches the result on disk.

Kernels are built for any grid, uniform or not, unless the options ask for uniform grids.
"""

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
    """A compiled program, as `compile` returns it.

    `code` is the code object, for hipModuleLoadData. `symbols` maps each name in `kernels` to its
    symbol, for hipModuleGetFunction. `options` are the options as the compiler got them, `log` is
    the compiler's output, and `cached` tells whether the program came from the cache.
    """

    code: bytes
    symbols: dict[str, str]
    options: tuple[str, ...]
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
    """Compiles HIP source to a code object, or takes the code object from the cache.

    `source` is the program's text, and `name` is its file name in diagnostics. `arch` is one AMD
    architecture, such as "gfx942"; by default it is chosen as for a build. `options` are compiler
    options, which must not name an architecture. The kernels are built for any grid unless
    `options` has `-foffload-uniform-block`.

    `headers` maps include names to their text. `kernels` lists the kernels whose symbols are
    wanted, by names such as `"scale<float>"`. `cache_dir` is the cache's folder, by default
    `triarch/rtc` in the user's cache.

    Raises CompileError if the compiler refuses the source, its subclass CompilerCrashError if the
    compiler dies, and TriarchError if hiprtc cannot be loaded or `arch` is not one AMD
    architecture.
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
