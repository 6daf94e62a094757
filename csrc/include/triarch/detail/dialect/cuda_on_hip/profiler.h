// CUDA's <cuda_profiler_api.h>. As in CUDA, these functions do nothing unless a profiler asks for
// them, and ROCm's profiler does not. HIP's versions would return an error. This header is also
// compiled as C.
#pragma once
#pragma GCC system_header

static inline cudaError_t cudaProfilerStart(void) {
  return cudaSuccess;
}
static inline cudaError_t cudaProfilerStop(void) {
  return cudaSuccess;
}
