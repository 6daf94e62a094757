// The parts of HIP's runtime that CUDA lacks, spells in another way, or changed in version 13. This
// header is also compiled as C.
#pragma once
#pragma GCC system_header

#include <stdio.h>
#include <string.h>

#define HIP_SYMBOL(name) name
typedef int hipDevice_t;
typedef void* hipDeviceptr_t;

// All pinned memory is coherent on NVIDIA.
#define hipHostMallocCoherent 0
#define hipHostMallocNonCoherent 0
#if defined(__cplusplus)
// In C++, cudaMallocHost takes the flags too, and as in HIP they may be left out.
#undef hipHostMalloc
#define hipHostMalloc cudaMallocHost
#endif

#define hipMemcpyHtoD(to, from, size) cudaMemcpy(to, from, size, cudaMemcpyHostToDevice)
#define hipMemcpyDtoH(to, from, size) cudaMemcpy(to, from, size, cudaMemcpyDeviceToHost)
#define hipMemcpyDtoD(to, from, size) cudaMemcpy(to, from, size, cudaMemcpyDeviceToDevice)

static inline cudaError_t hipInit(unsigned flags) {
  int count;
  return flags ? cudaErrorInvalidValue : cudaGetDeviceCount(&count);
}

static inline cudaError_t hipMemcpyWithStream(void* to, const void* from, size_t size,
                                              enum cudaMemcpyKind kind, cudaStream_t stream) {
  const cudaError_t status = cudaMemcpyAsync(to, from, size, kind, stream);
  return status ? status : cudaStreamSynchronize(stream);
}

#if CUDART_VERSION >= 13000
// CUDA 13 takes a location where HIP takes a device's number, and more data for a graph's edges.
static inline struct cudaMemLocation triarch_detail_location(int device) {
  struct cudaMemLocation location;
  location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  location.id = device == cudaCpuDeviceId ? 0 : device;
  return location;
}

static inline cudaError_t triarch_detail_prefetch(const void* memory, size_t size, int device,
                                                  cudaStream_t stream
#if defined(__cplusplus)
                                                  = 0
#endif
) {
  return cudaMemPrefetchAsync(memory, size, triarch_detail_location(device), 0, stream);
}

#undef hipMemPrefetchAsync
#undef hipMemAdvise
#undef hipMemPrefetchAsync_v2
#undef hipMemAdvise_v2
#undef hipStreamGetCaptureInfo_v2
#undef hipStreamUpdateCaptureDependencies
#undef hipGraphAddNode
#undef hipGraphAddDependencies
#undef hipGraphRemoveDependencies
#undef hipGraphGetEdges
#undef hipGraphNodeGetDependencies
#undef hipGraphNodeGetDependentNodes
#define hipMemPrefetchAsync triarch_detail_prefetch
#define hipMemAdvise(memory, size, advice, device) \
  cudaMemAdvise(memory, size, advice, triarch_detail_location(device))
#define hipMemPrefetchAsync_v2 cudaMemPrefetchAsync
#define hipMemAdvise_v2 cudaMemAdvise
#define hipStreamGetCaptureInfo_v2(stream, status, id, graph, nodes, count) \
  cudaStreamGetCaptureInfo(stream, status, id, graph, nodes, NULL, count)
#define hipStreamUpdateCaptureDependencies(stream, nodes, ...) \
  cudaStreamUpdateCaptureDependencies(stream, nodes, NULL, __VA_ARGS__)
#define hipGraphAddNode(node, graph, before, count, parameters) \
  cudaGraphAddNode(node, graph, before, NULL, count, parameters)
#define hipGraphAddDependencies(graph, from, to, count) \
  cudaGraphAddDependencies(graph, from, to, NULL, count)
#define hipGraphRemoveDependencies(graph, from, to, count) \
  cudaGraphRemoveDependencies(graph, from, to, NULL, count)
#define hipGraphGetEdges(graph, from, to, count) cudaGraphGetEdges(graph, from, to, NULL, count)
#define hipGraphNodeGetDependencies(node, nodes, count) \
  cudaGraphNodeGetDependencies(node, nodes, NULL, count)
#define hipGraphNodeGetDependentNodes(node, nodes, count) \
  cudaGraphNodeGetDependentNodes(node, nodes, NULL, count)
#endif

#if defined(__cplusplus)
// Adds to cudaDeviceProp the members that only HIP has, and those that CUDA 13 dropped.
#undef hipDeviceProp_t
struct hipDeviceProp_t : cudaDeviceProp {
  char gcnArchName[256];  // such as sm_90
  size_t maxSharedMemoryPerMultiProcessor;
#if CUDART_VERSION >= 13000
  int clockRate, memoryClockRate, computeMode, kernelExecTimeoutEnabled, deviceOverlap;
#endif
};

#undef hipGetDeviceProperties
static inline cudaError_t hipGetDeviceProperties(hipDeviceProp_t* card, int device) {
  cudaError_t status = cudaGetDeviceProperties(card, device);
  if (status) return status;
  snprintf(card->gcnArchName, sizeof card->gcnArchName, "sm_%d%d", card->major, card->minor);
  card->maxSharedMemoryPerMultiProcessor = card->sharedMemPerMultiprocessor;
#if CUDART_VERSION >= 13000
  const auto ask = [&](int& member, cudaDeviceAttr attribute) {
    if (!status) status = cudaDeviceGetAttribute(&member, attribute, device);
  };
  ask(card->clockRate, cudaDevAttrClockRate);
  ask(card->memoryClockRate, cudaDevAttrMemoryClockRate);
  ask(card->computeMode, cudaDevAttrComputeMode);
  ask(card->kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout);
  ask(card->deviceOverlap, cudaDevAttrGpuOverlap);
#endif
  return status;
}
#endif
