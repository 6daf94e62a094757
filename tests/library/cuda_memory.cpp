// Memory and streams that the library did not make, on an NVIDIA GPU.
#include "harness.hpp"

#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>

#include <algorithm>
#include <numeric>

namespace {

constexpr triarch_key whole_int = {0, TRIARCH_INT32, 0, nullptr};
constexpr std::size_t counts[] = {30000, 400000};

std::vector<int> descending(std::size_t count) {
  std::vector<int> values(count);
  std::iota(values.rbegin(), values.rend(), 0);
  return values;
}

void fill(void* memory, std::size_t count) {
  EXPECT(!cudaMemcpy(memory, descending(count).data(), count * 4, cudaMemcpyDefault));
  EXPECT(!cudaDeviceSynchronize());
}

bool is_sorted(const void* memory, std::size_t count) {
  std::vector<int> values(count);
  EXPECT(!cudaMemcpy(values.data(), memory, count * 4, cudaMemcpyDefault));
  std::reverse(values.begin(), values.end());
  return values == descending(count);
}

// Every other kernel, on one allocation of at least 1 MB.
void other_kernels_work_on(void* memory, const triarch::context& where) {
  constexpr std::size_t n = 20000;
  struct Arrays {
    int keys[n], order[n];
    double values[n], sums[n], q[n];
  };
  const auto host = std::make_unique<Arrays>();
  for (std::size_t i = 0; i < n; ++i) host->keys[i] = n - 1 - i, host->values[i] = i;
  EXPECT(!cudaMemcpy(memory, host.get(), sizeof(Arrays), cudaMemcpyDefault));
  EXPECT(!cudaDeviceSynchronize());
  Arrays& a = *static_cast<Arrays*>(memory);
  triarch::argsort(where, a.order, n, a.keys);
  triarch::scatter_add(where, a.sums, n, a.order, a.values, n);
  triarch::ScatterPlan(where, n, a.order, n).add(where, a.sums, a.values);
  triarch::sort_pairs(where, a.keys, a.values, n, 15);
  // With all else 0, the work is added to the energy.
  const double* const zero = a.q;
  triarch::lulesh_energy(where,
                         {a.sums, a.q, a.sums, zero, zero, zero, a.values, zero, zero, zero, zero,
                          zero, zero, zero, zero},
                         n, {1, 0, 0, 0});
  EXPECT(!cudaMemcpy(host.get(), memory, sizeof(Arrays), cudaMemcpyDefault));
  for (std::size_t i = 0; i < n; ++i) EXPECT(host->sums[i] == 3.0 * (n - 1 - i));
}

void all_run_on(triarch_backend expected, void* memory,
                const triarch::context& context = triarch::context()) {
  triarch_backend where = TRIARCH_BACKEND_AUTO;
  triarch::check(triarch_backend_of(memory, &where));
  EXPECT(where == expected);
  for (const std::size_t count : counts) {
    fill(memory, count);
    triarch::check(triarch_sort_records(memory, count, 4, &whole_int, 1, &context));
    EXPECT(is_sorted(memory, count));
  }
  other_kernels_work_on(memory, context);
}

void managed_pinned_and_pooled_memory() {
  void* memory = nullptr;
  EXPECT(!cudaMallocManaged(&memory, counts[1] * 4));
  all_run_on(TRIARCH_BACKEND_CUDA, memory);
  EXPECT(!cudaFree(memory));

  EXPECT(!cudaMallocHost(&memory, counts[1] * 4));
  all_run_on(TRIARCH_BACKEND_CPU, memory);
  const triarch::context gpu(TRIARCH_BACKEND_CUDA);
  all_run_on(TRIARCH_BACKEND_CPU, memory, gpu);
  EXPECT(!cudaFreeHost(memory));

  EXPECT(!cudaMallocAsync(&memory, counts[1] * 4, nullptr));
  all_run_on(TRIARCH_BACKEND_CUDA, memory);
  EXPECT(!cudaFreeAsync(memory, nullptr));
}

template <class... Arguments>
void driver(const char* name, Arguments... arguments) {
  void* const function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
  expect(function && !reinterpret_cast<int (*)(Arguments...)>(function)(arguments...), __FILE__,
         __LINE__, name);
}

// As LLVM's OpenMP runtime does: the primary context, through the driver.
void memory_from_the_driver() {
  void* memory = nullptr;
  EXPECT(!cudaFree(nullptr));
  driver("cuMemAlloc_v2", &memory, counts[1] * 4);
  all_run_on(TRIARCH_BACKEND_CUDA, memory);
  driver("cuMemFree_v2", memory);
}

// As GCC's OpenMP runtime does: a context of its own, which need not be the current one.
void memory_of_another_context() {
  CUcontext primary = nullptr, own = nullptr, after = nullptr;
  void* memory = nullptr;
  EXPECT(!cudaFree(nullptr));
  driver("cuCtxGetCurrent", &primary);
  driver("cuCtxCreate_v2", &own, 0u, 0);
  driver("cuMemAlloc_v2", &memory, counts[1] * 4);
  all_run_on(TRIARCH_BACKEND_CUDA, memory);
  fill(memory, counts[1]);
  driver("cuCtxSetCurrent", primary);
  triarch::check(triarch_sort_records(memory, counts[1], 4, &whole_int, 1, nullptr));
  driver("cuCtxGetCurrent", &after);
  EXPECT(after == primary && is_sorted(memory, counts[1]));
  driver("cuCtxDestroy_v2", own);
  triarch::check(triarch_release_scratch());
}

void streams_keep_their_order() {
  for (const std::size_t count : counts) {
    const OnDevice<int> input(descending(count));
    cudaStream_t streams[4];
    void* memory[4];
    for (int s = 0; s < 4; ++s) {
      EXPECT(!cudaStreamCreateWithFlags(&streams[s], cudaStreamNonBlocking));
      EXPECT(!cudaMalloc(&memory[s], count * 4));
    }
    for (int round = 0; round < 40; ++round) {
      const int s = round % 4;
      const triarch::context context(TRIARCH_BACKEND_AUTO, -1, streams[s]);
      EXPECT(!cudaMemcpyAsync(memory[s], input.begin(), count * 4, cudaMemcpyDefault, streams[s]));
      triarch::check(triarch_sort_records(memory[s], count, 4, &whole_int, 1, &context));
    }
    for (int s = 0; s < 4; ++s) {
      EXPECT(!cudaStreamSynchronize(streams[s]) && is_sorted(memory[s], count));
      EXPECT(!cudaStreamDestroy(streams[s]) && !cudaFree(memory[s]));
    }
  }
}

void a_graph_captures_plain_launches_and_refuses_the_rest() {
  const OnDevice<int> data(descending(100));
  const OnDevice<float> values(std::vector<float>(100, 1)), out(std::vector<float>(100, 0));
  const triarch::ScatterPlan plan(100, data.begin(), 100);
  cudaStream_t stream;
  cudaGraph_t graph;
  EXPECT(!cudaStreamCreate(&stream));
  const triarch::context context(TRIARCH_BACKEND_AUTO, -1, stream),
      cuda(TRIARCH_BACKEND_CUDA, -1, stream);
  EXPECT(!cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  EXPECT_ERROR(triarch_sort_records(data.begin(), 100, 4, &whole_int, 1, &context),
               TRIARCH_ERROR_INVALID_ARGUMENT, "outside the capture");
  triarch::scatter_add(context, out.begin(), 100, data.begin(), values.begin(), 100,
                       TRIARCH_UNCHECKED);
  plan.add(context, out.begin(), values.begin());
  EXPECT(!cudaStreamEndCapture(stream, &graph));
  cudaGraphExec_t runnable;
  EXPECT(!cudaGraphInstantiateWithFlags(&runnable, graph, 0));
  EXPECT(!cudaGraphLaunch(runnable, stream) && !cudaGraphLaunch(runnable, stream));
  triarch::check(triarch_synchronize(&cuda));
  EXPECT(out.read() == std::vector<float>(100, 4) && !cudaGraphExecDestroy(runnable));
  EXPECT(!cudaGraphDestroy(graph) && !cudaStreamDestroy(stream));
}

// A new context may get the address of a destroyed one.
void scratch_does_not_outlive_its_context() {
  for (int round = 0; round < 3; ++round) {
    CUcontext own = nullptr;
    void* memory = nullptr;
    driver("cuCtxCreate_v2", &own, 0u, 0);
    driver("cuMemAlloc_v2", &memory, counts[1] * 4);
    all_run_on(TRIARCH_BACKEND_CUDA, memory);
    driver("cuCtxDestroy_v2", own);
  }
  triarch::check(triarch_release_scratch());
}

}  // namespace

int main() {
  return run_cases({CASE(managed_pinned_and_pooled_memory), CASE(memory_of_another_context),
                    CASE(streams_keep_their_order), CASE(memory_from_the_driver),
                    CASE(a_graph_captures_plain_launches_and_refuses_the_rest),
                    CASE(scratch_does_not_outlive_its_context)});
}
