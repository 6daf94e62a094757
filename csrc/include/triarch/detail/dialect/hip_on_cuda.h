// What HIP's sources need on NVIDIA besides renamed functions. It is read as C too.
#pragma once
#pragma GCC system_header

#include <assert.h>
#include <cuda_runtime.h>
#include <stdint.h>
#include <stdio.h>

#ifndef __HIP_PLATFORM_NVIDIA__
#define __HIP_PLATFORM_NVIDIA__
#endif
#define HIP_SYMBOL(name) name
#define __hip_bfloat16 __nv_bfloat16
#define __hip_bfloat162 __nv_bfloat162
#if defined(__cplusplus)
// In C++ it takes the flags too, and as in HIP they may be left out.
#define hipHostMalloc cudaMallocHost
#endif

#if defined(__CUDACC__)
#define __HIPCC__ 1
#if defined(__CUDA_ARCH__)
#define __HIP_DEVICE_COMPILE__ 1
#endif

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define TRIARCH_DETAIL_LAUNCH(kernel, grid, block, shared, stream, ...) \
  do {                                                                  \
    kernel<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__);       \
  } while (0)
#define hipLaunchKernelGGL(kernel, ...) TRIARCH_DETAIL_LAUNCH((kernel), __VA_ARGS__)

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

// HIP's functions of a wave name no lanes. As under hipcc on NVIDIA, the whole warp must call them.
namespace triarch::detail::dialect {
constexpr unsigned whole_warp = 0xffffffff;
}
#define TRIARCH_DETAIL_ON_WHOLE_WARP(name)                                  \
  template <class... Arguments>                                             \
  __device__ auto triarch_detail##name(Arguments... arguments) {            \
    return name##_sync(triarch::detail::dialect::whole_warp, arguments...); \
  }
TRIARCH_DETAIL_ON_WHOLE_WARP(__shfl)
TRIARCH_DETAIL_ON_WHOLE_WARP(__shfl_up)
TRIARCH_DETAIL_ON_WHOLE_WARP(__shfl_down)
TRIARCH_DETAIL_ON_WHOLE_WARP(__shfl_xor)
TRIARCH_DETAIL_ON_WHOLE_WARP(__any)
TRIARCH_DETAIL_ON_WHOLE_WARP(__all)
#undef TRIARCH_DETAIL_ON_WHOLE_WARP
__device__ inline unsigned long long triarch_detail__ballot(int predicate) {
  return __ballot_sync(triarch::detail::dialect::whole_warp, predicate);
}
#define __shfl triarch_detail__shfl
#define __shfl_up triarch_detail__shfl_up
#define __shfl_down triarch_detail__shfl_down
#define __shfl_xor triarch_detail__shfl_xor
#define __any triarch_detail__any
#define __all triarch_detail__all
#define __ballot triarch_detail__ballot
#endif
