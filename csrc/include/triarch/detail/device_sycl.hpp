// <triarch/device.hpp> on SYCL.
#pragma once

#include <triarch/detail/sycl_devices.hpp>

#include <cstddef>

namespace triarch::detail {
inline namespace on_sycl {

inline constexpr const char* backend_name = "sycl";

// Visible, so that the libraries of a process share one order of work. Never destroyed: the SYCL
// runtime may be gone by then.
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
void launch(std::size_t n, const F& f) {
  constexpr std::size_t most = std::size_t{1} << 30;  // icpx assumes that a range fits an int
  for (std::size_t first = 0; first < n; first += most) {
    const sycl::range<1> items(n - first < most ? n - first : most);
    queue().parallel_for(items, [=](sycl::id<1> i) {
      F mine = f;
      mine(first + i[0]);
    });
  }
  // libtriarch has a queue of its own, and SYCL has no default stream to order the two.
  wait();
}

}  // namespace on_sycl
}  // namespace triarch::detail
