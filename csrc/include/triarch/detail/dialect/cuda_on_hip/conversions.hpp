// Conversions to integers, such as __float2int_rn. HIP's versions are undefined where the result is
// out of range. HIP's conversions to floats and doubles already match CUDA's.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/rounding.hpp>

#define TRIARCH_DETAIL_TO_INTEGER(suffix, rounding, Integer, name)      \
  TRIARCH_DETAIL_DEVICE Integer __float2##name##suffix(float value) {   \
    return triarch_cuda::to_integer<Integer>(rounding, value);          \
  }                                                                     \
  TRIARCH_DETAIL_DEVICE Integer __double2##name##suffix(double value) { \
    return triarch_cuda::to_integer<Integer>(rounding, value);          \
  }
TRIARCH_DETAIL_EACH_ROUNDING(TRIARCH_DETAIL_TO_INTEGER, int, int)
TRIARCH_DETAIL_EACH_ROUNDING(TRIARCH_DETAIL_TO_INTEGER, unsigned, uint)
TRIARCH_DETAIL_EACH_ROUNDING(TRIARCH_DETAIL_TO_INTEGER, long long, ll)
TRIARCH_DETAIL_EACH_ROUNDING(TRIARCH_DETAIL_TO_INTEGER, unsigned long long, ull)
#undef TRIARCH_DETAIL_TO_INTEGER

#define TRIARCH_DETAIL_ROUND(Integer, name, result)    \
  TRIARCH_DETAIL_DEVICE Integer name(double value) {   \
    return result;                                     \
  }                                                    \
  TRIARCH_DETAIL_DEVICE Integer name(float value) {    \
    return result;                                     \
  }                                                    \
  TRIARCH_DETAIL_DEVICE Integer name##f(float value) { \
    return name(value);                                \
  }                                                    \
  namespace std {                                      \
  using ::name, ::name##f;                             \
  }
TRIARCH_DETAIL_ROUND(long, lrint, __double2ll_rn(value))
TRIARCH_DETAIL_ROUND(long long, llrint, __double2ll_rn(value))
TRIARCH_DETAIL_ROUND(long, lround, __double2ll_rz(round(value)))
TRIARCH_DETAIL_ROUND(long long, llround, __double2ll_rz(round(value)))
#undef TRIARCH_DETAIL_ROUND
