// <triarch/launch.hpp> on HIP.
#pragma once

#include <hip/hip_ext.h>
#include <triarch/detail/device_gpu.hpp>

namespace triarch::detail {
inline namespace on_hip {

// Returns the kernel's symbol name, or null if the runtime does not report it.
inline const char* symbol_of(const void* kernel) {
  return hipKernelNameRefByPtr(kernel, nullptr);
}

// Returns whether a stream capture could drop a partial block. Up to HIP 7.0.1 a graph's node holds
// only whole blocks, and the version number does not distinguish the 7.0 releases.
inline bool would_lose_partial_block(hipStream_t stream) {
  int version = 0;
  require(hipRuntimeGetVersion(&version), "launch a kernel");
  if (version >= 70100000) return false;
  hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
  require(hipStreamIsCapturing(stream, &status), "launch a kernel");
  return status != hipStreamCaptureStatusNone;
}

// Launches a grid with a partial block. Returns null on success, or else the reason for the
// refusal. The runtime reads the kernel's metadata, and returns hipErrorInvalidValue if the kernel
// was built for uniform grids.
inline const char* launch_partial([[maybe_unused]] const void* kernel, [[maybe_unused]] dim3 global,
                                  [[maybe_unused]] dim3 block, [[maybe_unused]] void** arguments,
                                  [[maybe_unused]] std::size_t shared_bytes,
                                  [[maybe_unused]] hipStream_t stream) {
#if HIP_VERSION >= 60200000
  if (would_lose_partial_block(stream)) {
    return "The stream is being captured, and before HIP 7.1 a graph may drop the partial block. "
           "Round the size up and test the index in the kernel, or launch it outside the capture.";
  }
  hipFunction_t function = nullptr;
  require(hipGetFuncBySymbol(&function, kernel), "launch a kernel");
  const hipError_t status =
      hipExtModuleLaunchKernel(function, global.x, global.y, global.z, block.x, block.y, block.z,
                               shared_bytes, stream, arguments, nullptr);
  if (status != hipErrorInvalidValue) {
    require(status, "launch a kernel");
    return nullptr;
  }
  forget_last_error();
  return "The runtime refused that, as it does for a kernel that is built for uniform grids. Name "
         "it in NONUNIFORM_KERNELS, or round the size up.";
#else
  return "That needs HIP 6.2 or newer. Round the size up, and test the index in the kernel.";
#endif
}

}  // namespace on_hip
}  // namespace triarch::detail
