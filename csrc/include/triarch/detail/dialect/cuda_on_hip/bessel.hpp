// Bessel functions. HIP's jn uses the upward recurrence throughout, which gives nonsense where the
// order exceeds the argument.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/basics.hpp>

// j1 and i1 are odd functions. ROCm's versions lose the sign of a zero, and its i1 is wrong below
// -8.
TRIARCH_DETAIL_DEVICE float j1f(float x) {
  return x == 0 ? x : __ocml_j1_f32(x);
}
TRIARCH_DETAIL_DEVICE double j1(double x) {
  return x == 0 ? x : __ocml_j1_f64(x);
}
TRIARCH_DETAIL_DEVICE double cyl_bessel_i1(double x) {
  return __builtin_copysign(__ocml_i1_f64(__builtin_fabs(x)), x);
}

namespace triarch::detail::dialect {

// Returns the Bessel function of order n by upward recurrence from orders 0 and 1, whose values are
// `lower` and `upper`.
__device__ inline double bessel_upwards(int n, double x, double lower, double upper) {
  if (n == 0) return lower;
  for (int order = 1; order < n && !__builtin_isinf(upper); ++order) {
    const double next = 2.0 * order / x * upper - lower;
    lower = upper, upper = next;
  }
  return upper;
}

// Returns J(n) by Miller's method, with ratios: J(k) / J(k - 1) = x / (2k - x J(k + 1) / J(k)). The
// error of starting from 0 dies away over the extra orders. The product of the ratios is tied to
// whichever of J(0) and J(1) is further from a zero.
__device__ inline double bessel_downwards(int n, double x) {
  double ratio = 0, product = 1;
  for (long order = n + 16L + int(__builtin_sqrt(60.0 * n)); order > 1; --order) {
    ratio = x / (2.0 * order - x * ratio);
    if (order <= n) product *= ratio;
  }
  const double zeroth = j0(x), first = j1(x);
  return product *
         (__builtin_fabs(first) > __builtin_fabs(zeroth) ? first : zeroth * x / (2 - x * ratio));
}

}  // namespace triarch::detail::dialect

TRIARCH_DETAIL_DEVICE double jn(int n, double x) {
  if (n < 0) return __builtin_nan("");
  if (n > 1 && __builtin_fabs(x) < n) return triarch_cuda::bessel_downwards(n, x);
  return triarch_cuda::bessel_upwards(n, x, j0(x), j1(x));
}

TRIARCH_DETAIL_DEVICE double yn(int n, double x) {
  return n < 0 ? __builtin_nan("") : triarch_cuda::bessel_upwards(n, x, y0(x), y1(x));
}

TRIARCH_DETAIL_DEVICE float jnf(int n, float x) {
  return jn(n, double{x});
}
TRIARCH_DETAIL_DEVICE float ynf(int n, float x) {
  return yn(n, double{x});
}
