// CUDA's warp functions. A warp has 32 lanes on every card.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/lanes.hpp>
#include <triarch/detail/dialect/cuda_on_hip/min_max.hpp>
#include <triarch/detail/dialect/cuda_on_hip/rendezvous.hpp>

constexpr int warpSize = TRIARCH_DETAIL_WARP_SIZE;

// A mask has CUDA's type, as a program's own overloads would be ambiguous beside a wider one.
__device__ inline unsigned __activemask() {
  return triarch_cuda::ballot(true);
}

__device__ inline void __syncwarp(unsigned mask = ~0u) {
  triarch_cuda::meet(mask);
  triarch_cuda::warp_barrier();
}

__device__ inline unsigned __ballot_sync(unsigned mask, int predicate) {
  triarch_cuda::meet(mask);
  return triarch_cuda::ballot(predicate) & mask;
}
__device__ inline int __any_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0;
}
__device__ inline int __all_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, !predicate) == 0;
}
__device__ inline int __uni_sync(unsigned mask, int predicate) {
  const unsigned votes = __ballot_sync(mask, predicate), voters = __activemask() & mask;
  return votes == 0 || votes == voters;
}

// `value` is marked maybe_undef because a lane that only receives from a shuffle often passes an
// uninitialised variable.
#define TRIARCH_DETAIL_SHUFFLE(T, name, Distance, shuffle)                                      \
  __device__ __attribute__((always_inline)) inline T name##_sync(                               \
      unsigned mask, __attribute__((maybe_undef)) T value, Distance distance, int width = 32) { \
    const T result = triarch_cuda::shuffle(value, distance, width);                             \
    triarch_cuda::meet(mask);                                                                   \
    return result;                                                                              \
  }                                                                                             \
  __device__ inline T name(__attribute__((maybe_undef)) T value, Distance distance,             \
                           int width = 32) {                                                    \
    return triarch_cuda::shuffle(value, distance, width);                                       \
  }
#define TRIARCH_DETAIL_SHUFFLES(T)                               \
  TRIARCH_DETAIL_SHUFFLE(T, __shfl, int, shuffle)                \
  TRIARCH_DETAIL_SHUFFLE(T, __shfl_up, unsigned, shuffle_up)     \
  TRIARCH_DETAIL_SHUFFLE(T, __shfl_down, unsigned, shuffle_down) \
  TRIARCH_DETAIL_SHUFFLE(T, __shfl_xor, int, shuffle_xor)

#define TRIARCH_DETAIL_SHUFFLES_AND_MATCHES(T)                                     \
  TRIARCH_DETAIL_SHUFFLES(T)                                                       \
  __device__ inline unsigned __match_any_sync(unsigned mask, T value) {            \
    triarch_cuda::meet(mask);                                                      \
    return triarch_cuda::same_as(value) & mask;                                    \
  }                                                                                \
  __device__ inline unsigned __match_all_sync(unsigned mask, T value, int* same) { \
    const unsigned members = __activemask() & mask;                                \
    *same = __match_any_sync(mask, value) == members;                              \
    return *same ? members : 0;                                                    \
  }
TRIARCH_DETAIL_SHUFFLES_AND_MATCHES(int)
TRIARCH_DETAIL_SHUFFLES_AND_MATCHES(unsigned)
TRIARCH_DETAIL_SHUFFLES_AND_MATCHES(long)
TRIARCH_DETAIL_SHUFFLES_AND_MATCHES(unsigned long)
TRIARCH_DETAIL_SHUFFLES_AND_MATCHES(long long)
TRIARCH_DETAIL_SHUFFLES_AND_MATCHES(unsigned long long)
TRIARCH_DETAIL_SHUFFLES_AND_MATCHES(float)
TRIARCH_DETAIL_SHUFFLES_AND_MATCHES(double)
#undef TRIARCH_DETAIL_SHUFFLES_AND_MATCHES

#define TRIARCH_DETAIL_REDUCTION(T, name, combination)                            \
  TRIARCH_DETAIL_DEVICE T __reduce_##name##_sync(unsigned mask, T value) {        \
    return triarch_cuda::reduce_among(__ballot_sync(mask, true), value,           \
                                      [](T a, T b) -> T { return combination; }); \
  }
TRIARCH_DETAIL_REDUCTION(int, add, unsigned(a) + b)
TRIARCH_DETAIL_REDUCTION(int, min, ::min(a, b))
TRIARCH_DETAIL_REDUCTION(int, max, ::max(a, b))
TRIARCH_DETAIL_REDUCTION(unsigned, add, a + b)
TRIARCH_DETAIL_REDUCTION(unsigned, min, ::min(a, b))
TRIARCH_DETAIL_REDUCTION(unsigned, max, ::max(a, b))
TRIARCH_DETAIL_REDUCTION(unsigned, and, a& b)
TRIARCH_DETAIL_REDUCTION(unsigned, or, a | b)
TRIARCH_DETAIL_REDUCTION(unsigned, xor, a ^ b)
#undef TRIARCH_DETAIL_REDUCTION

#include <triarch/detail/dialect/cuda_on_hip/whole_wave.hpp>
