// Wraps the runtime calls whose answers must be given in CUDA's terms. This header is also compiled
// as C.
#pragma once
#pragma GCC system_header

#define CUDART_VERSION 12000
#define CUDA_VERSION 12000
#define CUDART_CB
#define CUDARTAPI

// The structures behind some handles, and older names that sources still use.
#define CUstream_st ihipStream_t
#define CUevent_st ihipEvent_t
#define cudaArray hipArray
#define cudaGraphicsResource _hipGraphicsResource
#define cudaDeviceBlockingSync hipDeviceScheduleBlockingSync
#define cudaGraphicsMapFlagsNone hipGraphicsRegisterFlagsNone
#define cudaGraphicsMapFlagsReadOnly hipGraphicsRegisterFlagsReadOnly
#define cudaGraphicsMapFlagsWriteDiscard hipGraphicsRegisterFlagsWriteDiscard

// The dialect reports Volta's compute capability, 7.0. It is the first whose warp functions take a
// mask of lanes, and what sources use beyond it is mostly PTX, which AMD cannot run.
#define TRIARCH_DETAIL_CAPABILITY 70
#define TRIARCH_DETAIL_WARP_SIZE 32

// HIP's function takes the shared memory size as 32 bits, which still hold far more than any GPU
// has.
#define cudaLaunchCooperativeKernel hipLaunchCooperativeKernel

// HIP's functions of the same spelling are deprecated, or take only a void**.
#undef cudaHostAlloc
#undef cudaFreeHost
#undef cudaMallocHost
#define cudaFreeHost hipHostFree
#if HIP_VERSION_MAJOR >= 7
#define cudaHostAlloc hipHostMalloc
#else
#undef cudaMallocManaged
#define cudaMallocManaged(...) TRIARCH_DETAIL_KEEPING_ERRORS(hipMallocManaged(__VA_ARGS__))
#define cudaHostAlloc(...) TRIARCH_DETAIL_KEEPING_ERRORS(hipHostMalloc(__VA_ARGS__))
#endif
#if defined(__cplusplus)
#define cudaMallocHost cudaHostAlloc
#else
#define cudaMallocHost(pointer, size) cudaHostAlloc(pointer, size, hipHostMallocDefault)
#endif

static inline cudaError_t triarch_detail_get_properties(struct cudaDeviceProp* card, int device) {
  const cudaError_t status = cudaGetDeviceProperties(card, device);
  if (status != cudaSuccess) return status;
  card->warpSize = TRIARCH_DETAIL_WARP_SIZE;
  card->major = TRIARCH_DETAIL_CAPABILITY / 10;
  card->minor = TRIARCH_DETAIL_CAPABILITY % 10;
  // HIP 6 reports the shared memory of the whole GPU in this member.
  card->sharedMemPerMultiprocessor = card->maxSharedMemoryPerMultiProcessor;
  return status;
}
#undef cudaGetDeviceProperties
#define cudaGetDeviceProperties triarch_detail_get_properties

static inline cudaError_t triarch_detail_get_attribute(int* value, cudaDeviceAttr attribute,
                                                       int device) {
  const cudaError_t status = cudaDeviceGetAttribute(value, attribute, device);
  if (status != cudaSuccess) return status;
  if (attribute == cudaDevAttrWarpSize) *value = TRIARCH_DETAIL_WARP_SIZE;
  if (attribute == cudaDevAttrComputeCapabilityMajor) *value = TRIARCH_DETAIL_CAPABILITY / 10;
  if (attribute == cudaDevAttrComputeCapabilityMinor) *value = TRIARCH_DETAIL_CAPABILITY % 10;
  return status;
}
#undef cudaDeviceGetAttribute
#define cudaDeviceGetAttribute triarch_detail_get_attribute

static inline cudaError_t triarch_detail_get_kernel_attributes(struct cudaFuncAttributes* facts,
                                                               const void* kernel) {
  const cudaError_t status = cudaFuncGetAttributes(facts, kernel);
  if (status == cudaSuccess) facts->binaryVersion = facts->ptxVersion = TRIARCH_DETAIL_CAPABILITY;
  return status;
}
#undef cudaFuncGetAttributes
#define cudaFuncGetAttributes triarch_detail_get_kernel_attributes

static inline cudaError_t triarch_detail_get_version(int* version) {
  const cudaError_t status = cudaRuntimeGetVersion(version);
  if (status == cudaSuccess) *version = CUDART_VERSION;
  return status;
}
#undef cudaRuntimeGetVersion
#undef cudaDriverGetVersion
#define cudaRuntimeGetVersion triarch_detail_get_version
#define cudaDriverGetVersion triarch_detail_get_version
