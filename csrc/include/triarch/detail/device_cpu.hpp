// <triarch/device.hpp> on the CPU.
#pragma once

#include <triarch/detail/host_threads.hpp>

#include <cstring>
#include <new>

namespace triarch::detail {
inline namespace on_cpu {

inline constexpr const char* backend_name = "cpu";
inline constexpr std::align_val_t buffer_alignment{128};

inline void* allocate(std::size_t bytes) {
  return ::operator new(bytes, buffer_alignment);
}

inline void release(void* memory) noexcept {
  ::operator delete(memory, buffer_alignment);
}

inline void wait() {}

inline void copy_bytes(void* to, const void* from, std::size_t bytes) {
  std::memcpy(to, from, bytes);
}

template <class F>
void launch(std::size_t n, const F& f, void* /*stream*/ = nullptr) {
  run_parts(n, threads_for(n, 256), [&](std::size_t, std::size_t begin, std::size_t end) {
    F mine = f;
    for (std::size_t i = begin; i < end; ++i) mine(i);
  });
}

}  // namespace on_cpu
}  // namespace triarch::detail
