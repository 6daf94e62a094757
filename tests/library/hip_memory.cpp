// Memory and streams that the library did not make, on an AMD GPU.
#include "foreign_memory.hpp"

#include <dlfcn.h>
#include <triarch/launch.hpp>
#include <triarch/wave.hpp>

#include <cfloat>

namespace {

// Not the current one, where there are several.
int last_device() {
  int count = 0;
  EXPECT(!hipGetDeviceCount(&count));
  return count - 1;
}

void all_run_on_the_last_device(void* memory) {
  all_run_on(TRIARCH_BACKEND_HIP, memory);
  all_run_on(TRIARCH_BACKEND_HIP, memory, triarch::context(TRIARCH_BACKEND_AUTO, last_device()));
  int holder = -1, current = -1;
  EXPECT(triarch_device_of(memory, &holder) == TRIARCH_SUCCESS && holder == last_device());
  EXPECT(!hipGetDevice(&current) && current == 0);
}

void memory_of_another_device() {
  void* memory = nullptr;
  EXPECT(!hipSetDevice(last_device()) && !hipMalloc(&memory, counts[1] * 4) && !hipSetDevice(0));
  all_run_on_the_last_device(memory);
  EXPECT(!hipFree(memory));
}

template <class... Arguments>
void hsa(const char* name, Arguments... arguments) {
  void* const function = dlsym(dlopen("libhsa-runtime64.so.1", RTLD_NOW), name);
  expect(function && !reinterpret_cast<int (*)(Arguments...)>(function)(arguments...), __FILE__,
         __LINE__, name);
}

// As OpenMP offload allocates. The GPUs are the last agents, and a GPU's first pool is its memory.
void memory_from_hsa() {
  using Handles = std::vector<std::uint64_t>;
  const auto collect =
      +[](std::uint64_t handle, Handles* all) { return all->push_back(handle), 0; };
  Handles agents, pools;
  void* memory = nullptr;
  hsa("hsa_init");
  hsa("hsa_iterate_agents", collect, &agents);
  hsa("hsa_amd_agent_iterate_memory_pools", agents.back(), collect, &pools);
  hsa("hsa_amd_memory_pool_allocate", pools.front(), counts[1] * 4, 0u, &memory);
  all_run_on_the_last_device(memory);
  hsa("hsa_amd_memory_pool_free", memory);
}

// As PyTorch's expandable segments are.
void memory_mapped_into_a_reserved_range() {
  constexpr std::size_t size = 2 << 20;
  hipMemAllocationProp properties{};
  properties.type = hipMemAllocationTypePinned;
  properties.location = {hipMemLocationTypeDevice, last_device()};
  const hipMemAccessDesc access{properties.location, hipMemAccessFlagsProtReadWrite};
  hipMemGenericAllocationHandle_t handle;
  void* memory = nullptr;
  EXPECT(!hipMemAddressReserve(&memory, size, 0, nullptr, 0));
  EXPECT(!hipMemCreate(&handle, size, &properties, 0) && !hipMemMap(memory, size, 0, handle, 0));
  EXPECT(!hipMemSetAccess(memory, size, &access, 1));
  all_run_on_the_last_device(memory);
  EXPECT(!hipMemUnmap(memory, size) && !hipMemRelease(handle) && !hipMemAddressFree(memory, size));
}

// Through each of scatter_add's kernels, and through wave::atomic_add.
template <class T>
void check_sums_in(void* memory, T unit) {
  constexpr std::size_t count = 3000;
  T* const out = static_cast<T*>(memory);
  const triarch::context gpu(TRIARCH_BACKEND_HIP);
  for (const auto [rows, width] : {std::pair{3ul, 1ul}, {1000, 1}, {1000, 5}}) {
    std::vector<int> cells(count);
    for (std::size_t i = 0; i < count; ++i) cells[i] = i % rows;
    const OnDevice<int> index(cells);
    const OnDevice<T> values(std::vector<T>(count * width, unit));
    std::vector<T> sums(rows * width, unit);
    EXPECT(!hipMemcpy(out, sums.data(), sums.size() * sizeof(T), hipMemcpyDefault));
    triarch::check(triarch_scatter_add(out, rows, index.begin(), TRIARCH_INT32, values.begin(),
                                       triarch::detail::type_of<T>(), count, width, 0, &gpu));
    triarch::for_each(sums.size(),
                      [=] __device__(std::size_t i) { triarch::wave::atomic_add(out + i, unit); });
    EXPECT(!hipMemcpy(sums.data(), out, sums.size() * sizeof(T), hipMemcpyDefault));
    EXPECT(sums == std::vector<T>(rows * width, unit * T(count / rows + 2)));
  }
}

// gfx90a's own float atomics lose updates to fine-grained memory, and flush denormal floats.
void float_atomics_lose_nothing_in_any_memory() {
  constexpr std::size_t size = 1 << 16;
  void* kinds[4];
  EXPECT(!hipMalloc(&kinds[0], size) && !hipMallocManaged(&kinds[1], size));
  EXPECT(!hipExtMallocWithFlags(&kinds[2], size, hipDeviceMallocFinegrained));
  EXPECT(!hipHostMalloc(&kinds[3], size, hipHostMallocCoherent));
  for (void* const memory : kinds) {
    check_sums_in<double>(memory, 1);
    check_sums_in<float>(memory, 1);
    check_sums_in<float>(memory, FLT_TRUE_MIN);
    EXPECT(!hipFree(memory));
  }
}

__global__ void count_threads(int* count) {
  atomicAdd(count, 1);
}

void a_graph_keeps_a_partial_block_or_it_is_refused() {
  const OnDevice<int> count({0});
  int version = 0;
  hipStream_t stream = nullptr;
  hipGraph_t graph;
  hipGraphExec_t runnable;
  EXPECT(!hipRuntimeGetVersion(&version) && !hipStreamCreate(&stream));
  EXPECT(!hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  triarch::launch_global(count_threads, {1024, 256, 0, stream}, count.begin());
  std::string refusal;
  try {
    triarch::launch_global(count_threads, {1000, 256, 0, stream}, count.begin());
  } catch (const std::invalid_argument& error) {
    refusal = error.what();
  }
  EXPECT(!hipStreamEndCapture(stream, &graph));
  EXPECT(!hipGraphInstantiateWithFlags(&runnable, graph, 0) && !hipGraphLaunch(runnable, stream));
  triarch::launch_global(count_threads, {10, 4, 0, stream}, count.begin());
  EXPECT(!hipStreamSynchronize(stream));
  if (version >= 70100000) {
    EXPECT(refusal.empty() && count.read()[0] == 2034);
  } else {
    EXPECT(refusal.find("captured") != std::string::npos && count.read()[0] == 1034);
  }
  EXPECT(!hipGraphExecDestroy(runnable) && !hipGraphDestroy(graph) && !hipStreamDestroy(stream));
}

}  // namespace

int main() {
  return run_cases({CASE(managed_pinned_and_pooled_memory), CASE(memory_of_another_device),
                    CASE(streams_keep_their_order), CASE(a_graph_captures_sums_but_not_their_check),
                    CASE(a_graph_captures_sorts),
                    CASE(a_graph_keeps_a_partial_block_or_it_is_refused),
                    CASE(an_earlier_error_of_the_callers_is_not_ours),
                    CASE(float_atomics_lose_nothing_in_any_memory), CASE(memory_from_hsa),
                    CASE(memory_mapped_into_a_reserved_range), CASE(registered_host_memory)});
}
