// Arithmetic with a stated rounding, such as __fadd_rz. None of it is ever fused.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/rounding.hpp>

namespace triarch::detail::dialect {

// Returns the exact sign of a * b + c - rounded. All arguments are finite, and `rounded` is 0 or
// the nearest double to a * b + c. This is the error of a fused multiply-add as Boldo and Muller
// give it ("Exact and Approximated Error of the FMA", 2011), scaled so that nothing underflows.
__device__ inline int side_of(double a, double b, double c, double rounded) {
  if (a == 0 || b == 0) return compare(c, rounded);
  int exponent_a, exponent_b;
  a = __builtin_frexp(a, &exponent_a), b = __builtin_frexp(b, &exponent_b);
  const double high = opaque(a * b), low = __builtin_fma(a, b, -high);
  double addend = __builtin_ldexp(c, -exponent_a - exponent_b);
  // If the addend and the product differ hugely in size, only the sign of the smaller term counts.
  if (__builtin_fabs(addend) > 0x1p200)
    return c == rounded ? compare(high, 0.0) : compare(c, rounded);
  if (c != 0 && __builtin_fabs(addend) < 0x1p-200) addend = __builtin_copysign(0x1p-200, c);
  const Sum lower = exact_sum(addend, low), upper = exact_sum(high, lower.rounded);
  const double gap = opaque(upper.rounded - __builtin_ldexp(rounded, -exponent_a - exponent_b));
  return compare(opaque(gap + upper.error) + lower.error, 0.0);
}

template <class... T>
__device__ bool all_finite(T... values) {
  return (__builtin_isfinite(values) && ...);
}

// A sum that is exactly zero is -0 when rounding down, unless both terms are +0.
template <class T>
__device__ T signed_zero(Rounding rounding, T a, T b, T c, T result) {
  const bool negative_term = __builtin_signbit(a) != __builtin_signbit(b) || __builtin_signbit(c);
  return rounding == Rounding::down && result == 0 && negative_term ? T(-0.0) : result;
}

__device__ inline float fused(Rounding rounding, float a, float b, float c) {
  if (rounding == Rounding::nearest) return __builtin_fmaf(a, b, c);
  const double odd = odd_fma(a, b, c);
  return to_float(rounding, odd == 0 ? signed_zero<double>(rounding, a, b, c, odd) : odd);
}

__device__ inline double fused(Rounding rounding, double a, double b, double c) {
  const double nearest = __builtin_fma(a, b, c);
  if (rounding == Rounding::nearest || !all_finite(a, b, c)) return nearest;
  const int side = all_finite(nearest) ? side_of(a, b, c, nearest) : compare(0.0, nearest);
  return side ? redirect(rounding, nearest, side) : signed_zero(rounding, a, b, c, nearest);
}

template <class T>
__device__ T add(Rounding rounding, T a, T b) {
  return rounding == Rounding::nearest ? opaque(opaque(a) + opaque(b))
                                       : fused(rounding, a, T{1}, b);
}

// Multiplies by a fused multiply-add of zero. That zero has the product's sign, and so changes
// nothing.
template <class T>
__device__ T multiply(Rounding rounding, T a, T b) {
  const T nearest = opaque(opaque(a) * opaque(b));
  if (rounding == Rounding::nearest) return nearest;
  return fused(rounding, a, b, __builtin_signbit(nearest) ? T(-0.0) : T(0.0));
}

// Floats are divided, and their roots taken, in doubles, because compiler options may make the
// float operations approximate. An inexact quotient or root of floats is never so near a float that
// a double cannot tell them apart.
__device__ inline float divide(Rounding rounding, float a, float b) {
  return to_float(rounding, opaque(opaque<double>(a) / opaque<double>(b)));
}
__device__ inline float square_root(Rounding rounding, float a) {
  return to_float(rounding, opaque(__builtin_sqrt(opaque<double>(a))));
}

__device__ inline double divide(Rounding rounding, double a, double b) {
  const double nearest = opaque(a / b);
  if (rounding == Rounding::nearest || !all_finite(a, b) || b == 0) return nearest;
  if (!all_finite(nearest)) return redirect(rounding, nearest, compare(0.0, nearest));
  return redirect(rounding, nearest, side_of(-nearest, b, a, 0) * compare(b, 0.0));
}

__device__ inline double square_root(Rounding rounding, double a) {
  const double nearest = __builtin_sqrt(a);
  if (rounding == Rounding::nearest || !all_finite(nearest)) return nearest;
  return redirect(rounding, nearest, side_of(-nearest, nearest, a, 0));
}

}  // namespace triarch::detail::dialect

#define TRIARCH_DETAIL_ARITHMETIC(suffix, rounding, T, prefix, fma) \
  TRIARCH_DETAIL_DEVICE T prefix##add##suffix(T a, T b) {           \
    return triarch_cuda::add(rounding, a, b);                       \
  }                                                                 \
  TRIARCH_DETAIL_DEVICE T prefix##sub##suffix(T a, T b) {           \
    return triarch_cuda::add(rounding, a, -b);                      \
  }                                                                 \
  TRIARCH_DETAIL_DEVICE T prefix##mul##suffix(T a, T b) {           \
    return triarch_cuda::multiply(rounding, a, b);                  \
  }                                                                 \
  TRIARCH_DETAIL_DEVICE T prefix##div##suffix(T a, T b) {           \
    return triarch_cuda::divide(rounding, a, b);                    \
  }                                                                 \
  TRIARCH_DETAIL_DEVICE T prefix##rcp##suffix(T a) {                \
    return triarch_cuda::divide(rounding, T{1}, a);                 \
  }                                                                 \
  TRIARCH_DETAIL_DEVICE T prefix##sqrt##suffix(T a) {               \
    return triarch_cuda::square_root(rounding, a);                  \
  }                                                                 \
  TRIARCH_DETAIL_FUSED(suffix, rounding, T, fma)
#define TRIARCH_DETAIL_FUSED(suffix, rounding, T, fma) \
  TRIARCH_DETAIL_DEVICE T fma##suffix(T a, T b, T c) { \
    return triarch_cuda::fused(rounding, a, b, c);     \
  }
TRIARCH_DETAIL_EACH_ROUNDING(TRIARCH_DETAIL_ARITHMETIC, float, __f, __fmaf)
TRIARCH_DETAIL_EACH_ROUNDING(TRIARCH_DETAIL_ARITHMETIC, double, __d, __fma)
TRIARCH_DETAIL_EACH_ROUNDING(TRIARCH_DETAIL_FUSED, float, __fmaf_ieee)
#undef TRIARCH_DETAIL_ARITHMETIC
#undef TRIARCH_DETAIL_FUSED

TRIARCH_DETAIL_DEVICE float __frsqrt_rn(float a) {
  return 1 / __builtin_sqrt(triarch_cuda::opaque<double>(a));
}
