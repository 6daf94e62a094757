// Replaces the complex functions whose HIP forms square their operands, and so overflow or
// underflow long before the result does. This header is also compiled as C.
#pragma once
#pragma GCC system_header

#include <math.h>

#define TRIARCH_DETAIL_COMPLEX(Real, Complex, f)                                                 \
  __host__ __device__ static inline Real cuCabs##f(Complex z) {                                  \
    return hypot##f(z.x, z.y);                                                                   \
  }                                                                                              \
  __host__ __device__ static inline Complex cuCdiv##f(Complex a, Complex b) {                    \
    const Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                        \
    a.x *= scale, a.y *= scale, b.x *= scale, b.y *= scale;                                      \
    const Real squares = b.x * b.x + b.y * b.y;                                                  \
    return make_##Complex((a.x * b.x + a.y * b.y) / squares, (a.y * b.x - a.x * b.y) / squares); \
  }
TRIARCH_DETAIL_COMPLEX(float, cuFloatComplex, f)
TRIARCH_DETAIL_COMPLEX(double, cuDoubleComplex, )
#undef TRIARCH_DETAIL_COMPLEX
