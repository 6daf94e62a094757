"""The headers that CUDA's sources include on AMD, for `DIALECT CUDA`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from triarch._dialect import renumbering, small_headers
from triarch._dialect.small_headers import BY_HAND
from triarch._dialect.table import Header, includes, rename, with_macros

# Each of these headers includes a hand-written header after its renaming macros.
_ADDITIONS = {
    "cuda_runtime.h": f"{BY_HAND}.h",
    "cuda.h": f"{BY_HAND}/driver.h",
    "cuComplex.h": f"{BY_HAND}/complex.h",
    "math_constants.h": f"{BY_HAND}/math_constants.h",
    "cublas_v2.h": f"{BY_HAND}/blas.h",
    "cufft.h": f"{BY_HAND}/fft.h",
    "curand.h": f"{BY_HAND}/generators.h",
    "curand_kernel.h": f"{BY_HAND}/random.hpp",
}
# The hand-written headers define these names themselves, so they are not renamed.
_DEFINED_BY_HAND = re.compile(
    r"cuC(abs|div)|cufft(Handle|Create|Destroy|(Make)?Plan|GetSize|Set|Exec)|curand(_[a-z_]+)?[24]"
    r"|curand(Generat|Set|(Create|Destroy)Generator)"
)
# Each hand-written header here wholly replaces the listed ones. HIP's headers are listed too,
# because ROCm's libraries include them.
_REPLACEMENTS = {
    "half.h": ("cuda_fp16.h", "hip/hip_fp16.h"),
    "bfloat16.h": ("cuda_bf16.h", "hip/hip_bf16.h", "hip/hip_bfloat16.h"),
    "groups.hpp": ("cooperative_groups.h", "hip/hip_cooperative_groups.h"),
    "group_algorithms.hpp": tuple(
        f"cooperative_groups/{name}.h" for name in ("reduce", "scan", "memcpy_async")
    ),
}
# These HIP headers must not be read before cuda_runtime.h has hidden the runtime's names.
_AFTER_THE_RUNTIME = ("runtime", "runtime_api", "vector_types", "complex")
# NVIDIA's versions of these headers also declare the 16-bit float types.
_WITH_HALVES = ("cublas_v2.h", "cusparse.h")
# clang reads these headers before any source. Their min and max templates clash with a program's.
_READ_BY_CLANG = ("__clang_hip_math.h", "__clang_hip_cmath.h", "__clang_cuda_complex_builtins.h")

_ELEMENTS = "char uchar short ushort int uint long ulong longlong ulonglong float double".split()
_VECTORS = [
    f"{maker}{element}{count}"
    for maker in ("", "make_")
    for element in _ELEMENTS
    for count in range(1, 5)
]
_ATOMICS = "Add Sub Exch Min Max Inc Dec CAS And Or Xor".split()
# These names mean something else in HIP than in CUDA, and no overload could replace them.
_HIDDEN_IN_HIP = (
    *_VECTORS,
    *(f"atomic{name}{scope}" for name in _ATOMICS for scope in ("", "_system")),
    *"__shfl __shfl_up __shfl_down __shfl_xor __ballot __ballot64 __any __all __lane_id".split(),
    *"__lanemask_lt __lanemask_gt __lanemask_eq __ffs __ffsll __smid".split(),
    *"threadIdx blockIdx".split(),
)
# These hipCUB names depend on the hardware's wave size.
_HIDDEN_IN_HIPCUB = """
    WarpReduce WarpScan WarpLoad WarpStore WarpExchange WarpMergeSort WarpMask WarpId LaneId
    LaneMaskLt LaneMaskLe LaneMaskGt LaneMaskGe WARP_SYNC WARP_ANY WARP_ALL WARP_BALLOT
    ShuffleUp ShuffleDown ShuffleIndex LoadDirectWarpStriped StoreDirectWarpStriped
    BlockExchange BlockLoad BlockStore BlockRadixRankMatch
""".split()
# Thrust declares these names, so they cannot be macros. runtime.h keeps the last error across their
# calls instead.
_DECLARED_BY_THRUST = ("hipMallocManaged", "hipHostMalloc")
_CUB = "triarch/generated/cub.hpp"
# This device source defines cuRAND's host functions.
GENERATORS = "triarch/generated/curand.cu"


def _hiding(names: Iterable[str], lines: list[str]) -> list[str]:
    """Surrounds lines, so that in them each of the names is changed to triarch_hip_NAME."""
    return with_macros({name: f"triarch_hip_{name}" for name in names}, lines)


def _errors(runtime: Header) -> Iterator[str]:
    """Yields code that keeps the last error across calls, as CUDA does, and gives CUDA's names."""
    calls = {row.hip for row in runtime.names if row.kind == "call"} | {
        "hipLaunchCooperativeKernel"
    }
    yield "#if HIP_VERSION_MAJOR < 7"
    for name in sorted(calls - {"hipGetLastError", "hipPeekAtLastError", *_DECLARED_BY_THRUST}):
        yield f"#ifndef {name}"
        yield f"#define {name}(...) TRIARCH_DETAIL_KEEPING_ERRORS({name}(__VA_ARGS__))"
        yield "#endif"
    yield "#endif"
    # Errors are matched by name, because an older ROCm may lack some of the constants.
    yield "#include <string.h>"
    yield "static inline const char* triarch_detail_name_of(hipError_t error) {"
    yield "  const char* const name = hipGetErrorName(error);"
    for row in runtime.names:
        if row.kind == "error":
            yield f'  if (!strcmp(name, "{row.hip}")) return "{row.cuda}";'
    yield "  return name;\n}\n#define cudaGetErrorName triarch_detail_name_of"


def _needs(header: str) -> list[str]:
    """Returns an #error that names the package to install if this ROCm header is missing."""
    package = header.partition("/")[0]
    fix = f"Install the package {package}-dev (lib{package}-dev on Debian)"
    error = f'#error "Triarch: this ROCm has no {package}. {fix}, and set up the build again."'
    if header.startswith(("hip/", "thrust/")):
        return []
    return [f"#if !__has_include(<{header}>)", error, "#endif"]


def _names(header: Header, brought: Iterable[Header] = ()) -> Iterator[str]:
    rows = [row for row in header.names if not _DEFINED_BY_HAND.match(row.cuda)]
    for row in rows:
        if row.kind not in renumbering.KINDS:
            yield from rename(row.cuda, row.hip)
    yield from renumbering.definitions(rows, [row for other in brought for row in other.names])


def headers(table: list[Header], for_rtc: Sequence[str]) -> dict[str, list[str]]:
    """Returns each header's lines by its name, with the runtime's header first."""
    runtime = table[0]
    reading = _hiding(_HIDDEN_IN_HIP, includes(f"{BY_HAND}/read_hip.h"))
    made = {runtime.cuda: ["#pragma once", *reading]}
    made[runtime.cuda] += [*_errors(runtime), *_names(runtime)]
    for header in table[1:]:
        brought = [other for other in table if other.cuda in (r.cuda for r in header.includes)]
        lines = ["#pragma once", *includes(runtime.cuda, *(other.cuda for other in brought))]
        lines += includes("cuda_fp16.h", "cuda_bf16.h") if header.cuda in _WITH_HALVES else []
        # rocRAND's generators are written with HIP's own vector types.
        hidden = _VECTORS if header.cuda == "curand_kernel.h" else ()
        lines += [*_needs(header.hip), *_hiding(hidden, includes(header.hip))]
        made.setdefault(header.cuda, [*lines, *_names(header, brought)])
        if header.hip.startswith("hipcub/"):
            made[header.hip] = [*includes(_CUB), f"#include_next <{header.hip}>"]
    for name, addition in _ADDITIONS.items():
        made[name] += includes(addition)
    for replacement, names in _REPLACEMENTS.items():
        made.update(dict.fromkeys(names, includes(runtime.cuda, f"{BY_HAND}/{replacement}")))
    for name in (f"hip/hip_{part}.h" for part in _AFTER_THE_RUNTIME):
        made[name] = [*includes(runtime.cuda), f"#include_next <{name}>"]
    made[_CUB] = ["#pragma once", *includes(runtime.cuda), *_needs("hipcub/hipcub_version.hpp")]
    made[_CUB] += _hiding(_HIDDEN_IN_HIPCUB, includes(f"{BY_HAND}/read_hipcub.hpp"))
    made[_CUB] += includes(f"{BY_HAND}/cub.hpp")
    made["thrust/detail/config.h"] = includes(f"{BY_HAND}/thrust.hpp")
    made[GENERATORS] = includes(f"{BY_HAND}/generators.hpp")
    for name in _READ_BY_CLANG:
        made[name] = _hiding(("min", "max"), [f"#include_next <{name}>"])
    made.update(small_headers.headers(for_rtc))
    for name, guards in small_headers.GUARDS.items():
        made[name] = [*made[name], *(f"#define {guard}" for guard in guards.split())]
    # Meson and configure scripts read the version from the text of these two headers.
    made["cuda_runtime_api.h"].append("#define CUDART_VERSION 12000")
    made["cuda.h"].append("#define CUDA_VERSION 12000")
    return made
