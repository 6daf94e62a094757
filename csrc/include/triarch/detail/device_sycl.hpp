// <triarch/device.hpp> on SYCL.
#pragma once

#include <triarch/detail/sycl_devices.hpp>

#include <cstddef>

namespace triarch::detail {
inline namespace on_sycl {

inline constexpr const char* backend_name = "sycl";

// Returns the default queue. The symbol is exported so that all libraries of a process share one
// in-order queue. The queue is never destroyed, because the SYCL runtime may be gone at exit.
__attribute__((visibility("default"))) inline sycl::queue& queue() {
  static auto* const shared = new sycl::queue(in_order_queue(preferred_sycl_device()));
  return *shared;
}

inline void* allocate(std::size_t bytes) {
  void* memory = sycl::aligned_alloc_device(128, bytes, queue());
  if (!memory) {
    throw std::runtime_error("Triarch: cannot allocate " + std::to_string(bytes) +
                             " bytes of device memory");
  }
  return memory;
}

inline void release(void* memory) noexcept {
  try {
    queue().wait();  // sycl::free does not wait for kernels that use the memory
    sycl::free(memory, queue());
  } catch (const std::exception&) {
    // The device is lost, and the next call that can throw reports it.
  }
}

inline void wait() {
  queue().wait_and_throw();
}

inline void copy_bytes(void* to, const void* from, std::size_t bytes) {
  queue().memcpy(to, from, bytes).wait_and_throw();
}

template <class F>
void launch(std::size_t n, const F& f, void* stream = nullptr) {
  sycl::queue& in = stream ? *static_cast<sycl::queue*>(stream) : queue();
  constexpr std::size_t most = std::size_t{1} << 30;  // icpx assumes that a range fits an int
  // The launch uses an nd_range, because only there does SYCL define the sub-groups that
  // <triarch/wave.hpp> uses.
  constexpr std::size_t group = 128;
  for (std::size_t first = 0; first < n; first += most) {
    const std::size_t groups = ((n - first < most ? n - first : most) + group - 1) / group;
    in.parallel_for(sycl::nd_range<1>(groups * group, group), [=](sycl::nd_item<1> item) {
      const std::size_t i = first + item.get_global_id(0);
      F mine = f;
      if (i < n) mine(i);
    });
  }
  // The launch must finish here: libtriarch has a queue of its own, and SYCL has no default stream
  // to order the two queues.
  if (!stream) wait();
}

}  // namespace on_sycl
}  // namespace triarch::detail
