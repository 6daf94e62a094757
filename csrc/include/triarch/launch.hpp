// Launches a kernel by its global size, on CUDA and HIP. Failures are thrown as std::exception.
#pragma once

#include <triarch/detail/backend.hpp>

#if !defined(TRIARCH_DEVICE_HIP) && !defined(TRIARCH_DEVICE_CUDA)
#error \
    "<triarch/launch.hpp> is for device sources of the hip and cuda backends. Elsewhere use triarch::for_each."
#endif

#include <triarch/detail/device_gpu.hpp>
#include <triarch/detail/shape.hpp>

#if defined(TRIARCH_DEVICE_HIP)
#include <triarch/detail/launch_hip.hpp>
#else
#include <triarch/detail/launch_cuda.hpp>
#endif

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string>

namespace triarch {
inline namespace TRIARCH_DETAIL_BACKEND {

// The configuration of a launch. `global` counts threads, not blocks.
struct grid {
  dim3 global, block;
  std::size_t shared_bytes = 0;
  TRIARCH_GPU(Stream_t) stream = nullptr;
};

}  // namespace TRIARCH_DETAIL_BACKEND

namespace detail {
inline namespace TRIARCH_DETAIL_BACKEND {

[[noreturn]] inline void refuse_launch(const void* kernel, const std::string& why) {
  const char* const symbol = symbol_of(kernel);
  const std::unique_ptr<char, void (*)(void*)> name(
      symbol && symbol[0] == '_' ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr) : nullptr,
      std::free);
  throw std::invalid_argument(std::string("Triarch: cannot launch ") +
                              (name     ? name.get()
                               : symbol ? symbol
                                        : "a kernel") +
                              ": " + why);
}

inline void launch_global(const void* kernel, const grid& at, void** arguments) {
  const unsigned global[] = {at.global.x, at.global.y, at.global.z};
  const unsigned block[] = {at.block.x, at.block.y, at.block.z};
  std::string partial;
  for (int d = 0; d < 3; ++d) {
    const std::string dimension = std::string("in dimension ") + "xyz"[d];
    if (!block[d]) refuse_launch(kernel, dimension + " the block's size is 0.");
    if (global[d] % block[d] == 0) continue;
    partial += (partial.empty() ? "" : ", and ") + dimension + " the global size " +
               std::to_string(global[d]) + " is no multiple of the block's " +
               std::to_string(block[d]);
  }
  if (!global[0] || !global[1] || !global[2]) return;
  if (partial.empty()) {
    const dim3 blocks(global[0] / block[0], global[1] / block[1], global[2] / block[2]);
    require(
        TRIARCH_GPU(LaunchKernel)(kernel, blocks, at.block, arguments, at.shared_bytes, at.stream),
        "launch a kernel");
  } else if (const char* why = launch_partial(kernel, at.global, at.block, arguments,
                                              at.shared_bytes, at.stream)) {
    refuse_launch(kernel, partial + ". " + why);
  }
}

}  // namespace TRIARCH_DETAIL_BACKEND
}  // namespace detail

inline namespace TRIARCH_DETAIL_BACKEND {

// Starts exactly `at.global` threads. If that makes the last block partial, the kernel must be
// built for non-uniform grids, which only HIP has; std::invalid_argument is thrown otherwise.
template <class... Parameters>
void launch_global(void (*kernel)(Parameters...), const grid& at,
                   detail::as_target<Parameters>... arguments) {
  void* pointers[] = {&arguments..., nullptr};
  detail::launch_global(reinterpret_cast<const void*>(kernel), at, pointers);
}

}  // namespace TRIARCH_DETAIL_BACKEND
}  // namespace triarch
