// Scratch memory on one SYCL device.
#pragma once

#include "common/backend.hpp"
#include "common/pool.hpp"

#include <sycl/sycl.hpp>

#include <utility>

namespace triarch::impl {

inline void* allocate_on_device(std::size_t bytes, const sycl::queue& queue) {
  void* memory = sycl::aligned_alloc_device(128, bytes, queue);
  if (!memory) {
    throw Failure(TRIARCH_ERROR_OUT_OF_MEMORY,
                  "cannot allocate " + std::to_string(bytes) + " bytes on " +
                      queue.get_device().get_info<sycl::info::device::name>() +
                      ". Free some memory, or pass less data.");
  }
  return memory;
}

// Idle whenever it is in the pool: a SYCL call waits for its work before it returns.
class SyclWorkspace {
 public:
  explicit SyclWorkspace(const sycl::queue& queue)
      : context_(queue.get_context()), device_(queue.get_device()) {}
  SyclWorkspace(const SyclWorkspace&) = delete;
  SyclWorkspace& operator=(const SyclWorkspace&) = delete;
  ~SyclWorkspace() {
    try {
      sycl::free(memory_, context_);
    } catch (const std::exception&) {
      // The device is lost, and its memory with it.
    }
  }

  std::size_t bytes() const { return bytes_; }

  bool suits(const sycl::queue& queue) const {
    return queue.get_context() == context_ && queue.get_device() == device_;
  }

  Byte* reserve(std::size_t needed, const sycl::queue& queue) {
    if (needed > bytes_) {
      bytes_ = 0;
      sycl::free(std::exchange(memory_, nullptr), context_);
      memory_ = allocate_on_device(with_headroom(needed), queue);
      bytes_ = with_headroom(needed);
    }
    return static_cast<Byte*>(memory_);
  }

 private:
  sycl::context context_;
  sycl::device device_;
  void* memory_ = nullptr;
  std::size_t bytes_ = 0;
};

// Every step is waited for, so the queue need not be in order.
void sort_on_queue(const SortJob& job, SyclWorkspace& workspace, sycl::queue& queue);

}  // namespace triarch::impl
