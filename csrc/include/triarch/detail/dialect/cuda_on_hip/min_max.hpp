// min and max, for the host too. On the host HIP has them only for int, and truncates any other
// type to int.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/basics.hpp>

#define TRIARCH_DETAIL_INTEGERS(prefix, Result, A, B)     \
  TRIARCH_DETAIL_BOTH Result prefix##min(A a, B b) {      \
    return (Result)a < (Result)b ? (Result)a : (Result)b; \
  }                                                       \
  TRIARCH_DETAIL_BOTH Result prefix##max(A a, B b) {      \
    return (Result)a > (Result)b ? (Result)a : (Result)b; \
  }
// A signed and an unsigned operand compare as unsigned.
#define TRIARCH_DETAIL_WIDTH(T)                                 \
  TRIARCH_DETAIL_INTEGERS(, T, T, T)                            \
  TRIARCH_DETAIL_INTEGERS(, unsigned T, unsigned T, unsigned T) \
  TRIARCH_DETAIL_INTEGERS(, unsigned T, unsigned T, T)          \
  TRIARCH_DETAIL_INTEGERS(, unsigned T, T, unsigned T)
TRIARCH_DETAIL_WIDTH(int)
TRIARCH_DETAIL_WIDTH(long)
TRIARCH_DETAIL_WIDTH(long long)
TRIARCH_DETAIL_INTEGERS(u, unsigned, unsigned, unsigned)
TRIARCH_DETAIL_INTEGERS(ll, long long, long long, long long)
TRIARCH_DETAIL_INTEGERS(ull, unsigned long long, unsigned long long, unsigned long long)
#undef TRIARCH_DETAIL_WIDTH
#undef TRIARCH_DETAIL_INTEGERS

#define TRIARCH_DETAIL_REALS(Result, suffix, A, B) \
  TRIARCH_DETAIL_BOTH Result min(A a, B b) {       \
    return __builtin_fmin##suffix(a, b);           \
  }                                                \
  TRIARCH_DETAIL_BOTH Result max(A a, B b) {       \
    return __builtin_fmax##suffix(a, b);           \
  }
TRIARCH_DETAIL_REALS(float, f, float, float)
TRIARCH_DETAIL_REALS(double, , double, double)
TRIARCH_DETAIL_REALS(double, , float, double)
TRIARCH_DETAIL_REALS(double, , double, float)
#undef TRIARCH_DETAIL_REALS
