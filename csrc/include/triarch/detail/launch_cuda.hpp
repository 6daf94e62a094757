// <triarch/launch.hpp> on CUDA.
#pragma once

#include <triarch/detail/device_gpu.hpp>

namespace triarch::detail {
inline namespace on_cuda {

// Returns the kernel's symbol name, or null if the runtime does not report it.
inline const char* symbol_of([[maybe_unused]] const void* kernel) {
  const char* symbol = nullptr;
#if CUDART_VERSION >= 12030
  if (cudaFuncGetName(&symbol, kernel) != cudaSuccess) forget_last_error();
#endif
  return symbol;
}

// Returns the reason why a grid with a partial block cannot be launched, which on CUDA it never
// can.
inline const char* launch_partial(const void*, dim3, dim3, void**, std::size_t, cudaStream_t) {
  return "CUDA has only uniform grids. Round the size up, and test the index in the kernel.";
}

}  // namespace on_cuda
}  // namespace triarch::detail
