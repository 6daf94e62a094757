// Scratch memory on one SYCL device.
#pragma once

#include "backends/backend.hpp"
#include "support/pool.hpp"

#include <sycl/sycl.hpp>

#include <memory>

namespace triarch::impl {

// Returns the limit on one allocation, which is about 4 GB on Intel's Arc cards of any memory size.
inline std::size_t largest_allocation(const sycl::queue& queue) {
  return queue.get_device().get_info<sycl::info::device::max_mem_alloc_size>();
}

inline void* allocate_on_device(std::size_t bytes, const sycl::queue& queue) {
  void* memory = sycl::aligned_alloc_device(128, bytes, queue);
  if (memory) return memory;
  const std::size_t limit = largest_allocation(queue);
  throw Failure(
      TRIARCH_ERROR_OUT_OF_MEMORY,
      "cannot allocate " + std::to_string(bytes) + " bytes on " +
          queue.get_device().get_info<sycl::info::device::name>() +
          (bytes > limit ? ", which allows " + std::to_string(limit) + " at once. Pass less data."
                         : ". Free some memory, or pass less data."));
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

// A workspace in the pool is always idle, as a SYCL call waits for its work before it returns.
class SyclWorkspace {
 public:
  explicit SyclWorkspace(const sycl::queue& queue)
      : context_(queue.get_context()), device_(queue.get_device()) {}

  std::size_t bytes() const { return pieces_[0].bytes + pieces_[1].bytes; }

  bool suits(const sycl::queue& queue) const {
    return queue.get_context() == context_ && queue.get_device() == device_;
  }

  // Returns piece 0 or 1. There are two, so that neither need be larger than the caller's own
  // array.
  Byte* reserve(std::size_t needed, const sycl::queue& queue, int which) {
    Piece& piece = pieces_[which];
    if (needed > piece.bytes) {
      const std::size_t bytes =
          std::max(needed, std::min(with_headroom(needed), largest_allocation(queue)));
      piece = {};
      piece = {allocate_owned(bytes, queue), bytes};
    }
    return static_cast<Byte*>(piece.memory.get());
  }

  int* flag(const sycl::queue& queue) {
    if (!flag_) flag_ = allocate_owned(sizeof(int), queue);
    return static_cast<int*>(flag_.get());
  }

 private:
  sycl::context context_;
  sycl::device device_;
  struct Piece {
    std::shared_ptr<void> memory;
    std::size_t bytes = 0;
  } pieces_[2];
  std::shared_ptr<void> flag_;
};

}  // namespace triarch::impl
