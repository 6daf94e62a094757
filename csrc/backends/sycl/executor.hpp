// The executor that gives one call on a SYCL device its queue, scratch memory and launches. It
// waits for every step, so the queue need not be in order.
#pragma once

#include "algorithms/loops.hpp"
#include "backends/device_jobs.hpp"
#include "backends/sycl/workspace.hpp"
#include "support/callers_scratch.hpp"

#include <triarch/detail/wave_sycl.hpp>

#include <algorithm>
#include <memory>

namespace triarch::impl {

struct Thread {
  std::size_t group;
  unsigned id;
  void* local;
  sycl::nd_item<1> item;

  void barrier() const { sycl::group_barrier(item.get_group()); }
  void wave_barrier() const { sycl::group_barrier(item.get_sub_group()); }
  std::uint64_t wave_ballot(bool vote) const { return detail::wave_lanes().ballot(vote); }
  unsigned wave_broadcast(unsigned word) const { return detail::wave_lanes().broadcast(word, 0); }
};

// Wraps a kernel for nd_range<1>(groups * Block, Block).
template <unsigned Block, class Kernel>
struct InGroups {
  std::size_t first_group;
  sycl::local_accessor<Bytes16> local;
  Kernel kernel;

  [[sycl::reqd_work_group_size(Block)]] void operator()(sycl::nd_item<1> item) const { run(item); }

  void run(sycl::nd_item<1> item) const {
    kernel(Thread{first_group + item.get_group(0), static_cast<unsigned>(item.get_local_id(0)),
                  local.get_multi_ptr<sycl::access::decorated::no>().get(), item});
  }
};

class DeviceExecutor : public Loops<DeviceExecutor> {
 public:
  DeviceExecutor(SyclWorkspace& workspace, sycl::queue& on,
                 const triarch_allocator* allocator = nullptr)
      : queue(on),
        workspace_(workspace),
        from_caller_{{allocator, -1, &on}, {allocator, -1, &on}} {}

  static constexpr unsigned large_block = 256;  // the most that every device allows
  sycl::queue& queue;

  template <unsigned Block, class Kernel>
  void launch(std::size_t groups, std::size_t local_bytes, const Kernel& kernel) {
    constexpr std::size_t most =
        (std::size_t{1} << 30) / Block;  // icpx assumes a range fits an int
    for (std::size_t first = 0; first < groups; first += most) {
      const auto submit = [&](sycl::handler& handler) {
        const sycl::local_accessor<Bytes16> local(blocks_for(local_bytes, 16) + 1, handler);
        handler.parallel_for(sycl::nd_range<1>(std::min(most, groups - first) * Block, Block),
                             InGroups<Block, Kernel>{first, local, kernel});
      };
      queue.submit(submit).wait_and_throw();
    }
  }

  std::size_t processors() const {
    return queue.get_device().get_info<sycl::info::device::max_compute_units>();
  }
  // Returns a group's local memory, up to 64 KiB: a CPU reports its cache, which suits no large
  // copies.
  std::size_t local_limit() const {
    const std::size_t bytes = queue.get_device().get_info<sycl::info::device::local_mem_size>();
    return std::min<std::size_t>(bytes, 64 << 10) - 64;
  }
  unsigned streaming_block() const { return 256; }
  bool is_coarse_grained(const void*) const { return false; }

  // Returns false for host memory, as an atomic there ends the process on Intel's Max cards.
  bool allows_atomics(const void* memory) const {
    const sycl::usm::alloc kind = sycl::get_pointer_type(memory, queue.get_context());
    return kind == sycl::usm::alloc::device || kind == sycl::usm::alloc::shared;
  }

  void require_doubles() const {
    if (queue.get_device().has(sycl::aspect::fp64)) return;
    reject(queue.get_device().get_info<sycl::info::device::name>() +
           " has no double precision. Use float where the call takes it, or another device.");
  }

  // Returns scratch memory that is valid until the next call for the same `piece`, which is 0 or 1.
  Byte* scratch(std::size_t bytes, int piece = 0) {
    CallersScratch& callers = from_caller_[piece];
    return callers ? callers.reserve(bytes) : workspace_.reserve(bytes, queue, piece);
  }

  // Returns a cleared flag that kernels raise by writing 1.
  int* lowered_flag() {
    int* const flag = workspace_.flag(queue);
    queue.memset(flag, 0, sizeof(int)).wait_and_throw();
    return flag;
  }
  bool flag_is_raised() {
    int raised = 0;
    copy(&raised, workspace_.flag(queue), sizeof raised);
    return raised != 0;
  }

  std::shared_ptr<void> allocate(std::size_t bytes) { return allocate_owned(bytes, queue); }

  void copy(void* to, const void* from, std::size_t bytes) {
    queue.memcpy(to, from, bytes).wait_and_throw();
  }

 private:
  SyclWorkspace& workspace_;
  CallersScratch from_caller_[2];
};

}  // namespace triarch::impl
