// What the parts of the stand-in for ROCm's runtime share. It follows the source of clr and ROCR.
#pragma once

#include "allocations.hpp"

#include <hip/hip_runtime_api.h>

#include <functional>
#include <mutex>

namespace emulator {

constexpr int device_count = 2;
constexpr U32 lds_size = 64 << 10;

// As HIP_VERSION spells it. Where versions differ, this decides.
extern const int hip_version;

extern std::recursive_mutex mutex;
extern thread_local int current_device;

constexpr U32 pci_bus(int device) {
  return 0x11 + 0x20 * device;
}

hipError_t remember(hipError_t status);

// Runs the body of one of HIP's functions, which throws its errors.
template <class F>
hipError_t api(const F& body) {
  const std::lock_guard lock(mutex);
  try {
    body();
  } catch (const hipError_t error) {
    return remember(error);
  }
  return remember(hipSuccess);
}

inline void require(bool holds, hipError_t otherwise = hipErrorInvalidValue) {
  if (!holds) throw otherwise;
}

// All streams share one queue. Nothing in it runs until the host waits, so that a missing wait
// shows.
using Work = std::function<void()>;
void enqueue(hipStream_t stream, Work work);
void drain();

int device_of(hipStream_t stream);
bool is_capturing(hipStream_t stream);

}  // namespace emulator
