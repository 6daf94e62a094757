// CUDA's functions of a warp, on AMD. Where a wave has 64 lanes, a mask of 32 bits would drop half
// of them, so it does not compile there, neither as an argument nor as a result.
#pragma once
#pragma GCC system_header

// HIP's own return plain integers, and not every ROCm has them.
#undef HIP_ENABLE_WARP_SYNC_BUILTINS
#define HIP_DISABLE_WARP_SYNC_BUILTINS
#define __ballot triarch_detail_ballot
#include <hip/hip_runtime.h>
#undef __ballot

#include <type_traits>

#define TRIARCH_DETAIL_NARROW_MASK                                                          \
  "Triarch: this lane mask has 32 bits, and a wave of this GPU has 64 lanes. Make masks "   \
  "unsigned long long, with ~0ull for all lanes, count with __popcll and __ffsll, and use " \
  "warpSize in place of 32."

// The host's pass must take what either kind of device does.
#if defined(__HIP_DEVICE_COMPILE__) && (defined(__GFX8__) || defined(__GFX9__) || \
                                        __AMDGCN_WAVEFRONT_SIZE__ == 64 || defined(__SPIRV__))
#define TRIARCH_DETAIL_WIDE_WAVE 1
#else
#define TRIARCH_DETAIL_WIDE_WAVE 0
#endif

namespace triarch::detail::dialect {

#if TRIARCH_DETAIL_WIDE_WAVE
class lane_mask {
 public:
  template <class T, std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>, int> = 0>
  __host__ __device__ constexpr lane_mask(T bits)
      __attribute__((diagnose_if(bits == 0xffffffff, TRIARCH_DETAIL_NARROW_MASK, "error")))
      : bits_(bits) {
    static_assert(sizeof(T) == 8, TRIARCH_DETAIL_NARROW_MASK);
  }

  __host__ __device__ constexpr operator unsigned long long() const { return bits_; }
  __host__ __device__ constexpr explicit operator bool() const { return bits_; }
  template <class T, std::enable_if_t<std::is_integral_v<T> && sizeof(T) < 8, int> = 0>
  __host__ __device__ constexpr operator T() const {
    static_assert(std::is_same_v<T, bool>, TRIARCH_DETAIL_NARROW_MASK);
    return bits_;
  }

  __host__ __device__ constexpr lane_mask operator~() const { return ~bits_; }

#define TRIARCH_DETAIL_OPERATOR(op)                                                     \
  template <class T>                                                                    \
  __host__ __device__ constexpr lane_mask operator op(T other) const {                  \
    return bits_ op lane_mask(other).bits_;                                             \
  }                                                                                     \
  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>                  \
  __host__ __device__ friend constexpr lane_mask operator op(T other, lane_mask mask) { \
    return mask op other;                                                               \
  }                                                                                     \
  template <class T>                                                                    \
  __host__ __device__ constexpr lane_mask& operator op## = (T other) {                  \
    return *this = *this op other;                                                      \
  }
  TRIARCH_DETAIL_OPERATOR(&)
  TRIARCH_DETAIL_OPERATOR(|)
  TRIARCH_DETAIL_OPERATOR(^)
#undef TRIARCH_DETAIL_OPERATOR

#define TRIARCH_DETAIL_OPERATOR(op)                                                              \
  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>                           \
  __host__ __device__ constexpr bool operator op(T other) const                                  \
      __attribute__((diagnose_if(other == 0xffffffffll, TRIARCH_DETAIL_NARROW_MASK, "error"))) { \
    return bits_ op static_cast<unsigned long long>(other);                                      \
  }
  TRIARCH_DETAIL_OPERATOR(==)
  TRIARCH_DETAIL_OPERATOR(!=)
#undef TRIARCH_DETAIL_OPERATOR

  template <class T>
  __host__ __device__ constexpr lane_mask operator<<(T lanes) const {
    return bits_ << lanes;
  }
  // One lane's bit, or a group's, is taken this way, and may then be narrowed.
  template <class T>
  __host__ __device__ constexpr unsigned long long operator>>(T lanes) const {
    return bits_ >> lanes;
  }

 private:
  unsigned long long bits_;
};
#elif defined(__HIP_DEVICE_COMPILE__)
using lane_mask = unsigned;
#else
using lane_mask = unsigned long long;
#endif

}  // namespace triarch::detail::dialect

// A wave runs in lockstep, so the lanes that a mask names are already together.
#define TRIARCH_DETAIL_MASK triarch::detail::dialect::lane_mask

__device__ inline TRIARCH_DETAIL_MASK __ballot(int predicate) {
#if defined(__HIP_DEVICE_COMPILE__) && !TRIARCH_DETAIL_WIDE_WAVE
  // This does not compile under -mwavefrontsize64, of which a newer clang has no macro.
  return __builtin_amdgcn_ballot_w32(predicate);
#else
  return triarch_detail_ballot(predicate);
#endif
}
__device__ inline TRIARCH_DETAIL_MASK __activemask() {
  return __ballot(1);
}
__device__ inline TRIARCH_DETAIL_MASK __ballot_sync(TRIARCH_DETAIL_MASK mask, int predicate) {
  return __ballot(predicate) & mask;
}
__device__ inline int __any_sync(TRIARCH_DETAIL_MASK mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0;
}
__device__ inline int __all_sync(TRIARCH_DETAIL_MASK mask, int predicate) {
  return __ballot_sync(mask, !predicate) == 0;
}

__device__ inline void __syncwarp(TRIARCH_DETAIL_MASK = __activemask()) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

#define TRIARCH_DETAIL_SHUFFLE(name, Lane)                                                     \
  template <class T>                                                                           \
  __device__ auto name##_sync(TRIARCH_DETAIL_MASK, T value, Lane lane, int width = warpSize) { \
    (void)__activemask(); /* for its check of the wave's size */                               \
    return name(value, lane, width);                                                           \
  }
TRIARCH_DETAIL_SHUFFLE(__shfl, int)
TRIARCH_DETAIL_SHUFFLE(__shfl_up, unsigned)
TRIARCH_DETAIL_SHUFFLE(__shfl_down, unsigned)
TRIARCH_DETAIL_SHUFFLE(__shfl_xor, int)
#undef TRIARCH_DETAIL_SHUFFLE
#undef TRIARCH_DETAIL_MASK
