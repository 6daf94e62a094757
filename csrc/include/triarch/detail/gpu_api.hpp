// Gives the CUDA and HIP runtimes one spelling. HIP's own headers for NVIDIA cannot serve, because
// they do not compile with nvcc 13.
#pragma once

#include <triarch/detail/backend.hpp>

#if defined(TRIARCH_DEVICE_HIP)
#define TRIARCH_GPU(name) hip##name
#define TRIARCH_GPU_BACKEND "hip"
#define TRIARCH_GPU_NO_DEVICE_HELP                                                          \
  "no AMD GPU can be used. Run on a node that has one, with access to /dev/kfd, and check " \
  "ROCR_VISIBLE_DEVICES and HIP_VISIBLE_DEVICES; or build with TRIARCH_BACKEND=cpu"
#else
#include <cuda_runtime.h>
#define TRIARCH_GPU(name) cuda##name
#define TRIARCH_GPU_BACKEND "cuda"
#define TRIARCH_GPU_NO_DEVICE_HELP                                                               \
  "no NVIDIA GPU can be used. Run on a node that has one, with a driver as new as the toolkit, " \
  "and check CUDA_VISIBLE_DEVICES; or build with TRIARCH_BACKEND=cpu"
#endif

#include <string>

namespace triarch::detail {
inline namespace TRIARCH_DETAIL_BACKEND {

using gpu_status = TRIARCH_GPU(Error_t);

// Clears the last error, which CUDA, and HIP from version 7, keep until it is read. The vendors'
// sort libraries read it after each launch, and would report an earlier error as their own.
inline void forget_last_error() {
  (void)TRIARCH_GPU(GetLastError)();
}

inline bool means_no_device(gpu_status status) {
  return status == TRIARCH_GPU(ErrorNoDevice) || status == TRIARCH_GPU(ErrorInsufficientDriver);
}

inline bool means_other_architecture(gpu_status status) {
#if defined(TRIARCH_DEVICE_HIP)
  if (status == hipErrorNoBinaryForGpu) return true;
#else
  if (status == cudaErrorNoKernelImageForDevice) return true;
#endif
  return status == TRIARCH_GPU(ErrorInvalidDeviceFunction);
}

// Returns a message that says what went wrong and, where the status tells, how to fix it.
inline std::string explain(gpu_status status) {
  const std::string name = std::string(" (") + TRIARCH_GPU(GetErrorName)(status) + ")";
  if (means_no_device(status)) return TRIARCH_GPU_NO_DEVICE_HELP + name;
  if (means_other_architecture(status)) {
    return "the code was not built for this GPU. Build it with TRIARCH_ARCH set to what "
           "`triarch detect` shows here" +
           name;
  }
  return TRIARCH_GPU(GetErrorString)(status) + name;
}

// Returns the "no device" or "insufficient driver" error if either applies, and `status` otherwise.
// With no device, HIP answers most calls with "invalid device", which hides the real cause.
inline gpu_status root_cause(gpu_status status) {
  int count = 0;
  const gpu_status counted = TRIARCH_GPU(GetDeviceCount)(&count);
  forget_last_error();
  return means_no_device(counted) ? counted : status;
}

}  // namespace TRIARCH_DETAIL_BACKEND
}  // namespace triarch::detail
