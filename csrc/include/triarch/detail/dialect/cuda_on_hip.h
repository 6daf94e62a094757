// What CUDA's sources need on AMD besides renamed functions. It is read as C too.
#pragma once
#pragma GCC system_header

// hipBLAS takes cuBLAS's complex types only with these, before ROCm 7.
#define HIPBLAS_V2
#define ROCM_MATHLIBS_API_USE_HIP_COMPLEX

#if defined(__HIP__)
#include <triarch/detail/dialect/lane_masks.hpp>
#else
#include <hip/hip_runtime.h>
#endif

#define CUDART_VERSION 12000
#define CUDA_VERSION 12000
#define CUDART_CB
#define __nv_bfloat16 __hip_bfloat16
#define __nv_bfloat162 __hip_bfloat162
// HIP's takes a narrower size of shared memory, which is far more than there is.
#define cudaLaunchCooperativeKernel hipLaunchCooperativeKernel

// HIP's functions of the same spelling are deprecated, or take only a void**.
#define cudaHostAlloc hipHostMalloc
#define cudaFreeHost hipHostFree
#if defined(__cplusplus)
#define cudaMallocHost hipHostMalloc
#else
#define cudaMallocHost(pointer, size) hipHostMalloc(pointer, size, hipHostMallocDefault)
#endif

#if defined(__HIP__)
// nvcc includes these by itself.
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <utility>

// Sources tell device code from host code by these. Pascal's features are the ones that AMD has
// too.
#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#if defined(__HIP_DEVICE_COMPILE__)
#define __CUDA_ARCH__ 600
#endif
#endif
