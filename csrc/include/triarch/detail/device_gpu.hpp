// <triarch/device.hpp> on CUDA and HIP.
#pragma once

#include <triarch/detail/gpu_api.hpp>

#include <cstddef>
#include <memory>
#include <stdexcept>

namespace triarch::detail {
inline namespace TRIARCH_DETAIL_BACKEND {

inline constexpr const char* backend_name = TRIARCH_GPU_BACKEND;

inline void require(gpu_status status, const char* action) {
  if (status == TRIARCH_GPU(Success)) return;
  throw std::runtime_error(std::string("Triarch: cannot ") + action + ": " +
                           explain(root_cause(status)));
}

inline void* allocate(std::size_t bytes) {
  void* memory = nullptr;
  require(TRIARCH_GPU(Malloc)(&memory, bytes), "allocate device memory");
  return memory;
}

inline void release(void* memory) noexcept {
  (void)TRIARCH_GPU(Free)(memory);
}

inline void wait() {
  require(TRIARCH_GPU(DeviceSynchronize)(), "wait for the device");
}

inline void copy_bytes(void* to, const void* from, std::size_t bytes) {
  require(TRIARCH_GPU(Memcpy)(to, from, bytes, TRIARCH_GPU(MemcpyDefault)), "copy");
  // A copy within the device may return before it has run.
  require(TRIARCH_GPU(StreamSynchronize)(nullptr), "copy");
}

template <class F>
__global__ void for_each_kernel(std::size_t first, std::size_t end, F f) {
  const std::size_t i = first + std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < end) f(i);
}

template <class F>
void launch(std::size_t n, const F& f, void* stream = nullptr) {
  constexpr unsigned block = 256;
  constexpr std::size_t most = std::size_t{1} << 31;  // HIP's grids end at 2^32 threads
  for (std::size_t first = 0; first < n; first += most) {
    const std::size_t items = n - first < most ? n - first : most;
    // This avoids <<<>>>, whose error cannot be told apart from an earlier, unread error.
    void* arguments[] = {&first, &n,
                         const_cast<void*>(static_cast<const void*>(std::addressof(f)))};
    const dim3 blocks(static_cast<unsigned>((items + block - 1) / block));
    require(TRIARCH_GPU(LaunchKernel)(reinterpret_cast<const void*>(for_each_kernel<F>), blocks,
                                      dim3(block), arguments, 0,
                                      static_cast<TRIARCH_GPU(Stream_t)>(stream)),
            "launch for_each");
  }
}

}  // namespace TRIARCH_DETAIL_BACKEND
}  // namespace triarch::detail
