// Scratch memory on one SYCL device.
#pragma once

#include "backends/backend.hpp"
#include "support/pool.hpp"

#include <sycl/sycl.hpp>

#include <memory>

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

inline std::shared_ptr<void> allocate_owned(std::size_t bytes, const sycl::queue& queue) {
  return {allocate_on_device(bytes, queue), [context = queue.get_context()](void* memory) {
            try {
              sycl::free(memory, context);
            } catch (const std::exception&) {
              // The device is lost, and its memory with it.
            }
          }};
}

// Idle whenever it is in the pool: a SYCL call waits for its work before it returns.
class SyclWorkspace {
 public:
  explicit SyclWorkspace(const sycl::queue& queue)
      : context_(queue.get_context()), device_(queue.get_device()) {}

  std::size_t bytes() const { return bytes_; }

  bool suits(const sycl::queue& queue) const {
    return queue.get_context() == context_ && queue.get_device() == device_;
  }

  Byte* reserve(std::size_t needed, const sycl::queue& queue) {
    if (needed > bytes_) {
      bytes_ = 0;
      memory_.reset();
      memory_ = allocate_owned(with_headroom(needed), queue);
      bytes_ = with_headroom(needed);
    }
    return static_cast<Byte*>(memory_.get());
  }

  int* flag(const sycl::queue& queue) {
    if (!flag_) flag_ = allocate_owned(sizeof(int), queue);
    return static_cast<int*>(flag_.get());
  }

 private:
  sycl::context context_;
  sycl::device device_;
  std::shared_ptr<void> memory_, flag_;
  std::size_t bytes_ = 0;
};

}  // namespace triarch::impl
