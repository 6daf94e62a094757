// The wave interface and scalar atomics of <triarch/wave.hpp> on HIP.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>

// __host__ __device__ functions are compiled for the host too, where a wave is one lane.
#if defined(__HIP_DEVICE_COMPILE__)

namespace triarch::detail {
inline namespace on_hip {

// A wave runs in lockstep, and the hardware masks out the lanes that have diverged. The functions
// are marked __host__ only because the device pass also parses their callers on the host.
class wave_lanes {
 public:
  using mask = std::uint64_t;
  static constexpr bool has_match = false;

#if __has_builtin(__builtin_amdgcn_wavefrontsize)
  __host__ __device__ static unsigned size() { return __builtin_amdgcn_wavefrontsize(); }
#else  // clang 18
  __host__ __device__ static unsigned size() { return __AMDGCN_WAVEFRONT_SIZE; }
#endif
  __host__ __device__ static unsigned lane() { return __lane_id(); }
  __host__ __device__ static unsigned lowest(mask lanes) { return __builtin_ctzll(lanes); }
  __host__ __device__ static unsigned count(mask lanes) { return __builtin_popcountll(lanes); }

  __host__ __device__ mask active() const { return ballot(true); }
  __host__ __device__ mask ballot(bool vote) const { return __ballot(vote); }
  __host__ __device__ std::uint32_t shuffle(std::uint32_t word, unsigned from) const {
    return __builtin_amdgcn_ds_bpermute(static_cast<int>(from * 4), static_cast<int>(word));
  }
  __host__ __device__ std::uint32_t broadcast(std::uint32_t word, unsigned from) const {
    return __builtin_amdgcn_readlane(static_cast<int>(word), static_cast<int>(from));
  }
};

// Adds atomically, and is correct in any kind of memory. The hardware float atomics of gfx90a and
// RDNA lose updates to fine-grained memory, such as pinned or managed memory. From clang 21 on, the
// attribute is needed to keep the compiler from using them.
template <class T>
__host__ __device__ T atomic_fetch_add(T* target, T value) {
#if __has_extension(clang_atomic_attributes) && !defined(__AMDGCN_UNSAFE_FP_ATOMICS__)
  [[clang::atomic(fine_grained_memory, remote_memory)]]
#endif
  {
    return __hip_atomic_fetch_add(target, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  }
}

// Adds atomically to a float or a double in coarse-grained memory of this device, such as
// hipMalloc's.
template <class T>
__device__ void atomic_add_coarse_grained(T* target, T value) {
#if defined(__gfx90a__)
  // gfx90a's float atomic flushes denormals, so tiny values take the safe path. Beside a larger
  // value, a denormal does not change the sum.
  if (sizeof(T) == 4 && !(__builtin_fabsf(value) >= 0x1p-100f)) {
    atomic_fetch_add(target, value);
    return;
  }
#endif
  // The two empty statements keep LLVM from merging this atomic with a slower one in another
  // branch.
  asm volatile("");
#if defined(__gfx90a__)
  const auto global = (T __attribute__((address_space(1)))*)target;
  if constexpr (sizeof(T) == 8) {
    __builtin_amdgcn_global_atomic_fadd_f64(global, value);
  } else {
    __builtin_amdgcn_global_atomic_fadd_f32(global, value);
  }
#else
  __hip_atomic_fetch_add(target, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
#endif
  asm volatile("");
}

template <class T>
__host__ __device__ T atomic_swap(T* target, T value) {
  return __hip_atomic_exchange(target, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

// Returns the value that the target held before the call.
__host__ __device__ inline std::uint32_t atomic_compare_swap(std::uint32_t* target,
                                                             std::uint32_t expected,
                                                             std::uint32_t value) {
  __hip_atomic_compare_exchange_strong(target, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                       __HIP_MEMORY_SCOPE_AGENT);
  return expected;
}

__host__ __device__ inline std::uint32_t atomic_read(std::uint32_t* source) {
  return __hip_atomic_load(source, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

}  // namespace on_hip
}  // namespace triarch::detail

#else
#include <triarch/detail/wave_host.hpp>
#endif
