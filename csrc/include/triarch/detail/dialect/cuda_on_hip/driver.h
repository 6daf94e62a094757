// The common part of CUDA's driver API, by way of HIP's runtime. The generated <cuda.h> has its
// enumerations, whose numbers are CUDA's. This header is also compiled as C.
#pragma once
#pragma GCC system_header

#define CUDAAPI
#define CUDA_CB

typedef int CUdevice;
typedef unsigned long long CUdeviceptr;  // a number, where HIP's is a pointer
typedef hipStream_t CUstream;
typedef hipEvent_t CUevent;
typedef hipModule_t CUmodule;
typedef hipFunction_t CUfunction;
typedef hipHostFn_t CUhostFn;

// Defines a driver function by a HIP call. HIP numbers its errors as CUDA's driver does. As in
// CUDA, a driver call leaves the runtime's last error unchanged.
#define TRIARCH_DETAIL_DRIVER(name, parameters, call) \
  static inline CUresult name parameters {            \
    const hipError_t before = hipPeekAtLastError();   \
    const hipError_t status = call;                   \
    if (status && !before) (void)hipGetLastError();   \
    return (CUresult)status;                          \
  }

TRIARCH_DETAIL_DRIVER(cuInit, (unsigned flags), hipInit(flags))
TRIARCH_DETAIL_DRIVER(cuDriverGetVersion, (int* version), cudaDriverGetVersion(version))

static inline CUresult cuGetErrorName(CUresult error, const char** name) {
  *name = triarch_detail_name_in_CUresult(error);
  return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
static inline CUresult cuGetErrorString(CUresult error, const char** text) {
  if (cuGetErrorName(error, text)) return CUDA_ERROR_INVALID_VALUE;
  *text = hipGetErrorString((hipError_t)error);
  return CUDA_SUCCESS;
}

#include <triarch/detail/dialect/cuda_on_hip/driver_devices.h>
#include <triarch/detail/dialect/cuda_on_hip/driver_kernels.h>
#include <triarch/detail/dialect/cuda_on_hip/driver_memory.h>

TRIARCH_DETAIL_DRIVER(cuStreamCreate, (CUstream * stream, unsigned flags),
                      hipStreamCreateWithFlags(stream, flags))
TRIARCH_DETAIL_DRIVER(cuStreamDestroy, (CUstream stream), hipStreamDestroy(stream))
TRIARCH_DETAIL_DRIVER(cuStreamQuery, (CUstream stream), hipStreamQuery(stream))
TRIARCH_DETAIL_DRIVER(cuStreamSynchronize, (CUstream stream), hipStreamSynchronize(stream))
TRIARCH_DETAIL_DRIVER(cuStreamWaitEvent, (CUstream stream, CUevent event, unsigned flags),
                      hipStreamWaitEvent(stream, event, flags))
TRIARCH_DETAIL_DRIVER(cuLaunchHostFunc, (CUstream stream, CUhostFn function, void* data),
                      hipLaunchHostFunc(stream, function, data))

TRIARCH_DETAIL_DRIVER(cuEventCreate, (CUevent * event, unsigned flags),
                      hipEventCreateWithFlags(event, flags))
TRIARCH_DETAIL_DRIVER(cuEventDestroy, (CUevent event), hipEventDestroy(event))
TRIARCH_DETAIL_DRIVER(cuEventRecord, (CUevent event, CUstream stream),
                      hipEventRecord(event, stream))
TRIARCH_DETAIL_DRIVER(cuEventQuery, (CUevent event), hipEventQuery(event))
TRIARCH_DETAIL_DRIVER(cuEventSynchronize, (CUevent event), hipEventSynchronize(event))
TRIARCH_DETAIL_DRIVER(cuEventElapsedTime, (float* milliseconds, CUevent start, CUevent end),
                      hipEventElapsedTime(milliseconds, start, end))

#undef TRIARCH_DETAIL_DRIVER
