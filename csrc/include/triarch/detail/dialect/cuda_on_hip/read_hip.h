// Includes HIP's runtime headers. The generated <cuda_runtime.h> includes this while the names that
// CUDA defines in another way are hidden, as triarch_hip_NAME. This header is also compiled as C.
#pragma once
#pragma GCC system_header

// Before ROCm 7, hipBLAS takes cuBLAS's complex types only if these macros are defined.
#define HIPBLAS_V2
#define ROCM_MATHLIBS_API_USE_HIP_COMPLEX
// HIP's _sync warp functions are turned off: they take masks of a whole wave, and not every ROCm
// has them.
#undef HIP_ENABLE_WARP_SYNC_BUILTINS
#define HIP_DISABLE_WARP_SYNC_BUILTINS

// A host compiler may have been given nothing but the include folder.
#if !defined(__HIP_PLATFORM_AMD__)
#define __HIP_PLATFORM_AMD__
#endif
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && !defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
#define HIP_API_PER_THREAD_DEFAULT_STREAM
#define TRIARCH_DETAIL_COMPILER_KNOWS_ONE_STREAM
#endif
// With these macros defined, HIP would mistake the compiler for nvcc.
#pragma push_macro("__NVCC__")
#pragma push_macro("__CUDACC__")
#undef __NVCC__
#undef __CUDACC__

// CUDA lets a status be ignored, so HIP's [[nodiscard]] is defined away. The standard headers that
// HIP needs are included first, so that they keep the attribute.
#if defined(__cplusplus)
#include <array>
#include <iosfwd>
#include <type_traits>
#define nodiscard
#endif
#include <hip/hip_runtime_api.h>
#undef nodiscard

// These names are hidden only now, because they are also members of structures in
// <hip/hip_runtime_api.h>.
#define warpSize triarch_hip_warpSize
#define gridDim triarch_hip_gridDim
#define blockDim triarch_hip_blockDim
#include <hip/hip_runtime.h>
#undef blockDim
#undef gridDim
#undef warpSize
#undef CUDA_SUCCESS  // the driver API defines this name, with another type

#pragma pop_macro("__CUDACC__")
#pragma pop_macro("__NVCC__")

#include <triarch/detail/dialect/cuda_on_hip/last_error.h>
