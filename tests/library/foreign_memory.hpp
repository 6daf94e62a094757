// Memory and streams that the library did not make: the cases that CUDA and HIP share.
#pragma once

#include "harness.hpp"

#include <triarch/sort.hpp>

#include <algorithm>
#include <memory>
#include <numeric>

#if defined(TRIARCH_DEVICE_HIP)
constexpr hipError_t (*allocate_pinned)(void**, std::size_t, unsigned) = hipHostMalloc;
constexpr auto free_pinned = hipHostFree;
#else
constexpr cudaError_t (*allocate_pinned)(void**, std::size_t, unsigned) = cudaHostAlloc;
constexpr auto free_pinned = cudaFreeHost;
#endif

constexpr triarch_key whole_int = {0, TRIARCH_INT32, 0, nullptr};
constexpr std::size_t counts[] = {30000, 400000};

inline std::vector<int> descending(std::size_t count) {
  std::vector<int> values(count);
  std::iota(values.rbegin(), values.rend(), 0);
  return values;
}

inline void fill(void* memory, std::size_t count) {
  EXPECT(!TRIARCH_GPU(Memcpy)(memory, descending(count).data(), count * 4,
                              TRIARCH_GPU(MemcpyDefault)));
  EXPECT(!TRIARCH_GPU(DeviceSynchronize)());
}

inline bool is_sorted(const void* memory, std::size_t count) {
  std::vector<int> values(count);
  EXPECT(!TRIARCH_GPU(Memcpy)(values.data(), memory, count * 4, TRIARCH_GPU(MemcpyDefault)));
  std::reverse(values.begin(), values.end());
  return values == descending(count);
}

// Every other kernel, on one allocation of at least 1 MB.
inline void other_kernels_work_on(void* memory, const triarch::context& where) {
  constexpr std::size_t n = 20000;
  struct Arrays {
    int keys[n], order[n];
    double values[n], sums[n], q[n];
  };
  const auto host = std::make_unique<Arrays>();
  for (std::size_t i = 0; i < n; ++i) host->keys[i] = n - 1 - i, host->values[i] = i;
  EXPECT(!TRIARCH_GPU(Memcpy)(memory, host.get(), sizeof(Arrays), TRIARCH_GPU(MemcpyDefault)));
  EXPECT(!TRIARCH_GPU(DeviceSynchronize)());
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
  EXPECT(!TRIARCH_GPU(Memcpy)(host.get(), memory, sizeof(Arrays), TRIARCH_GPU(MemcpyDefault)));
  for (std::size_t i = 0; i < n; ++i) EXPECT(host->sums[i] == 3.0 * (n - 1 - i));
}

inline void all_run_on(triarch_backend expected, void* memory,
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

inline void managed_pinned_and_pooled_memory() {
  void* memory = nullptr;
  EXPECT(!TRIARCH_GPU(MallocManaged)(&memory, counts[1] * 4, TRIARCH_GPU(MemAttachGlobal)));
  all_run_on(BUILT_BACKEND, memory);
  EXPECT(!TRIARCH_GPU(Free)(memory));

  EXPECT(!allocate_pinned(&memory, counts[1] * 4, 0));
  all_run_on(TRIARCH_BACKEND_CPU, memory);
  const triarch::context gpu(BUILT_BACKEND);
  all_run_on(TRIARCH_BACKEND_CPU, memory, gpu);
  EXPECT(!free_pinned(memory));

  EXPECT(!TRIARCH_GPU(MallocAsync)(&memory, counts[1] * 4, nullptr));
  all_run_on(BUILT_BACKEND, memory);
  EXPECT(!TRIARCH_GPU(FreeAsync)(memory, nullptr));
}

inline void streams_keep_their_order() {
  for (const std::size_t count : counts) {
    const OnDevice<int> input(descending(count));
    TRIARCH_GPU(Stream_t) streams[4];
    void* memory[4];
    for (int s = 0; s < 4; ++s) {
      EXPECT(!TRIARCH_GPU(StreamCreateWithFlags)(&streams[s], TRIARCH_GPU(StreamNonBlocking)));
      EXPECT(!TRIARCH_GPU(Malloc)(&memory[s], count * 4));
    }
    for (int round = 0; round < 40; ++round) {
      const int s = round % 4;
      const triarch::context context(TRIARCH_BACKEND_AUTO, -1, streams[s]);
      EXPECT(!TRIARCH_GPU(MemcpyAsync)(memory[s], input.begin(), count * 4,
                                       TRIARCH_GPU(MemcpyDefault), streams[s]));
      triarch::check(triarch_sort_records(memory[s], count, 4, &whole_int, 1, &context));
    }
    for (int s = 0; s < 4; ++s) {
      EXPECT(!TRIARCH_GPU(StreamSynchronize)(streams[s]) && is_sorted(memory[s], count));
      EXPECT(!TRIARCH_GPU(StreamDestroy)(streams[s]) && !TRIARCH_GPU(Free)(memory[s]));
    }
  }
}

// Calls `between()` before each of two launches of a graph of `work(context)`.
template <class Work, class Between>
void capture_and_replay(const Work& work, const Between& between) {
  TRIARCH_GPU(Stream_t) stream;
  TRIARCH_GPU(Graph_t) graph;
  TRIARCH_GPU(GraphExec_t) runnable;
  EXPECT(!TRIARCH_GPU(StreamCreate)(&stream));
  EXPECT(!TRIARCH_GPU(StreamBeginCapture)(stream, TRIARCH_GPU(StreamCaptureModeGlobal)));
  work(triarch::context(TRIARCH_BACKEND_AUTO, -1, stream));
  EXPECT(!TRIARCH_GPU(StreamEndCapture)(stream, &graph));
  EXPECT(!TRIARCH_GPU(GraphInstantiateWithFlags)(&runnable, graph, 0));
  const triarch::context gpu(BUILT_BACKEND, -1, stream);
  for (int round = 0; round < 2; ++round) {
    between();
    EXPECT(!TRIARCH_GPU(GraphLaunch)(runnable, stream));
    triarch::check(triarch_synchronize(&gpu));
  }
  EXPECT(!TRIARCH_GPU(GraphExecDestroy)(runnable) && !TRIARCH_GPU(GraphDestroy)(graph));
  EXPECT(!TRIARCH_GPU(StreamDestroy)(stream));
}

inline void a_graph_captures_sums_but_not_their_check() {
  const OnDevice<int> data(descending(100)), zeros(std::vector<int>(100, 0));
  const OnDevice<float> values(std::vector<float>(100, 1)), out(std::vector<float>(100, 0));
  const triarch::ScatterPlan plan(100, data.begin(), 100), heavy(100, zeros.begin(), 100);
  const auto work = [&](const triarch::context& context) {
    EXPECT_ERROR(triarch_scatter_add(out.begin(), 100, data.begin(), TRIARCH_INT32, values.begin(),
                                     TRIARCH_FLOAT32, 100, 1, 0, &context),
                 TRIARCH_ERROR_INVALID_ARGUMENT, "outside the capture");
    triarch::scatter_add(context, out.begin(), 100, data.begin(), values.begin(), 100,
                         TRIARCH_UNCHECKED);
    plan.add(context, out.begin(), values.begin());
    heavy.add(context, out.begin(), values.begin());
  };
  capture_and_replay(work, [] {});
  std::vector<float> expected(100, 4);
  expected[0] += 200;
  EXPECT(out.read() == expected);
}

// It must not depend on scratch that the library may give to another call, or free.
inline void a_graph_captures_sorts() {
  for (const std::size_t count : counts) {
    const std::vector<int> given = descending(count);
    const OnDevice<int> records(given), order(given), keys(given), values(given);
    const auto work = [&](const triarch::context& context) {
      triarch::argsort(context, order.begin(), count, records.begin());
      triarch::check(triarch_sort_records(records.begin(), count, 4, &whole_int, 1, &context));
      for (const int bits : {8, 19})
        triarch::sort_pairs(context, keys.begin(), values.begin(), count, bits);
    };
    capture_and_replay(work, [&] {
      for (const auto* array : {&records, &keys, &values}) fill(array->begin(), count);
      triarch::check(triarch_release_scratch());
    });
    EXPECT(is_sorted(records.begin(), count) && is_sorted(values.begin(), count));
    EXPECT(order.read() == given);
  }
}

// The caller has not asked for it, and it is no failure of the library's.
inline void an_earlier_error_of_the_callers_is_not_ours() {
  const auto fail = [] { EXPECT(TRIARCH_GPU(SetDevice)(999) != TRIARCH_GPU(Success)); };
  constexpr std::size_t count = 100000;
  const OnDevice<int> keys(descending(count)), values(descending(count));
  int* const data = keys.begin();
  fail();
  triarch::check(triarch_sort_records(data, count, 4, &whole_int, 1, nullptr));
  EXPECT(is_sorted(data, count));
  fill(data, count), fail();
  triarch::sort_pairs(data, values.begin(), count, 17);
  EXPECT(is_sorted(values.begin(), count));
  fill(data, count), fail();
  triarch::sort(data, data + count);
  EXPECT(is_sorted(data, count));
  fill(data, count), fail();
  triarch::for_each(count, [=] TRIARCH_HOST_DEVICE(std::size_t i) { data[i] = i; });
  EXPECT(is_sorted(data, count));
  (void)TRIARCH_GPU(GetLastError)();
}

// Its address on the device need not be the host's.
inline void registered_host_memory() {
  std::vector<int> memory(counts[1] + 2);
  EXPECT(!TRIARCH_GPU(HostRegister)(memory.data(), memory.size() * 4, 0));
  all_run_on(TRIARCH_BACKEND_CPU, &memory[2]);
  all_run_on(TRIARCH_BACKEND_CPU, &memory[2], triarch::context(BUILT_BACKEND));
  EXPECT(!TRIARCH_GPU(HostUnregister)(memory.data()));
}
