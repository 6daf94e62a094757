// Reads HIP's runtime headers. The generated <cuda_runtime.h> includes this while the names that
// CUDA defines in another way are hidden, as triarch_hip_NAME. It is read as C too.
#pragma once
#pragma GCC system_header

// hipBLAS takes cuBLAS's complex types only with these, before ROCm 7.
#define HIPBLAS_V2
#define ROCM_MATHLIBS_API_USE_HIP_COMPLEX
// HIP's take masks of a whole wave, and not every ROCm has them.
#undef HIP_ENABLE_WARP_SYNC_BUILTINS
#define HIP_DISABLE_WARP_SYNC_BUILTINS

// First, so that the member of hipDeviceProp_t keeps its name.
#include <hip/hip_runtime_api.h>
#define warpSize triarch_hip_warpSize
#include <hip/hip_runtime.h>
#undef warpSize

#include <triarch/detail/dialect/cuda_on_hip/last_error.h>
