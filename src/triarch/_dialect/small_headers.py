"""CUDA's headers that have no rows in the table of names, and NVIDIA's include guards."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence

from triarch._dialect import OPTIONS
from triarch._dialect.table import includes
from triarch._model.toolchain import SECONDS
from triarch._system import process

# The hand-written headers, for what renaming cannot provide, have this path prefix.
BY_HAND = "triarch/detail/dialect/cuda_on_hip"
RUNTIME = "cuda_runtime.h"
# The include guards of NVIDIA's headers. Sources test them to learn what has been included.
GUARDS = {
    RUNTIME: """__CUDA_RUNTIME_H__ __CUDA_RUNTIME_API_H__ __DRIVER_TYPES_H__ __DRIVER_FUNCTIONS_H__
        __VECTOR_TYPES_H__ __VECTOR_FUNCTIONS_H__ __DEVICE_TYPES_H__ __TEXTURE_TYPES_H__
        __SURFACE_TYPES_H__ __LIBRARY_TYPES_H__ __CHANNEL_DESCRIPTOR_H__ __HOST_DEFINES_H__""",
    "cuda.h": "__cuda_cuda_h__",
    "cuda_fp16.h": "__CUDA_FP16_H__ __CUDA_FP16_TYPES_EXIST__",
    "cuda_bf16.h": "__CUDA_BF16_H__ __CUDA_BF16_TYPES_EXIST__",
    "cuda_fp8.h": "__CUDA_FP8_H__ __CUDA_FP8_TYPES_EXIST__",
    "cuda_profiler_api.h": "__CUDA_PROFILER_API_H__",
    "cuComplex.h": "CU_COMPLEX_H_",
    "math_constants.h": "__MATH_CONSTANTS_H__",
    "cooperative_groups.h": "_COOPERATIVE_GROUPS_H_",
    "cublas_v2.h": "CUBLAS_V2_H_ CUBLAS_API_H_",
    "cufft.h": "_CUFFT_H_",
    "curand.h": "CURAND_H_",
    "curand_kernel.h": "CURAND_KERNEL_H_",
    "cusparse.h": "CUSPARSE_H_ CUSPARSEAPI",
    "cusolverDn.h": "CUSOLVERDN_H_ CUSOLVER_COMMON_H_",
    "nvrtc.h": "__NVRTC_H__",
}
# Each header in a list only includes the header that is the list's key.
_STANDS_FOR = {
    RUNTIME: """driver_types.h driver_functions.h device_types.h device_functions.h host_defines.h
        host_config.h common_functions.h math_functions.h texture_types.h surface_types.h
        library_types.h channel_descriptor.h device_atomic_functions.h device_double_functions.h
        cuda_device_runtime_api.h cuda_texture_types.h cuda_surface_types.h
        texture_fetch_functions.h surface_functions.h texture_indirect_functions.h
        surface_indirect_functions.h sm_20_atomic_functions.h sm_20_intrinsics.h
        sm_30_intrinsics.h sm_32_atomic_functions.h sm_32_intrinsics.h sm_35_atomic_functions.h
        sm_35_intrinsics.h sm_60_atomic_functions.h sm_61_intrinsics.h crt/host_defines.h
        crt/host_config.h crt/device_functions.h crt/math_functions.h crt/common_functions.h""",
    "cuda_fp16.h": "cuda_fp16.hpp",
    "cuda_bf16.h": "cuda_bf16.hpp",
    "cublas_v2.h": "cublas_api.h",
    "curand_kernel.h": "curand_uniform.h curand_normal.h curand_philox4x32_x.h",
    "cusparse.h": "cusparse_v2.h",
    "cusolverDn.h": "cusolver_common.h",
    "nvtx3/nvToolsExt.h": """nvToolsExt.h nvToolsExtCuda.h nvToolsExtCudaRt.h
        nvtx3/nvToolsExtCuda.h nvtx3/nvToolsExtCudaRt.h""",
}
# Each of these headers includes cuda_runtime.h and then a hand-written header.
_AFTER_THE_RUNTIME = {
    "cuda_profiler_api.h": "profiler.h",
    "cuda_gl_interop.h": "graphics.h",
    "cuda_fp8.h": "float8.hpp",
    "nvml.h": "management.h",
    "mma.h": "tensor_cores.hpp",
    "cuda/atomic": "scoped_atomics.hpp",
    "cuda/std/atomic": "scoped_atomics.hpp",
    "cuda/std/complex": "standard_complex.hpp",
    "cuda/functional": "functional.hpp",
}
# Each of these <cuda/std/...> headers is the host's of the same name, plus standard_library.hpp.
_STANDARD = """algorithm array bit cassert cfloat climits cmath cstddef cstdint cstdlib functional
    initializer_list iterator limits numeric optional ratio tuple type_traits utility""".split()
_LOCKSTEP = "the lanes of AMD's wave run in lockstep, so one cannot wait for another"
_REFUSED = {
    **dict.fromkeys(
        "cuda/barrier cuda/std/barrier cuda_awbarrier.h cuda/latch cuda/std/latch".split(),
        f"{_LOCKSTEP}. Use __syncthreads, or a group's sync",
    ),
    **dict.fromkeys(("cuda/semaphore", "cuda/std/semaphore"), _LOCKSTEP),
    "cuda/ptx": "only NVIDIA's cards can run PTX",
    "cublas.h": "only the second interface of cuBLAS is supplied. Include <cublas_v2.h>",
    # If these headers were left out, an #include could find NVIDIA's own in /usr/include.
    **dict.fromkeys(
        """cublasLt.h cublasXt.h cufftXt.h cusolverSp.h cusolverRf.h cuda/pipeline cuda_pipeline.h
        cudaEGL.h cupti.h npp.h nvjpeg.h""".split(),
        "it is not supplied",
    ),
}


def rtc_options(compiler: Sequence[str], folders: Sequence[str]) -> list[str]:
    """Returns the options with which hiprtc reads a source as this clang does, with the dialect.

    `folders` hold the dialect's headers and ROCm's.
    """
    asked = process.run([*compiler, "-print-resource-dir"], SECONDS)
    own = os.path.join(asked.output.strip(), "include")
    folders = [*(f for f in folders if f != "/usr/include"), f"{own}/cuda_wrappers"]
    return [
        *("--hiprtc-no-builtin-header", "-U__HIPCC_RTC__", "-D__CUDACC_RTC__", "-std=c++17"),
        *(flag for flag in compiler if flag.startswith(("--gcc-", "--sysroot="))),
        *(word for folder in folders for word in ("-isystem", folder)),
        *("-idirafter", own, "-include", "__clang_hip_runtime_wrapper.h", "-include", RUNTIME),
        *OPTIONS["CUDA"],
    ]


def headers(for_rtc: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Yields each header's name and lines. `for_rtc` has the result of `rtc_options`."""
    for header, others in _STANDS_FOR.items():
        yield from ((name, includes(header)) for name in others.split())
    for name, by_hand in _AFTER_THE_RUNTIME.items():
        yield name, includes(RUNTIME, f"{BY_HAND}/{by_hand}")
    for name in _STANDARD:
        yield f"cuda/std/{name}", includes(RUNTIME, name, f"{BY_HAND}/standard_library.hpp")
    yield "nvtx3/nvToolsExt.h", includes(f"{BY_HAND}/nvtx.h")
    yield "nvtx3/nvtx3.hpp", includes(f"{BY_HAND}/nvtx.hpp")
    listed = ", ".join(json.dumps(option, ensure_ascii=False) for option in for_rtc)
    options = f"#define TRIARCH_DETAIL_RTC_OPTIONS {listed}"
    yield "nvrtc.h", [options, *includes(RUNTIME, f"{BY_HAND}/rtc.h")]
    for name, cause in _REFUSED.items():
        yield name, [f'#error "Triarch: <{name}> cannot be used on AMD: {cause}."']
