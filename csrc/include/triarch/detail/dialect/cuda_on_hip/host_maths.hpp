// The mathematical functions that CUDA gives the host beyond C's, and the float overloads that C++
// lacks. The host works in long double, so it meets CUDA's bounds for doubles.
#pragma once
#pragma GCC system_header

#include <math.h>

#include <triarch/detail/dialect/cuda_on_hip/bessel.hpp>
#include <triarch/detail/dialect/cuda_on_hip/maths.hpp>

namespace triarch::detail::dialect::on_host {

using Extended = long double;
constexpr Extended pi = 3.141592653589793238462643383279502884L;
constexpr Extended root_of_pi = 1.772453850905516027298167483341145183L;
constexpr Extended root_of_2 = 1.414213562373095048801688724209698079L;

inline Extended rsqrt(Extended x) {
  return 1 / sqrtl(x);
}
inline Extended rcbrt(Extended x) {
  return 1 / cbrtl(x);
}

// Reduces the argument exactly before multiplying it by pi.
inline Extended sinpi(Extended x) {
  const Extended turn = remainderl(x, 2);
  const Extended reduced = fabsl(turn) > 0.5L ? copysignl(1, turn) - turn : turn;
  return reduced == 0 ? copysignl(0, x) : sinl(pi * reduced);
}
inline Extended cospi(Extended x) {
  return sinl(pi * (0.5L - fabsl(remainderl(x, 2))));
}

inline Extended erfcx(Extended x) {
  if (x < -27) return INFINITY;
  if (!(x > 25)) {
    const Extended square = x * x;
    return expl(square) * (1 + fmal(x, x, -square)) * erfcl(x);
  }
  Extended series = 1;  // the asymptotic series
  for (int n = 12; n > 0; --n) series = 1 - series * (2 * n - 1) / (2 * x * x);
  return series / (x * root_of_pi);
}

// erfinv and erfcinv use Newton's method on a concave function, where it converges from any start.
inline Extended erfinv(Extended y);
inline Extended erfcinv(Extended y) {
  if (!(y >= 0 && y <= 2)) return NAN;
  if (y == 0) return INFINITY;
  if (y > 1.5L) return -erfcinv(2 - y);
  if (y >= 0.5L) return erfinv(1 - y);
  Extended x = sqrtl(-logl(y));
  for (int step = 0; step < 8; ++step) x += logl(erfcl(x) / y) * erfcx(x) * root_of_pi / 2;
  return x;
}
inline Extended erfinv(Extended y) {
  if (!(fabsl(y) <= 0.5L)) return fabsl(y) <= 1 ? copysignl(erfcinv(1 - fabsl(y)), y) : NAN;
  Extended x = y * root_of_pi / 2;
  for (int step = 0; step < 6 && y != 0; ++step) x -= (erfl(x) - y) * expl(x * x) * root_of_pi / 2;
  return x;
}

inline Extended normcdf(Extended x) {
  return erfcl(-x / root_of_2) / 2;
}
inline Extended normcdfinv(Extended p) {
  return 0 - root_of_2 * erfcinv(2 * p);
}

}  // namespace triarch::detail::dialect::on_host

#define TRIARCH_DETAIL_FLOAT_OVERLOAD(name) \
  TRIARCH_DETAIL_BOTH float name(float x) { \
    return name##f(x);                      \
  }
#define TRIARCH_DETAIL_ON_HOST(name)           \
  TRIARCH_DETAIL_HOST double name(double x) {  \
    return triarch_cuda::on_host::name(x);     \
  }                                            \
  TRIARCH_DETAIL_HOST float name##f(float x) { \
    return triarch_cuda::on_host::name(x);     \
  }                                            \
  TRIARCH_DETAIL_FLOAT_OVERLOAD(name)
TRIARCH_DETAIL_ON_HOST(rsqrt)
TRIARCH_DETAIL_ON_HOST(rcbrt)
TRIARCH_DETAIL_ON_HOST(sinpi)
TRIARCH_DETAIL_ON_HOST(cospi)
TRIARCH_DETAIL_ON_HOST(erfinv)
TRIARCH_DETAIL_ON_HOST(erfcinv)
TRIARCH_DETAIL_ON_HOST(erfcx)
TRIARCH_DETAIL_ON_HOST(normcdf)
TRIARCH_DETAIL_ON_HOST(normcdfinv)
TRIARCH_DETAIL_FLOAT_OVERLOAD(exp10)
TRIARCH_DETAIL_FLOAT_OVERLOAD(j0)
TRIARCH_DETAIL_FLOAT_OVERLOAD(j1)
TRIARCH_DETAIL_FLOAT_OVERLOAD(y0)
TRIARCH_DETAIL_FLOAT_OVERLOAD(y1)
#undef TRIARCH_DETAIL_ON_HOST
#undef TRIARCH_DETAIL_FLOAT_OVERLOAD

TRIARCH_DETAIL_BOTH float jn(int n, float x) {
  return jnf(n, x);
}
TRIARCH_DETAIL_BOTH float yn(int n, float x) {
  return ynf(n, x);
}
TRIARCH_DETAIL_DEVICE float cyl_bessel_i0(float x) {
  return cyl_bessel_i0f(x);
}
TRIARCH_DETAIL_DEVICE float cyl_bessel_i1(float x) {
  return cyl_bessel_i1f(x);
}

TRIARCH_DETAIL_HOST void sincospi(double x, double* sine, double* cosine) {
  *sine = sinpi(x), *cosine = cospi(x);
}
TRIARCH_DETAIL_HOST void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x), *cosine = cospif(x);
}
TRIARCH_DETAIL_BOTH void sincospi(float x, float* sine, float* cosine) {
  sincospif(x, sine, cosine);
}
TRIARCH_DETAIL_BOTH void sincos(float x, float* sine, float* cosine) {
  sincosf(x, sine, cosine);
}
