// Scratch memory on the host.
#pragma once

#include "backends/backend.hpp"
#include "support/pool.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <memory>

namespace triarch::impl {

inline void* allocate_on_host(std::size_t bytes, std::size_t alignment) {
  void* memory = nullptr;
  if (posix_memalign(&memory, alignment, bytes) != 0) {
    throw Failure(TRIARCH_ERROR_OUT_OF_MEMORY,
                  "cannot allocate " + std::to_string(bytes) +
                      " bytes of host memory. Free some, or pass less data.");
  }
  return memory;
}

class HostWorkspace {
 public:
  std::size_t bytes() const { return bytes_; }

  Byte* reserve(std::size_t needed) {
    if (needed > bytes_) {
      constexpr std::size_t huge_page = 2 << 20;
      const std::size_t size = with_headroom(needed);
      memory_.reset();
      bytes_ = 0;
      memory_.reset(allocate_on_host(size, size < huge_page ? 256 : huge_page));
      bytes_ = size;
#if defined(MADV_HUGEPAGE)
      // Huge pages help, as scatters and gathers touch more small pages than the TLB holds.
      if (size >= huge_page) madvise(memory_.get(), size, MADV_HUGEPAGE);
#endif
    }
    return static_cast<Byte*>(memory_.get());
  }

 private:
  std::unique_ptr<void, void (*)(void*)> memory_{nullptr, std::free};
  std::size_t bytes_ = 0;
};

}  // namespace triarch::impl
