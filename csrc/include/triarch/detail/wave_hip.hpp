// The wave interface and scalar atomics of <triarch/wave.hpp> on HIP.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>

// Functions marked for both sides are compiled for the host too, where a wave is one lane.
#if defined(__HIP_DEVICE_COMPILE__)

namespace triarch::detail {
inline namespace on_hip {

// A wave runs in lockstep, and the hardware leaves out the lanes that are elsewhere. The functions
// are marked for the host only because this pass also reads the host's callers.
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

// Right in any memory. gfx90a's and RDNA's own float atomics lose updates to fine-grained memory,
// such as pinned or managed, and from clang 21 it takes the attribute to keep them out.
template <class T>
__host__ __device__ T atomic_fetch_add(T* target, T value) {
#if __has_extension(clang_atomic_attributes) && !defined(__AMDGCN_UNSAFE_FP_ATOMICS__)
  [[clang::atomic(fine_grained_memory, remote_memory)]]
#endif
  {
    return __hip_atomic_fetch_add(target, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  }
}

// For a float or a double in coarse-grained memory of this device, such as hipMalloc's.
template <class T>
__device__ void atomic_add_coarse_grained(T* target, T value) {
#if defined(__gfx90a__)
  // Its atomic for floats flushes denormals, which beside a larger value changes no sum.
  if (sizeof(T) == 4 && !(__builtin_fabsf(value) >= 0x1p-100f)) {
    atomic_fetch_add(target, value);
    return;
  }
#endif
  // The two empty statements keep LLVM from merging this with a slower atomic in another branch.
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

// Returns what it found.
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
