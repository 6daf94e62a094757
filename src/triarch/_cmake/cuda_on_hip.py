"""The headers that CUDA's sources include on AMD, for `DIALECT CUDA`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from triarch._cmake import renumbering
from triarch._cmake.dialect_table import Header, includes, rename

# What cannot be had by renaming is written by hand, under this name.
_BY_HAND = "triarch/detail/dialect/cuda_on_hip"
# What a header gets after its renamed names.
_ADDITIONS = {
    "cuda_runtime.h": f"{_BY_HAND}.h",
    "cuComplex.h": f"{_BY_HAND}/complex.h",
    "math_constants.h": f"{_BY_HAND}/math_constants.h",
    "cublas_v2.h": f"{_BY_HAND}/blas.h",
    "cufft.h": f"{_BY_HAND}/fft.h",
    "curand.h": f"{_BY_HAND}/generators.h",
    "curand_kernel.h": f"{_BY_HAND}/random.hpp",
}
# The names that those define as they stand, and that are therefore not renamed.
_DEFINED_BY_HAND = re.compile(
    r"cuC(abs|div)|cufft(Handle|Create|Destroy|(Make)?Plan|GetSize|Set|Exec)|curand(_[a-z_]+)?[24]"
    r"|curand(Generat|Set|(Create|Destroy)Generator)"
)
# Headers that are written by hand as a whole. HIP's are here as ROCm's libraries include them.
_REPLACEMENTS = {
    "half.h": ("cuda_fp16.h", "hip/hip_fp16.h"),
    "bfloat16.h": ("cuda_bf16.h", "hip/hip_bf16.h", "hip/hip_bfloat16.h"),
    "groups.hpp": ("cooperative_groups.h", "hip/hip_cooperative_groups.h"),
    "group_algorithms.hpp": tuple(
        f"cooperative_groups/{name}.h" for name in ("reduce", "scan", "memcpy_async")
    ),
}
# Headers of HIP's that must not be read before the runtime's names are hidden.
_AFTER_THE_RUNTIME = ("runtime", "runtime_api", "vector_types", "complex")

_ELEMENTS = "char uchar short ushort int uint long ulong longlong ulonglong float double".split()
_VECTORS = [
    f"{maker}{element}{count}"
    for maker in ("", "make_")
    for element in _ELEMENTS
    for count in range(1, 5)
]
_ATOMICS = "Add Sub Exch Min Max Inc Dec CAS And Or Xor".split()
# HIP's names whose meaning is not CUDA's, and that no overload could replace.
_HIDDEN_IN_HIP = (
    *_VECTORS,
    *(f"atomic{name}{scope}" for name in _ATOMICS for scope in ("", "_system")),
    *"__shfl __shfl_up __shfl_down __shfl_xor __ballot __ballot64 __any __all __lane_id".split(),
    *"__lanemask_lt __lanemask_gt __lanemask_eq __ffs __ffsll __smid".split(),
    *"threadIdx blockIdx blockDim gridDim".split(),
)
# hipCUB's names that depend on its wave.
_HIDDEN_IN_HIPCUB = """
    WarpReduce WarpScan WarpLoad WarpStore WarpExchange WarpMergeSort WarpMask WarpId LaneId
    LaneMaskLt LaneMaskLe LaneMaskGt LaneMaskGe WARP_SYNC WARP_ANY WARP_ALL WARP_BALLOT
    ShuffleUp ShuffleDown ShuffleIndex LoadDirectWarpStriped StoreDirectWarpStriped
    BlockExchange BlockLoad BlockStore BlockRadixRankMatch
""".split()
# No macro may have these names, so runtime.h keeps the last error across their calls.
_DECLARED_BY_THRUST = ("hipMallocManaged", "hipHostMalloc")
_CUB = "triarch/generated/cub.hpp"
# The device source that defines cuRAND's host functions.
GENERATORS = "triarch/generated/curand.cu"


def _hiding(names: Iterable[str], header: str) -> list[str]:
    """Includes a header with each of the names changed to triarch_hip_NAME."""
    lines = includes(header)
    for name in names:
        hide = [
            f'#pragma push_macro("{name}")',
            f"#undef {name}",
            f"#define {name} triarch_hip_{name}",
        ]
        lines = [*hide, *lines, f'#pragma pop_macro("{name}")']
    return lines


def _errors(runtime: Header) -> Iterator[str]:
    """Keeps the last error across calls where HIP does not, and names errors as CUDA does."""
    calls = {row.hip for row in runtime.names if row.kind == "call"} | {
        "hipLaunchCooperativeKernel"
    }
    yield "#if HIP_VERSION_MAJOR < 7"
    for name in sorted(calls - {"hipGetLastError", "hipPeekAtLastError", *_DECLARED_BY_THRUST}):
        yield f"#ifndef {name}"
        yield f"#define {name}(...) TRIARCH_DETAIL_KEEPING_ERRORS({name}(__VA_ARGS__))"
        yield "#endif"
    yield "#endif"
    # By HIP's name and not by its constant, which an older ROCm may lack.
    yield "#include <string.h>"
    yield "static inline const char* triarch_detail_name_of(hipError_t error) {"
    yield "  const char* const name = hipGetErrorName(error);"
    for row in runtime.names:
        if row.kind == "error":
            yield f'  if (!strcmp(name, "{row.hip}")) return "{row.cuda}";'
    yield "  return name;\n}\n#define cudaGetErrorName triarch_detail_name_of"


def _names(header: Header) -> Iterator[str]:
    rows = [row for row in header.names if not _DEFINED_BY_HAND.match(row.cuda)]
    for row in rows:
        if row.kind not in renumbering.KINDS:
            yield from rename(row.cuda, row.hip)
    yield from renumbering.definitions(rows)


def headers(table: list[Header]) -> dict[str, list[str]]:
    """Each header's lines, by its name. The runtime's is the first."""
    runtime = table[0]
    made = {runtime.cuda: ["#pragma once", *_hiding(_HIDDEN_IN_HIP, f"{_BY_HAND}/read_hip.h")]}
    made[runtime.cuda] += [*_errors(runtime), *_names(runtime)]
    for header in table[1:]:
        brought = includes(runtime.cuda, *(row.cuda for row in header.includes))
        # rocRAND's generators are written with HIP's own vector types.
        hidden = _VECTORS if header.cuda == "curand_kernel.h" else ()
        lines = ["#pragma once", *brought, *_hiding(hidden, header.hip), *_names(header)]
        made.setdefault(header.cuda, lines)
        if header.hip.startswith("hipcub/"):
            made[header.hip] = [*includes(_CUB), f"#include_next <{header.hip}>"]
    for name, addition in _ADDITIONS.items():
        made[name] += includes(addition)
    for replacement, names in _REPLACEMENTS.items():
        made.update(dict.fromkeys(names, includes(runtime.cuda, f"{_BY_HAND}/{replacement}")))
    for name in (f"hip/hip_{part}.h" for part in _AFTER_THE_RUNTIME):
        made[name] = [*includes(runtime.cuda), f"#include_next <{name}>"]
    made[_CUB] = ["#pragma once", *includes(runtime.cuda)]
    made[_CUB] += _hiding(_HIDDEN_IN_HIPCUB, f"{_BY_HAND}/read_hipcub.hpp")
    made[_CUB] += includes(f"{_BY_HAND}/cub.hpp")
    made["thrust/detail/config.h"] = includes(f"{_BY_HAND}/thrust.hpp")
    made[GENERATORS] = includes(f"{_BY_HAND}/generators.hpp")
    return made
