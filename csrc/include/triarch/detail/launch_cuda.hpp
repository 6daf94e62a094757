// <triarch/launch.hpp> on CUDA.
#pragma once

#include <triarch/detail/device_gpu.hpp>

namespace triarch::detail {
inline namespace on_cuda {

// Null if the runtime does not tell.
inline const char* symbol_of([[maybe_unused]] const void* kernel) {
  const char* symbol = nullptr;
#if CUDART_VERSION >= 12030
  if (cudaFuncGetName(&symbol, kernel) != cudaSuccess) forget_last_error();
#endif
  return symbol;
}

// Null if it was launched, and else the reason.
inline const char* launch_partial(const void*, dim3, dim3, void**, std::size_t, cudaStream_t) {
  return "CUDA has only uniform grids. Round the size up, and test the index in the kernel.";
}

}  // namespace on_cuda
}  // namespace triarch::detail
