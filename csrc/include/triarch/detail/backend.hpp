// Tells which backend this source file is being compiled for.
#pragma once

// Each backend's code has an inline namespace of its own, so two backends can share a process.
#if defined(__HIP__)
#define TRIARCH_DEVICE_HIP 1
#define TRIARCH_DETAIL_BACKEND on_hip
#elif defined(__CUDACC__)
#define TRIARCH_DEVICE_CUDA 1
#define TRIARCH_DETAIL_BACKEND on_cuda
#elif defined(SYCL_LANGUAGE_VERSION) || defined(TRIARCH_DEVICE_SYCL)  // clangd needs the macro
#define TRIARCH_DEVICE_SYCL 1
#define TRIARCH_DETAIL_BACKEND on_sycl
#elif defined(TRIARCH_DEVICE_CPU)
// The build defines TRIARCH_DEVICE_CPU. If the CPU were the fallback, a host file of a GPU build
// would quietly get CPU loops over device memory.
#define TRIARCH_DETAIL_BACKEND on_cpu
#endif

#if defined(TRIARCH_DEVICE_HIP)
#include <hip/hip_runtime.h>
#endif

#if defined(TRIARCH_DEVICE_HIP) || defined(TRIARCH_DEVICE_CUDA)
#define TRIARCH_HOST_DEVICE __host__ __device__
#else
#define TRIARCH_HOST_DEVICE
#endif
