// HIP's wave functions, on an NVIDIA warp. A warp is a wave of 32 lanes, as a Radeon card has. A
// call that only makes sense with 64 lanes stops the kernel, as a failed assert does.
#pragma once
#pragma GCC system_header

#include <type_traits>

// <assert.h> declares __assert_fail only without NDEBUG.
extern "C" __host__ __device__ void __assert_fail(const char*, const char*, unsigned,
                                                  const char*) noexcept;

__device__ inline unsigned __lane_id() {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

namespace triarch::detail::dialect {

constexpr unsigned whole_warp = 0xffffffff;

__device__ inline void require(bool holds, const char* otherwise) {
  if (!holds) __assert_fail(otherwise, "Triarch", 0, "DIALECT HIP");
}

// Returns the lanes that take part in a call with no mask. AMD's lanes reconverge after a branch,
// but NVIDIA's need not, so this waits for every lane that has not returned.
__device__ inline unsigned lanes_in_this_call() {
  if (__activemask() == whole_warp) return whole_warp;
  const unsigned running = __ballot_sync(whole_warp, 1);
  require(__activemask() == running,
          "all lanes of a warp reach the same call. In a branch, use the _sync form with a mask");
  return running;
}

// HIP's masks have 64 bits, of which the upper 32 are for lanes that a warp does not have.
template <class Mask>
using if_wide = std::enable_if_t<std::is_integral_v<Mask> && sizeof(Mask) == 8, int>;
__device__ inline unsigned narrowed(unsigned long long mask) {
  require(mask >> __lane_id() & 1, "a mask names the calling lane, and a warp has 32 lanes");
  return mask;
}

__device__ inline void require_within_warp(bool holds) {
  require(holds, "a shuffle stays within the 32 lanes of a warp. Use warpSize in place of 64");
}

template <class T>
__device__ auto shuffle(unsigned mask, T value, int from, int width = 32) {
  // A source lane's number wraps round, and programs rely on that. But if this warp would be the
  // lower half of a wave of 64, and all its lanes ask for the upper half, the program needs 64
  // lanes and is stopped.
  const unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const bool upper_half = width == 32 && from > 0 && (from & ~rank & 32);
  require_within_warp(width <= 32 && !__all_sync(mask, upper_half));
  return __shfl_sync(mask, value, from, width);
}

// Returns the distance to give to CUDA, which takes it modulo 32. In HIP, a distance beyond the
// width leaves each lane its own value.
__device__ inline unsigned checked_distance(unsigned distance, int width) {
  require_within_warp(width < 32 || (width == 32 && distance < 32));
  return distance < 32 ? distance : 31;
}

template <class T>
__device__ auto shuffle_up(unsigned mask, T value, unsigned distance, int width = 32) {
  return __shfl_up_sync(mask, value, checked_distance(distance, width), width);
}

template <class T>
__device__ auto shuffle_down(unsigned mask, T value, unsigned distance, int width = 32) {
  return __shfl_down_sync(mask, value, checked_distance(distance, width), width);
}

template <class T>
__device__ auto shuffle_xor(unsigned mask, T value, int bits, int width = 32) {
  require_within_warp(width <= 32 && unsigned(bits) < 32);
  return __shfl_xor_sync(mask, value, bits, width);
}

}  // namespace triarch::detail::dialect

// Defines a function's form with no mask, and its form with HIP's mask of 64 bits. Both forms pass
// a 32-bit mask and their other arguments to `call`.
#define TRIARCH_DETAIL_BOTH_FORMS(Result, name, call)                                    \
  template <class... Arguments>                                                          \
  __device__ Result triarch_detail##name(Arguments... arguments) {                       \
    const unsigned lanes = triarch::detail::dialect::lanes_in_this_call();               \
    return call(lanes, arguments...);                                                    \
  }                                                                                      \
  template <class Mask, class... Arguments, triarch::detail::dialect::if_wide<Mask> = 0> \
  __device__ Result name##_sync(Mask mask, Arguments... arguments) {                     \
    return call(triarch::detail::dialect::narrowed(mask), arguments...);                 \
  }
TRIARCH_DETAIL_BOTH_FORMS(auto, __shfl, triarch::detail::dialect::shuffle)
TRIARCH_DETAIL_BOTH_FORMS(auto, __shfl_up, triarch::detail::dialect::shuffle_up)
TRIARCH_DETAIL_BOTH_FORMS(auto, __shfl_down, triarch::detail::dialect::shuffle_down)
TRIARCH_DETAIL_BOTH_FORMS(auto, __shfl_xor, triarch::detail::dialect::shuffle_xor)
TRIARCH_DETAIL_BOTH_FORMS(int, __any, __any_sync)
TRIARCH_DETAIL_BOTH_FORMS(int, __all, __all_sync)
TRIARCH_DETAIL_BOTH_FORMS(unsigned long long, __ballot, __ballot_sync)
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
TRIARCH_DETAIL_BOTH_FORMS(unsigned long long, __match_any, __match_any_sync)
TRIARCH_DETAIL_BOTH_FORMS(unsigned long long, __match_all, __match_all_sync)
#endif
#undef TRIARCH_DETAIL_BOTH_FORMS

__device__ inline unsigned long long triarch_detail__activemask() {
  return __activemask();
}

// As in HIP, __lanemask_lt and __lanemask_gt hold only lanes that are active.
__device__ inline unsigned long long __lanemask_lt() {
  return triarch::detail::dialect::lanes_in_this_call() & ((1u << __lane_id()) - 1);
}
__device__ inline unsigned long long __lanemask_gt() {
  return triarch::detail::dialect::lanes_in_this_call() & ~1u << __lane_id();
}
__device__ inline unsigned long long __lanemask_eq() {
  return 1u << __lane_id();
}

#define __shfl triarch_detail__shfl
#define __shfl_up triarch_detail__shfl_up
#define __shfl_down triarch_detail__shfl_down
#define __shfl_xor triarch_detail__shfl_xor
#define __any triarch_detail__any
#define __all triarch_detail__all
#define __ballot triarch_detail__ballot
#define __ballot64 triarch_detail__ballot
#define __match_any triarch_detail__match_any
#define __match_all triarch_detail__match_all
#define __activemask triarch_detail__activemask
