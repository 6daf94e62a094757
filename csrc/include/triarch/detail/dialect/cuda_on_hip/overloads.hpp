// The C++ forms of the runtime's functions that HIP lacks, and the forms that CUDA 13 changed. The
// host compiler also reads this header, as C++11.
#pragma once
#pragma GCC system_header

// On ROCm 6 HIP's names are macros with arguments, so each declaration has its name in brackets.
extern "C++" {

// These overloads take a kernel by its name, where HIP takes only a const void*.
#define TRIARCH_DETAIL_FOR_KERNELS \
  template <class... Parameters>   \
  inline cudaError_t
TRIARCH_DETAIL_FOR_KERNELS(cudaFuncGetAttributes)(cudaFuncAttributes* facts,
                                                  void (*kernel)(Parameters...)) {
  return cudaFuncGetAttributes(facts, (const void*)kernel);
}
TRIARCH_DETAIL_FOR_KERNELS(cudaFuncSetAttribute)(void (*kernel)(Parameters...),
                                                 cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute((const void*)kernel, attribute, value);
}
TRIARCH_DETAIL_FOR_KERNELS(cudaFuncSetCacheConfig)(void (*kernel)(Parameters...),
                                                   cudaFuncCache split) {
  return cudaFuncSetCacheConfig((const void*)kernel, split);
}
TRIARCH_DETAIL_FOR_KERNELS(cudaFuncSetSharedMemConfig)(void (*kernel)(Parameters...),
                                                       cudaSharedMemConfig banks) {
  return cudaFuncSetSharedMemConfig((const void*)kernel, banks);
}
#undef TRIARCH_DETAIL_FOR_KERNELS

// HIP's launch functions have no default arguments for `shared` and `stream`.
template <class Kernel>
inline cudaError_t triarch_detail_launch(Kernel* kernel, dim3 grid, dim3 block, void** arguments,
                                         size_t shared = 0, cudaStream_t stream = 0) {
  return cudaLaunchKernel((const void*)kernel, grid, block, arguments, shared, stream);
}
template <class Kernel>
inline cudaError_t triarch_detail_launch_together(Kernel* kernel, dim3 grid, dim3 block,
                                                  void** arguments, size_t shared = 0,
                                                  cudaStream_t stream = 0) {
  if (shared > ~0u) return cudaErrorInvalidValue;  // HIP takes 32 bits
  return cudaLaunchCooperativeKernel((const void*)kernel, grid, block, arguments, shared, stream);
}
#undef cudaLaunchKernel
#undef cudaLaunchCooperativeKernel
#define cudaLaunchKernel triarch_detail_launch
#define cudaLaunchCooperativeKernel triarch_detail_launch_together

// With per-thread default streams, HIP has only the forms that take a symbol's address. Without
// these overloads, a symbol that is a pointer would be mistaken for that address.
#if defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
template <class T>
inline cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t size,
                                      size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol((const void*)&symbol, from, size, offset, kind);
}
template <class T>
inline cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t size, size_t offset = 0,
                                        cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, (const void*)&symbol, size, offset, kind);
}
template <class T>
inline cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t size,
                                           size_t offset = 0,
                                           cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                           cudaStream_t stream = 0) {
  return cudaMemcpyToSymbolAsync((const void*)&symbol, from, size, offset, kind, stream);
}
template <class T>
inline cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t size,
                                             size_t offset = 0,
                                             cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                             cudaStream_t stream = 0) {
  return cudaMemcpyFromSymbolAsync(to, (const void*)&symbol, size, offset, kind, stream);
}
#endif

inline cudaError_t(cudaEventCreate)(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}

template <class T>
inline cudaError_t(cudaHostGetDevicePointer)(T** on_device, void* on_host, unsigned flags) {
  return cudaHostGetDevicePointer((void**)on_device, on_host, flags);
}

inline cudaError_t(cudaGraphInstantiate)(cudaGraphExec_t* ready, cudaGraph_t graph,
                                         unsigned long long flags = 0) {
  return cudaGraphInstantiateWithFlags(ready, graph, flags);
}

inline cudaError_t(cudaGraphInstantiateWithFlags)(cudaGraphExec_t* ready, cudaGraph_t graph) {
  return cudaGraphInstantiate(ready, graph);
}

inline cudaError_t(cudaMalloc3DArray)(cudaArray_t* array, const cudaChannelFormatDesc* format,
                                      cudaExtent extent) {
  return cudaMalloc3DArray(array, format, extent, 0);
}

struct cudaGraphExecUpdateResultInfo {
  cudaGraphExecUpdateResult result;
  cudaGraphNode_t errorNode, errorFromNode;
};
inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t ready, cudaGraph_t graph,
                                       cudaGraphNode_t* culprit,
                                       cudaGraphExecUpdateResult* result) {
  return TRIARCH_DETAIL_KEEPING_ERRORS(hipGraphExecUpdate(ready, graph, culprit, result));
}
inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t ready, cudaGraph_t graph,
                                       cudaGraphExecUpdateResultInfo* outcome) {
  *outcome = {};
  return cudaGraphExecUpdate(ready, graph, &outcome->errorNode, &outcome->result);
}

// Converts CUDA 13's location to CUDA 12's device number. Any NUMA node counts as the host.
inline int triarch_detail_device_at(cudaMemLocation place) {
  return place.type == cudaMemLocationTypeDevice ? place.id : cudaCpuDeviceId;
}
inline cudaError_t(cudaMemPrefetchAsync)(const void* start, size_t size, cudaMemLocation place,
                                         unsigned flags, cudaStream_t stream = 0) {
  if (flags) return cudaErrorInvalidValue;
  return cudaMemPrefetchAsync(start, size, triarch_detail_device_at(place), stream);
}
inline cudaError_t(cudaMemAdvise)(const void* start, size_t size, cudaMemoryAdvise advice,
                                  cudaMemLocation place) {
  return cudaMemAdvise(start, size, advice, triarch_detail_device_at(place));
}
}
