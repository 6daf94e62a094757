// ATen's device queries, for CUDA sources on a ROCm PyTorch. PyTorch's own functions report AMD's
// wave of 64 lanes, and a launch that is sized by that would be wrong for a warp of 32.
#pragma once
#pragma GCC system_header

#include <cuda_runtime.h>

#include <vector>

// Where hipify has renamed c10::cuda, at::cuda finds its functions in c10::hip.
namespace at::cuda {
// This namespace keeps these functions' symbols apart from those of PyTorch's library.
inline namespace triarch_dialect {

inline cudaDeviceProp* getDeviceProperties(c10::DeviceIndex device) {
  static std::vector<cudaDeviceProp> all = [] {
    std::vector<cudaDeviceProp> found(at::cuda::device_count());
    for (size_t i = 0; i < found.size(); ++i) {
      const cudaError_t status = cudaGetDeviceProperties(&found[i], static_cast<int>(i));
      TORCH_CHECK(status == cudaSuccess, cudaGetErrorString(status));
    }
    return found;
  }();
  return &all.at(device == -1 ? at::cuda::current_device() : device);
}

inline cudaDeviceProp* getCurrentDeviceProperties() {
  return getDeviceProperties(-1);
}

inline int warp_size() {
  return getCurrentDeviceProperties()->warpSize;
}

}  // namespace triarch_dialect
}  // namespace at::cuda
