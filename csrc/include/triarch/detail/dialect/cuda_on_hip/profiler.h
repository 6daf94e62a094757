// CUDA's <cuda_profiler_api.h>. As there, these do nothing unless a profiler asks for them, and
// ROCm's does not. HIP's own would return an error. It is read as C too.
#pragma once
#pragma GCC system_header

static inline cudaError_t cudaProfilerStart(void) {
  return cudaSuccess;
}
static inline cudaError_t cudaProfilerStop(void) {
  return cudaSuccess;
}
