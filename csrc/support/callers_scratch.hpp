// Scratch memory from the allocator in a call's context, which gets it back when the call returns.
#pragma once

#include "support/basics.hpp"
#include "support/failure.hpp"

#include <utility>

namespace triarch::impl {

class CallersScratch {
 public:
  // The allocator may be null.
  CallersScratch(const triarch_allocator* allocator, int device, void* stream)
      : allocator_(allocator), device_(device), stream_(stream) {}
  CallersScratch(const CallersScratch&) = delete;
  CallersScratch& operator=(const CallersScratch&) = delete;
  ~CallersScratch() { release(); }

  explicit operator bool() const { return allocator_; }

  // Returns scratch memory that is valid until the next call of this function.
  Byte* reserve(std::size_t needed) {
    // An allocator need not align its memory, so there is room to do that here.
    if (!memory_ || needed + alignment > bytes_) {
      release();
      bytes_ = needed + alignment;
      memory_ = allocator_->allocate(bytes_, device_, stream_, allocator_->user);
      if (!memory_) {
        throw Failure(TRIARCH_ERROR_OUT_OF_MEMORY,
                      "cannot get " + std::to_string(bytes_) +
                          " bytes of scratch memory from the caller's allocator. Free some memory, "
                          "or pass less data.");
      }
    }
    return static_cast<Byte*>(memory_) +
           (0 - reinterpret_cast<std::uintptr_t>(memory_)) % alignment;
  }

 private:
  static constexpr std::size_t alignment = 256;

  void release() {
    if (!memory_) return;
    allocator_->release(std::exchange(memory_, nullptr), bytes_, device_, stream_,
                        allocator_->user);
  }

  const triarch_allocator* allocator_;
  int device_;
  void* stream_;
  void* memory_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace triarch::impl
