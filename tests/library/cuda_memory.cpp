// Memory and streams that the library did not make, on an NVIDIA GPU.
#include "foreign_memory.hpp"

#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>

namespace {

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
                    CASE(a_graph_captures_sums_but_not_their_check), CASE(a_graph_captures_sorts),
                    CASE(an_earlier_error_of_the_callers_is_not_ours), CASE(registered_host_memory),
                    CASE(scratch_does_not_outlive_its_context)});
}
