// The mathematical functions, with the error bounds of the CUDA C++ Programming Guide.
#include <math_constants.h>

#include <cmath>

#include "harness.hpp"

// Whether a float is within a bound of the same function's double. That is how CUDA states a bound,
// and the record's own floats are only within it too.
template <class T>
__host__ __device__ bool near(T got, double exact, int ulps, double absolute = 0) {
  static_assert(std::is_same_v<T, float>);
  const auto place = [](float value) {
    const long long size = Result<float>::bits(fabsf(value));
    return value < 0 ? -size : size;
  };
  return llabs(place(got) - place(exact)) <= ulps || fabs(got - exact) <= absolute;
}

// A function's float and double forms, and the float overload of its double name.
#define UNARY(name, float_ulps, double_ulps) \
  WITHIN(float_ulps, float, name##f(f));     \
  WITHIN(double_ulps, double, name(x));      \
  EXACT(bool, near(name(g), name(double(g)), float_ulps))
#define BINARY(name, float_ulps, double_ulps) \
  WITHIN(float_ulps, float, name##f(f, g));   \
  WITHIN(double_ulps, double, name(x, y))
// Those that C lacks, and that CUDA gives the host too.
#define UNARY_ON_BOTH(name, float_ulps, double_ulps) \
  BOTH_WITHIN(float_ulps, float, name##f(f));        \
  BOTH_WITHIN(double_ulps, double, name(x));         \
  BOTH_EXACT(bool, near(name(g), name(double(g)), float_ulps))
// The result that a call stores through its last arguments, `first` and `second`.
#define STORED(T, call, result)       \
  [this] {                            \
    [[maybe_unused]] T first, second; \
    call;                             \
    return result;                    \
  }()

EXACT(float, f / g);
EXACT(double, x / y);
EXACT(float, 1 / f);
EXACT(float, fmaf(f, g, h));
EXACT(double, fma(x, y, z));
UNARY(sqrt, 0, 0);
UNARY(fabs, 0, 0);
UNARY(trunc, 0, 0);
UNARY(round, 0, 0);
UNARY(rint, 0, 0);
UNARY(nearbyint, 0, 0);
UNARY(ceil, 0, 0);
UNARY(floor, 0, 0);
UNARY(logb, 0, 0);
BINARY(fmin, 0, 0);
BINARY(fmax, 0, 0);
BINARY(fdim, 0, 0);
BINARY(fmod, 0, 0);
BINARY(remainder, 0, 0);
BINARY(copysign, 0, 0);
BINARY(nextafter, 0, 0);
EXACT(Bits, mix(copysign(f, y), copysign(x, g)));
EXACT(int, ilogbf(f));
EXACT(int, ilogb(x));
EXACT(int, ilogb(g));
EXACT(int, std::ilogb(y));
EXACT(float, ldexpf(f, j % 300));
EXACT(double, ldexp(x, j % 2200));
EXACT(Bits, mix(scalbnf(f, j), scalbn(x, j), scalblnf(f, m), scalbln(x, m)));
EXACT(Bits, mix(isnan(f), isinf(f), isfinite(f), signbit(f), isnan(x), isinf(x), isfinite(x)));
EXACT(Bits, mix(nanf(""), nan("")));
EXACT(Bits, STORED(int, const float rest = frexpf(f, &first), mix(rest, isfinite(f) ? first : 0)));
EXACT(Bits, STORED(int, const double rest = frexp(x, &first), mix(rest, isfinite(x) ? first : 0)));
EXACT(Bits, STORED(float, second = modff(f, &first), mix(first, second)));
EXACT(Bits, STORED(double, second = modf(x, &first), mix(first, second)));
// Only the sign and the last three bits of the quotient are defined.
EXACT(Bits, STORED(int, const float r = remquof(f, g, &first), mix(r, r == r ? first % 8 : 0)));
EXACT(Bits, STORED(int, const double r = remquo(x, y, &first), mix(r, r == r ? first % 8 : 0)));
EXACT(Bits, f == f ? mix(lrintf(f), llrintf(f), lroundf(f), llroundf(f)) : 0);
EXACT(Bits, x == x ? mix(lrint(x), llrint(x), lround(x), llround(x)) : 0);

#include "unary_bounds.hpp"
UNARY(cyl_bessel_i0, 6, 6);
UNARY(cyl_bessel_i1, 6, 6);
UNARY_ON_BOTH(rsqrt, 2, 1);
UNARY_ON_BOTH(rcbrt, 1, 1);
UNARY_ON_BOTH(sinpi, 1, 2);
UNARY_ON_BOTH(cospi, 1, 2);
UNARY_ON_BOTH(erfinv, 2, 5);
UNARY_ON_BOTH(erfcinv, 4, 6);
UNARY_ON_BOTH(erfcx, 4, 4);
UNARY_ON_BOTH(normcdf, 5, 5);
// NVIDIA's host and device give a zero different signs, and a sum hides that.
BOTH_WITHIN(5, float, normcdfinvf(f) + 0);
BOTH_WITHIN(8, double, normcdfinv(x) + 0);
BOTH_EXACT(bool, near(normcdfinv(g), normcdfinv(double(g)), 5));
EXACT(bool, near(std::log(f), std::log(double(f)), 1));
WITHIN(1, double, std::expm1(y));
BINARY(atan2, 3, 2);
BINARY(pow, 4, 2);
BINARY(hypot, 3, 2);
BINARY(rhypot, 2, 1);
WITHIN(2, double, pow(x, j % 9));
WITHIN(2, double, pow(f, j % 9));
WITHIN(2, double, std::pow(f, j % 9));
WITHIN(2, double, pow(f, y));
BOTH_WITHIN(2, float, exp10(h));
// Between these arguments CUDA states no bound.
WITHIN(6, float, lgammaf(f > -10.001f && f < -2.264f ? -f : f));
WITHIN(4, double, lgamma(x > -23.0001 && x < -2.2637 ? -x : x));

WITHIN(2, float, STORED(float, sincosf(f, &first, &second), first));
BOTH_WITHIN(2, float, STORED(float, sincos(f, &first, &second), second));
WITHIN(2, double, STORED(double, sincos(x, &first, &second), first));
BOTH_WITHIN(1, float, STORED(float, sincospif(f, &first, &second), first));
BOTH_WITHIN(1, float, STORED(float, sincospi(f, &first, &second), second));
BOTH_WITHIN(2, double, STORED(double, sincospi(x, &first, &second), first));
BOTH_WITHIN(2, double, STORED(double, sincospi(x, &first, &second), second));

WITHIN(3, float, norm3df(f, g, h));
WITHIN(2, double, norm3d(x, y, z));
WITHIN(2, float, rnorm3df(f, g, h));
WITHIN(1, double, rnorm3d(x, y, z));
WITHIN(3, float, norm4df(f, g, h, g));
WITHIN(2, double, norm4d(x, y, z, y));
WITHIN(2, float, rnorm4df(f, g, h, g));
WITHIN(1, double, rnorm4d(x, y, z, y));
// CUDA states no bound for these. They get that of the forms above, and one more.
WITHIN(4, float, normf(3, &f));
WITHIN(3, double, norm(3, &x));
WITHIN(3, float, rnormf(3, &f));
WITHIN(2, double, rnorm(3, &x));

// From 8 on, the bound of a Bessel function is an absolute one.
#define BESSEL(name)                                                    \
  WITHIN(9, float, name##f(fabs(f) < 8 ? f : 1));                       \
  WITHIN(7, double, name(fabs(x) < 8 ? x : 1));                         \
  WITHIN_EITHER(0, 2.2e-6, float, name(fabs(f) < 8 ? 8 + fabs(f) : f)); \
  WITHIN_EITHER(0, 5e-12, double, name(fabs(x) < 8 ? 8 + fabs(x) : x))
BESSEL(j0);
BESSEL(j1);
BESSEL(y0);
BESSEL(y1);
// Near 0, NVIDIA's own jn overflows to NaN, and its yn(n, -0) has not the documented sign.
WITHIN_EITHER(0, 2.2e-6, float, jnf(128, fabs(f) < 1e-9 ? 130 : f));
WITHIN_EITHER(0, 2.2e-6, float, jn(j % 12, fabs(f) < 1e-9 ? 1 : f));
WITHIN_EITHER(0, 5e-12, double, jn(128, fabs(x) < 1e-9 ? 130 : x));
WITHIN_EITHER(0, 5e-12, double, jn(j % 12, fabs(x) < 1e-9 ? 1 : x));
WITHIN_EITHER(15, 2.2e-6, float, ynf(5, f));
WITHIN_EITHER(15, 2.2e-6, float, yn(j % 6, f));
WITHIN_EITHER(15, 5e-12, double, yn(j % 6, x + 0));

// The fast forms, each in the range for which a bound is stated.
__device__ float within(float value, float limit) {
  return isfinite(value) ? fmodf(value, limit) : value;
}
WITHIN(2, float, __fdividef(f, fabs(g) < 0x1p-126f ? 3 : g));
EXACT(float, fdividef(f, g));
WITHIN(3, float, __expf(within(f, 1)));
WITHIN(124, float, __expf(f));
WITHIN(124, float, __expf(-87 - fabs(within(f, 16))));
WITHIN(4, float, __exp10f(within(f, 1)));
WITHIN(136, float, __exp10f(f));
#define FAST(name, argument, ...) \
  EXACT(bool, near(__##name##f(argument), name(double(argument)), __VA_ARGS__))
FAST(log, f, 3, 0x1.82p-22);
FAST(log2, f, 2, 0x1p-22);
FAST(log10, f, 3, 0x1p-24);
FAST(sin, within(f, 3.1415926f), 0, 0x1.82p-22);
FAST(cos, within(f, 3.1415926f), 0, 0x1.c1p-22);
EXACT(bool, STORED(float, __sincosf(f, &first, &second),
                   mix(first, second) == mix(__sinf(f), __cosf(f))));
WITHIN_EITHER(4096, 0, float, __tanhf(f));
// These two bounds follow from the formulas that CUDA gives.
WITHIN_EITHER(0, 0x1p-19, float, __tanf(within(f, 1)));
WITHIN(32, float, __powf(within(f, 8), within(g, 1) / 8));

EXACT(Bits, mix(CUDART_INF_F, CUDART_NAN_F, CUDART_MIN_DENORM_F, CUDART_MAX_NORMAL_F,
                CUDART_NEG_ZERO_F, CUDART_2_OVER_PI_F, CUDART_SQRT_2_OVER_PI_F, CUDART_INF,
                CUDART_NAN, CUDART_MIN_DENORM, CUDART_NEG_ZERO, CUDART_2_OVER_PI, CUDART_PI));
