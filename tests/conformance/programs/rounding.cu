// Arithmetic and conversions with a stated rounding, and complex numbers.
#include <cuComplex.h>

#include "harness.hpp"

using ll = long long;
using ull = unsigned long long;

#define EACH_ROUNDING(Type, name, ...) \
  EXACT(Type, name##_rn(__VA_ARGS__)); \
  EXACT(Type, name##_rz(__VA_ARGS__)); \
  EXACT(Type, name##_ru(__VA_ARGS__)); \
  EXACT(Type, name##_rd(__VA_ARGS__))

EACH_ROUNDING(float, __fadd, f, g);
EACH_ROUNDING(float, __fsub, f, g);
EACH_ROUNDING(float, __fmul, f, g);
EACH_ROUNDING(float, __fdiv, f, g);
EACH_ROUNDING(float, __frcp, f);
EACH_ROUNDING(float, __fsqrt, f);
EACH_ROUNDING(float, __fmaf, f, g, h);
EACH_ROUNDING(float, __fmaf, f, g, -__fmul_rn(f, g));
EACH_ROUNDING(float, __fmaf_ieee, f, g, h);
EXACT(float, __frsqrt_rn(f));

EACH_ROUNDING(double, __dadd, x, y);
EACH_ROUNDING(double, __dsub, x, y);
EACH_ROUNDING(double, __dmul, x, y);
EACH_ROUNDING(double, __ddiv, x, y);
EACH_ROUNDING(double, __drcp, x);
EACH_ROUNDING(double, __dsqrt, x);
EACH_ROUNDING(double, __fma, x, y, z);
EACH_ROUNDING(double, __fma, x, y, -__dmul_rn(x, y));

// None of these may become a fused multiply-add.
EXACT(float, __fadd_rn(__fmul_rn(f, g), h));
EXACT(float, __fmul_rn(f, g) + h);
EXACT(float, __fadd_rn(f* g, h));
EXACT(float, __fsub_rn(h, f* g));
EXACT(double, __dadd_rn(__dmul_rn(x, y), z));
EXACT(double, __dmul_rn(x, y) - z);
EXACT(double, __dsub_rn(x* y, z));

// CUDA's documentation leaves a result that is out of range undefined, and NVIDIA's hardware clamps
// it. Programs rely on that, so every input counts here.
EACH_ROUNDING(int, __float2int, f);
EACH_ROUNDING(unsigned, __float2uint, f);
EACH_ROUNDING(ll, __float2ll, f);
EACH_ROUNDING(ull, __float2ull, f);
EACH_ROUNDING(int, __double2int, x);
EACH_ROUNDING(unsigned, __double2uint, x);
EACH_ROUNDING(ll, __double2ll, x);
EACH_ROUNDING(ull, __double2ull, x);

EACH_ROUNDING(float, __int2float, i);
EACH_ROUNDING(float, __uint2float, u);
EACH_ROUNDING(float, __ll2float, l);
EACH_ROUNDING(float, __ull2float, ul);
EACH_ROUNDING(float, __double2float, x);
EACH_ROUNDING(float, __double2float, x * 0x1p-135);
EACH_ROUNDING(double, __ll2double, l);
EACH_ROUNDING(double, __ull2double, ul);
EXACT(double, __int2double_rn(i));
EXACT(double, __uint2double_rn(u));

EXACT(int, __float_as_int(f));
EXACT(unsigned, __float_as_uint(f));
EXACT(float, __int_as_float(i));
EXACT(float, __uint_as_float(u));
EXACT(ll, __double_as_longlong(x));
EXACT(double, __longlong_as_double(l));
EXACT(int, __double2hiint(x));
EXACT(int, __double2loint(x));
EXACT(double, __hiloint2double(i, j));
EXACT(float, __saturatef(f));

// Sums and products of small whole numbers are exact, whether or not they are fused.
#define COMPLEX(f, Type)                                                                    \
  BOTH_EXACT(Bits, [this] {                                                                 \
    const auto a = make_cu##Type(i % 99, j % 99), b = make_cu##Type(k % 99, l % 99);        \
    const auto sum = cuCadd##f(a, cuConj##f(b)), product = cuCmul##f(cuCsub##f(a, b), sum); \
    const auto fused = cuCfma##f(a, b, product);                                            \
    return mix(int(cuCreal##f(fused)), int(cuCimag##f(fused)));                             \
  }())
COMPLEX(f, FloatComplex);
COMPLEX(, DoubleComplex);
BOTH_EXACT(float2, cuComplexDoubleToFloat(make_cuDoubleComplex(x, y)));
BOTH_EXACT(double, cuComplexFloatToDouble(make_cuComplex(f, g)).y);

// CUDA states no bound for these. What counts is that no square overflows or underflows.
template <class T>
__host__ __device__ T positive(unsigned digits, int exponent) {
  return ldexp(T(digits % 4096 + 1), exponent);
}
#define QUOTIENT(T, make, divide, exponent)                         \
  divide(make(positive<T>(u, exponent), positive<T>(v, exponent)),  \
         make(positive<T>(w, exponent), positive<T>(um, exponent))) \
      .x
BOTH_WITHIN(4, float, cuCabsf(make_cuComplex(f, f == f && g == g ? g : f)));
BOTH_WITHIN(4, double, cuCabs(make_cuDoubleComplex(x, x == x && y == y ? y : x)));
BOTH_WITHIN(6, float, QUOTIENT(float, make_cuComplex, cuCdivf, k % 100));
BOTH_WITHIN(6, double, QUOTIENT(double, make_cuDoubleComplex, cuCdiv, k % 990));
