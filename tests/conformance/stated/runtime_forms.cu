// The runtime's C++ overloads and CUDA 13's forms, the profiler, NVTX, and what a source may
// define.
#include <cuda_profiler_api.h>
#include <driver_types.h>
#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtCudaRt.h>

#include <nvtx3/nvtx3.hpp>

#include "expect.hpp"

#if !defined(__NVCC__) || !defined(__CUDA_RUNTIME_H__) || !defined(__DRIVER_TYPES_H__)
#error "sources test these"
#endif

// CUDA has no min for two shorts, so a program's own template is the better match.
template <class T>
__host__ __device__ T min(T a, T b) {
  return a < b ? a : b;
}
static_assert(sizeof(min(short(1), short(2))) == 2 && sizeof(max(short(1), short(2))) == 4);

__host__ __device__ float2 operator*(float2 a, float2 b) {
  return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

template <class T>
__global__ void __launch_bounds__(64, 2) add(T* sum, T step) {
  const float2 i = make_float2(0, step);
  atomicAdd(sum, -(i * i).x);
}

void check_marks() {
  NVTX3_FUNC_RANGE();
  const nvtx3::scoped_range range("range");
  nvtx3::mark("mark");
  nvtxInitialize(nullptr);
  const nvtxDomainHandle_t domain = nvtxDomainCreateA("domain");
  nvtxEventAttributes_t event = {};
  event.version = NVTX_VERSION, event.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  event.colorType = NVTX_COLOR_ARGB, event.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
  event.message.registered = nvtxDomainRegisterStringA(domain, "registered");
  EXPECT(event.size == 48);
  // With no profiler, a push or a pop returns a negative number.
  EXPECT(nvtxRangePushA("pushed") < 0 && nvtxRangePop() < 0);
  EXPECT(nvtxRangePushEx(&event) < 0 && nvtxRangePop() < 0);
  EXPECT(nvtxDomainRangePushEx(domain, &event) < 0 && nvtxDomainRangePop(domain) < 0);
  nvtxRangeEnd(nvtxRangeStartA("started")), nvtxRangeEnd(nvtxRangeStartEx(&event));
  nvtxDomainRangeEnd(domain, nvtxDomainRangeStartEx(domain, &event));
  nvtxMarkA("marked"), nvtxMarkEx(&event), nvtxDomainMarkEx(domain, &event);
  nvtxNameCategoryA(1, "category"), nvtxNameOsThreadA(1, "thread"), nvtxNameCudaDeviceA(0, "card");
  nvtxNameCudaStreamA(nullptr, "stream"), nvtxNameCudaEventA(nullptr, "event");
  nvtxDomainDestroy(domain);
}

cudaGraph_t captured(cudaStream_t stream, float* sum, float step, int launches) {
  cudaGraph_t graph;
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  while (launches--) add<<<1, 1, 0, stream>>>(sum, step);
  MUST(cudaStreamEndCapture(stream, &graph));
  return graph;
}

void check_graphs(float* sum) {
  cudaStream_t stream;
  cudaGraphExec_t ready;
  cudaGraphExecUpdateResultInfo outcome;
  MUST(cudaStreamCreate(&stream));
  MUST(cudaGraphInstantiateWithFlags(&ready, captured(stream, sum, 1, 1)));
  MUST(cudaGraphInstantiate(&ready, captured(stream, sum, 1, 1)));
  MUST(cudaGraphExecUpdate(ready, captured(stream, sum, 5, 1), &outcome));
  EXPECT(outcome.result == cudaGraphExecUpdateSuccess);
  *sum = 0;
  MUST(cudaGraphLaunch(ready, stream));
  MUST(cudaStreamSynchronize(stream));
  EXPECT(*sum == 25);
  EXPECT(cudaGraphExecUpdate(ready, captured(stream, sum, 5, 2), &outcome) != cudaSuccess);
  EXPECT(outcome.result == cudaGraphExecUpdateErrorTopologyChanged && cudaGetLastError());
}

int main(int count, char**) {
  check_marks();
  cudaKernelNodeParams node = {};
  node.gridDim = node.blockDim = dim3(2, 3);
  EXPECT(node.gridDim.y == 3);
  end_of_the_hosts_checks(count);

  MUST(cudaProfilerStart());
  cudaFuncAttributes facts;
  MUST(cudaFuncGetAttributes(&facts, add<float>));
  EXPECT(facts.maxThreadsPerBlock == 64);
  MUST(cudaFuncSetAttribute(add<float>, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024));
  MUST(cudaFuncSetCacheConfig(add<float>, cudaFuncCachePreferShared));
  MUST(cudaFuncSetSharedMemConfig(add<float>, cudaSharedMemBankSizeFourByte));

  float *sum, *pinned, *mapped, step = 3;
  MUST(cudaMallocManaged(&sum, sizeof *sum));
  *sum = 0;
  const cudaMemLocation card = {cudaMemLocationTypeDevice, 0};
  MUST(cudaMemAdvise(sum, sizeof *sum, cudaMemAdviseSetPreferredLocation, card));
  MUST(cudaMemPrefetchAsync(sum, sizeof *sum, card, 0));
  void* arguments[] = {&sum, &step};
  MUST(cudaLaunchKernel(add<float>, 1, 2, arguments));
  MUST(cudaLaunchCooperativeKernel(add<float>, 1, 1, arguments));
  cudaEvent_t done;
  MUST(cudaEventCreate(&done, cudaEventDisableTiming));
  cudaEventRecord(done);  // whose status may be ignored
  MUST(cudaEventSynchronize(done));
  EXPECT(*sum == 27);

  MUST(cudaHostAlloc(&pinned, sizeof *pinned, cudaHostAllocMapped));
  MUST(cudaHostGetDevicePointer(&mapped, pinned, 0));
  EXPECT(mapped == pinned);
  check_graphs(sum);
  MUST(cudaProfilerStop());
  return verdict();
}
