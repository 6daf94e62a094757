// The mathematical functions of the device that HIP lacks, or that break CUDA's stated bounds or
// special cases there.
#pragma once
#pragma GCC system_header

#include <limits.h>
#include <math.h>

#include <triarch/detail/dialect/cuda_on_hip/basics.hpp>

TRIARCH_DETAIL_DEVICE float __saturatef(float x) {
  return x > 0 ? __builtin_fminf(x, 1) : 0;
}

// HIP's are the bare instructions, which flush subnormal arguments and results.
TRIARCH_DETAIL_DEVICE float __expf(float x) {
  return __builtin_exp2f(x * 0x1.715476p0f);
}
TRIARCH_DETAIL_DEVICE float __exp10f(float x) {
  return __builtin_exp2f(x * 0x1.a934f0p1f);
}
TRIARCH_DETAIL_DEVICE float __log2f(float x) {
  return __builtin_log2f(x);
}
// As CUDA defines it, so a negative base gives NaN.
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

// clang's starts from the approximate instruction, and is up to 2 ulps out where CUDA allows 1. A
// build that asks for approximate functions keeps it.
#if !defined(__CLANG_GPU_APPROX_TRANSCENDENTALS__)
TRIARCH_DETAIL_DEVICE float logf(float x) {
  int exponent;
  float fraction = __builtin_frexpf(x, &exponent);
  if (fraction < 0.70710677f) fraction *= 2, --exponent;
  // A Chebyshev fit of (log(1 + t) - t + t^2 / 2) / t^3.
  constexpr float coefficients[] = {0x1.1d7b2ap-4f,  -0x1.d63002p-4f, 0x1.dea674p-4f,
                                    -0x1.fcf5b6p-4f, 0x1.23d1f8p-3f,  -0x1.555b44p-3f,
                                    0x1.999d5cp-3f,  -0x1.fffffcp-3f, 0x1.555554p-2f};
  const float t = fraction - 1;
  float series = coefficients[0];
#pragma unroll
  for (int n = 1; n < 9; ++n) series = __builtin_fmaf(series, t, coefficients[n]);
  const float of_fraction = __builtin_fmaf(__builtin_fmaf(series, t, -0.5f), t * t, t);
  const float result = triarch_cuda::opaque(__builtin_fmaf(exponent, 0x1.62e43p-1f, of_fraction));
  // The instruction is right for zero, infinity and negative numbers.
  return x > 0 && x < INFINITY ? result : __builtin_amdgcn_logf(fraction);
}
TRIARCH_DETAIL_DEVICE float log(float x) {
  return logf(x);
}
#endif

// ROCm's is 2 ulps out below 1, where CUDA allows 1. There this sums Taylor's series.
TRIARCH_DETAIL_DEVICE double expm1(double x) {
  if (!(__builtin_fabs(x) < 0.75)) return __ocml_expm1_f64(x);
  double series = 0, factorial = 6402373705728000;
#pragma unroll
  for (int n = 18; n > 2; factorial /= n--) series = __builtin_fma(series, x, 1 / factorial);
  return x == 0 ? x : __builtin_fma(x * x, __builtin_fma(series, x, 0.5), x);
}

// ROCm's is 3 ulps out, where CUDA allows 2.
TRIARCH_DETAIL_DEVICE float erfinvf(float x) {
  return __ocml_erfinv_f64(x);
}

// ROCm's lose the sign of a zero.
TRIARCH_DETAIL_DEVICE float expm1f(float x) {
  return x == 0 ? x : __ocml_expm1_f32(x);
}
TRIARCH_DETAIL_DEVICE float expm1(float x) {
  return expm1f(x);
}
TRIARCH_DETAIL_DEVICE double log1p(double x) {
  return x == 0 ? x : __ocml_log1p_f64(x);
}

// As IEEE 754 has it, a sine that is zero has the argument's sign, and such a cosine is +0.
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
using ::expm1;
using ::expm1f;
using ::ilogb;
using ::ilogbf;
using ::log;
using ::log1p;
using ::logf;
using ::pow;
}  // namespace std

namespace triarch::detail::dialect {

// A vector's length, or its reciprocal. The elements are scaled so that no square overflows.
template <class T>
__device__ T length(int count, const T* vector, bool reciprocal) {
  double largest = 0, squares = 0;
  for (int n = 0; n < count; ++n) largest = __builtin_fmax(largest, __builtin_fabs(vector[n]));
  if (__builtin_isinf(largest)) return reciprocal ? 0 : largest;
  int exponent;
  __builtin_frexp(largest, &exponent);
  for (int n = 0; n < count; ++n) {
    const double scaled = __builtin_ldexp(vector[n], -exponent);
    squares = __builtin_fma(scaled, scaled, squares);
  }
  const double root = __builtin_sqrt(squares);
  return reciprocal ? __builtin_ldexp(1 / root, -exponent) : __builtin_ldexp(root, exponent);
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
