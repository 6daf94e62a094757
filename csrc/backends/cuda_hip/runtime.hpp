// Error checks for the CUDA and HIP runtimes.
#pragma once

#include "backends/backend.hpp"

#include <triarch/detail/gpu_api.hpp>

namespace triarch::impl {

using Stream = TRIARCH_GPU(Stream_t);

inline void check(detail::gpu_status status) {
  if (status == TRIARCH_GPU(Success)) return;
  status = detail::root_cause(status);
  const std::string message = detail::explain(status);
  if (detail::means_no_device(status)) throw Failure(TRIARCH_ERROR_NO_DEVICE, message);
  if (detail::means_other_architecture(status)) {
    throw Failure(TRIARCH_ERROR_RUNTIME, "the " TRIARCH_GPU_BACKEND
                                         " module holds code for " TRIARCH_BUILT_FOR ": " +
                                             message);
  }
  throw Failure(TRIARCH_ERROR_RUNTIME, TRIARCH_GPU_BACKEND ": " + message);
}

inline int device_count() {
  int count = 0;
  check(TRIARCH_GPU(GetDeviceCount)(&count));
  if (!count) check(TRIARCH_GPU(ErrorNoDevice));
  return count;
}

inline void* allocate_on_device(std::size_t bytes) {
  void* memory = nullptr;
  const detail::gpu_status status = TRIARCH_GPU(Malloc)(&memory, bytes);
  if (status == TRIARCH_GPU(ErrorMemoryAllocation)) {
    std::size_t free = 0, total = 0;
    detail::forget_last_error();
    (void)TRIARCH_GPU(MemGetInfo)(&free, &total);
    throw Failure(TRIARCH_ERROR_OUT_OF_MEMORY,
                  "cannot allocate " + std::to_string(bytes) + " bytes on a device with " +
                      std::to_string(free) + " free. Free some memory, or pass less data.");
  }
  check(status);
  return memory;
}

// Launches a kernel and checks this launch's own status, as the runtime's "last error" may be an
// earlier one of the caller's.
template <class... Parameters>
struct Launch {
  void (*kernel)(Parameters...);
  dim3 grid, block;
  std::size_t shared_bytes;
  Stream stream;

  void operator()(Parameters... arguments) const {
    void* pointers[] = {&arguments...};
    check(TRIARCH_GPU(LaunchKernel)(reinterpret_cast<const void*>(kernel), grid, block, pointers,
                                    shared_bytes, stream));
  }
};

template <class... Parameters>
Launch<Parameters...> launch(void (*kernel)(Parameters...), dim3 blocks, dim3 block, Stream stream,
                             std::size_t shared_bytes = 0) {
  return {kernel, blocks, block, shared_bytes, stream};
}

// Where an address lives, as the vendor's driver sees it.
struct MemoryLocation {
  bool on_device = false;
  bool pinned = false;
  int device = -1;
  void* context = nullptr;
};

}  // namespace triarch::impl
