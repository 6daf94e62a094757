// The executor that gives one call on the CPU its scratch memory and parallel loops.
#pragma once

#include "backends/cpu/policies.hpp"
#include "backends/cpu/workspace.hpp"
#include "support/callers_scratch.hpp"

#include <triarch/detail/host_threads.hpp>

#include <cstring>

namespace triarch::impl {

class HostExecutor {
 public:
  explicit HostExecutor(HostWorkspace& workspace, const triarch_allocator* allocator = nullptr)
      : workspace_(workspace), from_caller_(allocator, -1, nullptr) {}

  // Returns scratch memory that is valid until the next call of this function.
  Byte* scratch(std::size_t bytes) {
    return from_caller_ && bytes ? from_caller_.reserve(bytes) : workspace_.reserve(bytes);
  }

  std::shared_ptr<void> allocate(std::size_t bytes) {
    return {allocate_on_host(bytes, 256), [](void* memory) { std::free(memory); }};
  }

  void copy(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }

  template <class F>
  void for_each(std::size_t n, const F& f) {
    for_each_component(n, 1, [f](std::size_t i, std::size_t) { f(i); });
  }

  // Splits the rows into more parts than there are threads, as the work may be uneven.
  template <class F>
  void for_each_component(std::size_t rows, std::size_t width, const F& f) {
    const std::size_t threads = detail::threads_for(rows * width, policy::Grain::loop);
    const std::size_t parts = policy::Grain::tasks_per_thread * threads;
    detail::run_tasks(parts, threads, [&](std::size_t part) {
      const F mine = f;  // no store can alias a local copy
      const std::size_t end = detail::part_begin(rows, parts, part + 1);
      for (std::size_t row = detail::part_begin(rows, parts, part); row < end; ++row) {
        for (std::size_t component = 0; component < width; ++component) mine(row, component);
      }
    });
  }

 private:
  HostWorkspace& workspace_;
  CallersScratch from_caller_;
};

void run(HostExecutor& executor, const SortJob& job);
void run(HostExecutor& executor, const ArgsortJob& job);
void run(HostExecutor& executor, const PairsJob& job);
void run(HostExecutor& executor, const ScatterJob& job);
void run(HostExecutor& executor, const MakePlanJob& job);
void run(HostExecutor& executor, const ApplyPlanJob& job);
void run(HostExecutor& executor, const EnergyJob& job);

}  // namespace triarch::impl
