// The device's mathematical functions that HIP lacks, or whose HIP versions break CUDA's stated
// error bounds or special cases.
#pragma once
#pragma GCC system_header

#include <limits.h>
#include <math.h>

#include <triarch/detail/dialect/cuda_on_hip/basics.hpp>

TRIARCH_DETAIL_DEVICE float __saturatef(float x) {
  return x > 0 ? __builtin_fminf(x, 1) : 0;
}

// HIP's versions of these three are the bare instructions, which flush subnormal arguments and
// results.
TRIARCH_DETAIL_DEVICE float __expf(float x) {
  return __builtin_exp2f(x * 0x1.715476p0f);
}
TRIARCH_DETAIL_DEVICE float __exp10f(float x) {
  return __builtin_exp2f(x * 0x1.a934f0p1f);
}
TRIARCH_DETAIL_DEVICE float __log2f(float x) {
  return __builtin_log2f(x);
}
// Follows CUDA's definition, so a negative base gives NaN.
TRIARCH_DETAIL_DEVICE float __powf(float x, float y) {
  return __builtin_exp2f(y * __builtin_log2f(x));
}
TRIARCH_DETAIL_DEVICE float __tanhf(float x) {
  return tanhf(x);
}

// As in CUDA, the reciprocal of a divisor beyond 2^126 is taken as zero.
TRIARCH_DETAIL_DEVICE float __fdividef(float x, float y) {
  const float scale = __builtin_fabsf(y) < 0x1p-126f ? 0x1p24f : 1;
  return x * scale * __builtin_amdgcn_rcpf(y * scale);
}

TRIARCH_DETAIL_DEVICE int ilogbf(float x) {
  return x != x || x == 0 ? INT_MIN : __ocml_ilogb_f32(x);
}
TRIARCH_DETAIL_DEVICE int ilogb(double x) {
  return x != x || x == 0 ? INT_MIN : __ocml_ilogb_f64(x);
}
TRIARCH_DETAIL_DEVICE int ilogb(float x) {
  return ilogbf(x);
}

// clang's logarithms start from the approximate instruction. Its logf is then off by up to 2 ulps
// where CUDA allows 1, and its log10f differs from CUDA's by up to 3. A build that asks for
// approximate functions keeps clang's versions.
#if !defined(__CLANG_GPU_APPROX_TRANSCENDENTALS__)
namespace triarch::detail::dialect {

// Splits the natural logarithm into parts: exponent * log(2) + t + t^2 * rest.
struct Logarithm {
  float x, fraction, t, rest;
  int exponent;

  __device__ explicit Logarithm(float x) : x(x) {
    fraction = __builtin_frexpf(x, &exponent);
    if (fraction < 0.70710677f) fraction *= 2, --exponent;
    // A Chebyshev fit of (log(1 + t) - t) / t^2.
    constexpr float coefficients[] = {
        0x1.1d7b2ap-4f,  -0x1.d63002p-4f, 0x1.dea674p-4f,  -0x1.fcf5b6p-4f, 0x1.23d1f8p-3f,
        -0x1.555b44p-3f, 0x1.999d5cp-3f,  -0x1.fffffcp-3f, 0x1.555554p-2f,  -0.5f};
    t = fraction - 1, rest = coefficients[0];
#pragma unroll
    for (int n = 1; n < 10; ++n) rest = __builtin_fmaf(rest, t, coefficients[n]);
  }

  // Returns `result`, except for zero, infinity, NaN and negative numbers, for which the hardware
  // instruction is right.
  __device__ float unless_special(float result) const {
    result = opaque(result);
    return x > 0 && x < INFINITY ? result : __builtin_amdgcn_logf(fraction);
  }
};

}  // namespace triarch::detail::dialect

TRIARCH_DETAIL_DEVICE float logf(float x) {
  const triarch_cuda::Logarithm parts(x);
  const float of_fraction = __builtin_fmaf(parts.rest, parts.t * parts.t, parts.t);
  return parts.unless_special(__builtin_fmaf(parts.exponent, 0x1.62e43p-1f, of_fraction));
}
TRIARCH_DETAIL_DEVICE float log(float x) {
  return logf(x);
}
TRIARCH_DETAIL_DEVICE float log10f(float x) {
  const triarch_cuda::Logarithm parts(x);
  const double t = parts.t, of_fraction = __builtin_fma(parts.rest, t * t, t);
  return parts.unless_special(__builtin_fma(parts.exponent, M_LN2, of_fraction) * M_LOG10E);
}
TRIARCH_DETAIL_DEVICE float log10(float x) {
  return log10f(x);
}
#endif

// ROCm's expm1 is off by 2 ulps below 1, where CUDA allows 1. For |x| < 0.75 this version sums the
// Taylor series.
TRIARCH_DETAIL_DEVICE double expm1(double x) {
  if (!(__builtin_fabs(x) < 0.75)) return __ocml_expm1_f64(x);
  double series = 0, factorial = 6402373705728000;
#pragma unroll
  for (int n = 18; n > 2; factorial /= n--) series = __builtin_fma(series, x, 1 / factorial);
  return x == 0 ? x : __builtin_fma(x * x, __builtin_fma(series, x, 0.5), x);
}

// ROCm's erfinvf is off by 3 ulps, where CUDA allows 2.
TRIARCH_DETAIL_DEVICE float erfinvf(float x) {
  return __ocml_erfinv_f64(x);
}

// ROCm's asinf may be off by 3 ulps just above 0.5, where CUDA allows 2.
TRIARCH_DETAIL_DEVICE float asinf(float x) {
  const float size = __builtin_fabsf(x);
  return size >= 0.5f && size < 0.5625f ? float(__ocml_asin_f64(x)) : __ocml_asin_f32(x);
}
TRIARCH_DETAIL_DEVICE float asin(float x) {
  return asinf(x);
}

// ROCm's erfcx is off by 6 ulps just above 27, where CUDA allows 4. Above 27 this version sums the
// asymptotic series.
TRIARCH_DETAIL_DEVICE double erfcx(double x) {
  if (!(x > 27)) return __ocml_erfcx_f64(x);
  const double step = -0.5 / (x * x);
  double series = 1;
#pragma unroll
  for (int odd = 15; odd > 0; odd -= 2) series = __builtin_fma(series, odd * step, 1);
  return M_2_SQRTPI / 2 * series / x;
}

// ROCm 6's tgammaf is off by more than the 5 ulps that CUDA allows, and loses the sign of a zero.
TRIARCH_DETAIL_DEVICE float tgammaf(float x) {
  return __ocml_tgamma_f64(x);
}
TRIARCH_DETAIL_DEVICE float tgamma(float x) {
  return tgammaf(x);
}

// In older versions of clang, scalbln truncates a negative exponent to its lower 32 bits.
TRIARCH_DETAIL_DEVICE double scalbln(double x, long n) {
  return __builtin_ldexp(x, n < INT_MIN ? INT_MIN : n > INT_MAX ? INT_MAX : n);
}
TRIARCH_DETAIL_DEVICE float scalblnf(float x, long n) {
  return __builtin_ldexpf(x, n < INT_MIN ? INT_MIN : n > INT_MAX ? INT_MAX : n);
}
TRIARCH_DETAIL_DEVICE float scalbln(float x, long n) {
  return scalblnf(x, n);
}

// ROCm's expm1f and log1p lose the sign of a zero.
TRIARCH_DETAIL_DEVICE float expm1f(float x) {
  return x == 0 ? x : __ocml_expm1_f32(x);
}
TRIARCH_DETAIL_DEVICE float expm1(float x) {
  return expm1f(x);
}
TRIARCH_DETAIL_DEVICE double log1p(double x) {
  return x == 0 ? x : __ocml_log1p_f64(x);
}

// As IEEE 754 requires, a sine that is zero has the argument's sign, and a cosine that is zero is
// +0.
#define TRIARCH_DETAIL_OF_HALF_TURNS(T, f, in_ocml)                 \
  TRIARCH_DETAIL_DEVICE T sinpi##f(T x) {                           \
    const T sine = __ocml_sinpi_##in_ocml(x);                       \
    return sine == 0 ? __builtin_copysign##f(0, x) : sine;          \
  }                                                                 \
  TRIARCH_DETAIL_DEVICE T cospi##f(T x) {                           \
    const T cosine = __ocml_cospi_##in_ocml(x);                     \
    return cosine == 0 ? 0 : cosine;                                \
  }                                                                 \
  TRIARCH_DETAIL_DEVICE void sincospi##f(T x, T* sine, T* cosine) { \
    *sine = sinpi##f(x), *cosine = cospi##f(x);                     \
  }
TRIARCH_DETAIL_OF_HALF_TURNS(float, f, f32)
TRIARCH_DETAIL_OF_HALF_TURNS(double, , f64)
#undef TRIARCH_DETAIL_OF_HALF_TURNS

// Since C++11 an integer exponent counts as a double.
TRIARCH_DETAIL_DEVICE double pow(float x, int n) {
  return pow(double{x}, n);
}

namespace std {
using ::asin;
using ::asinf;
using ::expm1;
using ::expm1f;
using ::ilogb;
using ::ilogbf;
using ::log;
using ::log10;
using ::log10f;
using ::log1p;
using ::logf;
using ::pow;
using ::scalbln;
using ::scalblnf;
using ::tgamma;
using ::tgammaf;
}  // namespace std

namespace triarch::detail::dialect {

// Returns a vector's length, or its reciprocal. The elements are scaled so that no square
// overflows, and the reciprocal is corrected for the rounding error of the sum of squares.
template <class T>
__device__ T length(int count, const T* vector, bool reciprocal) {
  double largest = 0, squares = 0, lost = 0;
  for (int n = 0; n < count; ++n) largest = __builtin_fmax(largest, __builtin_fabs(vector[n]));
  if (__builtin_isinf(largest)) return reciprocal ? 0 : largest;
  int exponent;
  __builtin_frexp(largest, &exponent);
  for (int n = 0; n < count; ++n) {
    const double scaled = __builtin_ldexp(vector[n], -exponent);
    const double square = opaque(scaled * scaled), sum = squares + square;
    lost += __builtin_fma(scaled, scaled, -square) +
            (__builtin_fmin(squares, square) - opaque(sum - __builtin_fmax(squares, square)));
    squares = sum;
  }
  const double root = __builtin_sqrt(squares);
  if (!reciprocal) return __builtin_ldexp(root, exponent);
  const double guess = 1 / root;
  if (squares == 0) return guess;
  // One step of Newton's method.
  const double product = opaque(squares * guess);
  const double rest = __builtin_fma(lost, guess, __builtin_fma(squares, guess, -product));
  const double residual = __builtin_fma(-rest, guess, __builtin_fma(-product, guess, 1));
  return __builtin_ldexp(__builtin_fma(guess / 2, residual, guess), -exponent);
}

}  // namespace triarch::detail::dialect

TRIARCH_DETAIL_DEVICE float normf(int count, const float* vector) {
  return triarch_cuda::length(count, vector, false);
}
TRIARCH_DETAIL_DEVICE float rnormf(int count, const float* vector) {
  return triarch_cuda::length(count, vector, true);
}
TRIARCH_DETAIL_DEVICE double norm(int count, const double* vector) {
  return triarch_cuda::length(count, vector, false);
}
TRIARCH_DETAIL_DEVICE double rnorm(int count, const double* vector) {
  return triarch_cuda::length(count, vector, true);
}

// ROCm's versions of these three are off by 2 ulps, where CUDA allows 1.
TRIARCH_DETAIL_DEVICE double rhypot(double x, double y) {
  const double vector[] = {x, y};
  return rnorm(2, vector);
}
TRIARCH_DETAIL_DEVICE double rnorm3d(double x, double y, double z) {
  const double vector[] = {x, y, z};
  return rnorm(3, vector);
}
TRIARCH_DETAIL_DEVICE double rnorm4d(double x, double y, double z, double w) {
  const double vector[] = {x, y, z, w};
  return rnorm(4, vector);
}
