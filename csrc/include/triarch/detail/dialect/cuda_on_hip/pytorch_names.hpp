// c10's names for CUDA, on a ROCm PyTorch where hipify has renamed them, as it does before hipify
// version 2. There a tensor's device is still called CUDA, which only the "masquerading" classes
// accept.
#pragma once
#pragma GCC system_header

#include <ATen/hip/impl/HIPGuardImplMasqueradingAsCUDA.h>

namespace c10::cuda {
using namespace c10::hip;

using CUDAStream = hip::HIPStreamMasqueradingAsCUDA;
using CUDAGuard = hip::HIPGuardMasqueradingAsCUDA;
using OptionalCUDAGuard = hip::OptionalHIPGuardMasqueradingAsCUDA;
using CUDAStreamGuard = hip::HIPStreamGuardMasqueradingAsCUDA;
using OptionalCUDAStreamGuard = hip::OptionalHIPStreamGuardMasqueradingAsCUDA;
using CUDAMultiStreamGuard = hip::HIPMultiStreamGuardMasqueradingAsCUDA;

namespace CUDACachingAllocator {
using namespace hip::HIPCachingAllocator;
using hip::HIPCachingAllocatorMasqueradingAsCUDA::get;

inline void recordStream(const DataPtr& memory, CUDAStream stream) {
  hip::HIPCachingAllocatorMasqueradingAsCUDA::recordStreamMasqueradingAsCUDA(memory, stream);
}
}  // namespace CUDACachingAllocator
}  // namespace c10::cuda

// These are macros, as c10::hip has functions of the first two names that return its own streams.
#define getStreamFromPool getStreamFromPoolMasqueradingAsCUDA
#define getStreamFromExternal getStreamFromExternalMasqueradingAsCUDA
#define getDefaultCUDAStream getDefaultHIPStreamMasqueradingAsCUDA
#define getCurrentCUDAStream getCurrentHIPStreamMasqueradingAsCUDA
#define setCurrentCUDAStream setCurrentHIPStreamMasqueradingAsCUDA

#define C10_CUDA_CHECK C10_HIP_CHECK
#define C10_CUDA_CHECK_WARN C10_HIP_CHECK_WARN
#define C10_CUDA_ERROR_HANDLED C10_HIP_ERROR_HANDLED
#define C10_CUDA_IGNORE_ERROR C10_HIP_IGNORE_ERROR
#define C10_CUDA_CLEAR_ERROR C10_HIP_CLEAR_ERROR
#define C10_CUDA_KERNEL_LAUNCH_CHECK C10_HIP_KERNEL_LAUNCH_CHECK
