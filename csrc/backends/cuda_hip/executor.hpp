// The executor that gives one call on a CUDA or HIP device its stream, scratch memory and launches.
// It must be made and used inside a DeviceScope.
#pragma once

#include "algorithms/loops.hpp"
#include "backends/cuda_hip/workspace.hpp"
#include "backends/device_jobs.hpp"
#include "support/callers_scratch.hpp"

#include <algorithm>
#include <memory>
#include <optional>

namespace triarch::impl {

struct Thread {
  std::size_t group;
  unsigned id;
  void* local;

  __device__ void barrier() const { __syncthreads(); }
  __device__ void wave_barrier() const { impl::wave_barrier(); }
  __device__ auto wave_ballot(bool vote) const { return impl::wave_ballot(vote); }
  __device__ unsigned wave_broadcast(unsigned word) const { return impl::wave_broadcast(word); }
};

template <unsigned Block, class Kernel>
__global__ void __launch_bounds__(Block) run_kernel(std::size_t first_group, Kernel kernel) {
  extern __shared__ Bytes16 local_memory[];
  kernel(Thread{first_group + blockIdx.x, threadIdx.x, local_memory});
}

class DeviceExecutor : public Loops<DeviceExecutor> {
 public:
  DeviceExecutor(Pool<DeviceWorkspace>& pool, const MemoryLocation& where, Stream on,
                 const triarch_allocator* allocator = nullptr)
      : stream(on), pool_(pool), where_(where), from_caller_(allocator, where.device, on) {}
  DeviceExecutor(const DeviceExecutor&) = delete;
  DeviceExecutor& operator=(const DeviceExecutor&) = delete;
  ~DeviceExecutor() {
    if (lease_) (**lease_).end(stream, finished_);
    for (void* const memory : in_graph_) (void)TRIARCH_GPU(FreeAsync)(memory, stream);
  }

  static constexpr unsigned large_block = 1024;
  const Stream stream;

  // Waits for the device if the caller gave no stream, as such a call must be done when it returns.
  void finish() {
    if (stream) return;
    wait();
    finished_ = true;
  }

  void wait() { check(TRIARCH_GPU(StreamSynchronize)(stream)); }

  template <unsigned Block, class Kernel>
  void launch(std::size_t groups, std::size_t local_bytes, const Kernel& kernel) {
    constexpr std::size_t most = (std::size_t{1} << 31) / Block;  // HIP's grids end at 2^32 threads
    for (std::size_t first = 0; first < groups; first += most) {
      with_local(run_kernel<Block, Kernel>, std::min(most, groups - first), Block, local_bytes)(
          first, kernel);
    }
  }

  // Returns the launch of a __global__ function that may take up to local_limit() of shared memory.
  template <class... Parameters>
  Launch<Parameters...> with_local(void (*kernel)(Parameters...), dim3 blocks, unsigned threads,
                                   std::size_t local_bytes) const {
    if (local_bytes + fixed_local > 48 << 10) {
      allow_shared_memory(reinterpret_cast<const void*>(kernel), local_limit());
    }
    return impl::launch(kernel, blocks, threads, stream, local_bytes);
  }

  std::size_t local_limit() const {
    if (!local_limit_) local_limit_ = shared_memory_limit(where_.device) - fixed_local;
    return local_limit_;
  }

  std::size_t processors() const {
    if (!processors_) processors_ = processor_count(where_.device);
    return processors_;
  }

  unsigned streaming_block() const { return impl::streaming_block(where_.device); }
  void require_doubles() const {}
  bool allows_atomics(const void*) const { return true; }
  bool is_coarse_grained(const void* memory) const { return impl::is_coarse_grained(memory); }

  // Returns scratch memory that is valid until the next call of this function. A captured graph may
  // run at any time, so it allocates its own.
  Byte* scratch(std::size_t bytes) {
    if (lease_ || !is_capturing()) {
      return from_caller_ ? from_caller_.reserve(bytes) : workspace().reserve(bytes, stream);
    }
    void* memory = nullptr;
    check(TRIARCH_GPU(MallocAsync)(&memory, bytes, stream));
    return static_cast<Byte*>(in_graph_.emplace_back(memory));
  }
  Report& report() { return workspace().report(); }

  // Returns a cleared flag that kernels raise by writing 1. flag_is_raised waits, then reads it.
  int* lowered_flag() { return &(report().flag = 0); }
  bool flag_is_raised() {
    wait();
    return report().flag != 0;
  }

  // Returns device memory that may outlive the call. Freeing it waits for the device.
  std::shared_ptr<void> allocate(std::size_t bytes) {
    require_not_capturing();
    void* const memory = allocate_on_device(bytes);
    return {memory, [where = where_, id = allocation_id(memory)](void* mine) {
              if (allocation_id(mine) != id) return;  // a reset of the device has freed it
              try {
                const DeviceScope scope(where);
                (void)TRIARCH_GPU(Free)(mine);
              } catch (const std::exception&) {
                // The device is lost, and its memory with it.
              }
            }};
  }

  void enqueue_copy(void* to, const void* from, std::size_t bytes) {
    check(TRIARCH_GPU(MemcpyAsync)(to, from, bytes, TRIARCH_GPU(MemcpyDefault), stream));
  }
  void enqueue_clear(void* memory, std::size_t bytes) {
    check(TRIARCH_GPU(MemsetAsync)(memory, 0, bytes, stream));
  }
  void copy(void* to, const void* from, std::size_t bytes) {
    enqueue_copy(to, from, bytes);
    wait();
  }

 private:
  static constexpr std::size_t fixed_local = 1280;  // for a kernel's own __shared__ variables

  bool is_capturing() const {
    TRIARCH_GPU(StreamCaptureStatus) status = TRIARCH_GPU(StreamCaptureStatusNone);
    if (stream) check(TRIARCH_GPU(StreamIsCapturing)(stream, &status));
    return status != TRIARCH_GPU(StreamCaptureStatusNone);
  }

  void require_not_capturing() const {
    if (!is_capturing()) return;
    reject(
        "the stream is being captured into a graph, and this call needs an answer from the "
        "device. Make it outside the capture.");
  }

  // Returns this call's workspace, which is borrowed from the pool on first use.
  DeviceWorkspace& workspace() {
    if (!lease_) {
      require_not_capturing();
      const auto suits = [&](const DeviceWorkspace& idle) { return idle.suits(where_, stream); };
      lease_.emplace(pool_.borrow(suits, where_));
      (**lease_).begin(stream);
    }
    return **lease_;
  }

  Pool<DeviceWorkspace>& pool_;
  MemoryLocation where_;
  std::optional<Pool<DeviceWorkspace>::Lease> lease_;
  CallersScratch from_caller_;
  std::vector<void*> in_graph_;
  mutable std::size_t local_limit_ = 0, processors_ = 0;  // cached; 0 until first asked for
  bool finished_ = false;
};

// These are defined in scatter_sorted.cpp. gains_by_sorting may wait for the stream.
// add_in_sorted_order returns false, with nothing added, if there is no memory for the sort.
bool gains_by_sorting(DeviceExecutor& executor, const ScatterJob& job);
bool add_in_sorted_order(DeviceExecutor& executor, const ScatterJob& job);

}  // namespace triarch::impl
