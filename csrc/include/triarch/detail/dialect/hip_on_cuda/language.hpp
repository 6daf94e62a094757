// HIP's macros for launches and indices, and those that tell what is being compiled.
#pragma once
#pragma GCC system_header

#define __HIPCC__ 1
#if defined(__CUDA_ARCH__)
#define __HIP_DEVICE_COMPILE__ 1
#define TRIARCH_DETAIL_ON_DEVICE 1
#else
#define TRIARCH_DETAIL_ON_DEVICE 0
#endif

// Every card that CUDA 11 and later build for has these features.
#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ TRIARCH_DETAIL_ON_DEVICE
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ TRIARCH_DETAIL_ON_DEVICE
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ TRIARCH_DETAIL_ON_DEVICE
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ TRIARCH_DETAIL_ON_DEVICE
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ TRIARCH_DETAIL_ON_DEVICE
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ TRIARCH_DETAIL_ON_DEVICE
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ TRIARCH_DETAIL_ON_DEVICE
#define __HIP_ARCH_HAS_DOUBLES__ TRIARCH_DETAIL_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_VOTE__ TRIARCH_DETAIL_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_BALLOT__ TRIARCH_DETAIL_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ TRIARCH_DETAIL_ON_DEVICE
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ TRIARCH_DETAIL_ON_DEVICE
#define __HIP_ARCH_HAS_3DGRID__ TRIARCH_DETAIL_ON_DEVICE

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
