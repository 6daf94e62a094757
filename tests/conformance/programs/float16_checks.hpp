// The checks that __half and __nv_bfloat16 share. The file that includes this one defines the types
// Real and Pair, BITS, and the macros that spell the type into a function's name.
#pragma once

#define INPUT_COUNT (65536 + 2048)
#include "harness.hpp"

using ll = long long;
using ull = unsigned long long;
using uchar = unsigned char;

template <>
struct Result<Real> : RealResult<Real, EXPONENT_BITS> {};
template <>
struct Result<Pair> : PairResult<Pair, Real> {};

// The operands: three numbers, and three pairs.
#define A FROM(ushort_as_, )(BITS[0])
#define B FROM(ushort_as_, )(BITS[1])
#define C FROM(ushort_as_, )(BITS[2])
#define AA Pair(A, FROM(ushort_as_, )(BITS[3]))
#define BB Pair(B, FROM(ushort_as_, )(BITS[4]))
#define CC Pair(C, FROM(ushort_as_, )(BITS[5]))

#define TO_INTEGER(Type, name)           \
  EXACT(Type, TO(2##name##_rn)(A));      \
  BOTH_EXACT(Type, TO(2##name##_rz)(A)); \
  EXACT(Type, TO(2##name##_ru)(A));      \
  EXACT(Type, TO(2##name##_rd)(A))
TO_INTEGER(short, short);
TO_INTEGER(unsigned short, ushort);
TO_INTEGER(int, int);
TO_INTEGER(unsigned, uint);
TO_INTEGER(ll, ll);
TO_INTEGER(ull, ull);
BOTH_EXACT(signed char, TO(2char_rz)(A));
BOTH_EXACT(uchar, TO(2uchar_rz)(A));

#define FROM_NUMBER(name, value)               \
  BOTH_EXACT(Real, FROM(name##2, _rn)(value)); \
  EXACT(Real, FROM(name##2, _rz)(value));      \
  EXACT(Real, FROM(name##2, _ru)(value));      \
  EXACT(Real, FROM(name##2, _rd)(value))
FROM_NUMBER(short, i);
FROM_NUMBER(ushort, u);
FROM_NUMBER(int, i);
FROM_NUMBER(uint, u);
FROM_NUMBER(ll, l);
FROM_NUMBER(ull, ul);
FROM_NUMBER(float, f);
BOTH_EXACT(Real, FROM(float2, )(f));
BOTH_EXACT(Real, FROM(float2, )(f* g));
BOTH_EXACT(Real, FROM(double2, )(x));
// Just beside a tie, where rounding to float first would go wrong.
BOTH_EXACT(Real, FROM(double2, )((double(float(A)) + float(B)) * (1 + 0x1p-40)));
BOTH_EXACT(float, TO(2float)(A));
BOTH_EXACT(short, TO(_as_short)(A));
BOTH_EXACT(unsigned short, TO(_as_ushort)(A));
BOTH_EXACT(Real, FROM(short_as_, )(i));

BOTH_EXACT(Pair, FROM(float2, 2_rn)(f));
BOTH_EXACT(Pair, FROM(floats2, 2_rn)(f, g));
BOTH_EXACT(Pair, FROM(float22, 2_rn)(make_float2(f, g)));
BOTH_EXACT(float2, TO(22float2)(AA));
BOTH_EXACT(Bits, mix(__low2float(AA), __high2float(AA), FROM(low2, )(AA), FROM(high2, )(AA)));
BOTH_EXACT(Bits, mix(FROM(low2, 2)(AA), FROM(high2, 2)(AA), __lowhigh2highlow(AA)));
BOTH_EXACT(Bits, mix(FROM(lows2, 2)(AA, BB), FROM(highs2, 2)(AA, BB), FROM(halves2, 2)(A, B)));
BOTH_EXACT(Bits, mix(DUPLICATE(A), MAKE_PAIR(A, B)));

// The types' own constructors, conversions and operators.
BOTH_EXACT(Bits, mix(Real(f), Real(x), Real(short(i)), Real(i), Real(u), Real(long(l)), Real(ul)));
BOTH_EXACT(Bits, mix(float(A), double(A), bool(A), uchar(A), (signed char)A, short(A)));
BOTH_EXACT(Bits, mix(int(A), unsigned(A), long(A), ll(A), ull(A), (unsigned short)A));
BOTH_EXACT(Bits, mix(Raw(A).x, Real(Raw{BITS[1]}), RawPair(AA).y, Pair(RawPair{BITS[1], BITS[2]})));
#define OPERATORS(T, a, b)                                                            \
  BOTH_EXACT(Bits, mix(a + b, a - b, a * b, +a, -a));                                 \
  BOTH_EXACT(T, a / b);                                                               \
  BOTH_EXACT(Bits, mix(a == b, a != b, a<b, a <= b, a> b, a >= b));                   \
  BOTH_EXACT(Bits, [this] {                                                           \
    T sum = a, difference = a, product = a, quotient = a, up = a, down = a;           \
    sum += b, difference -= b, product *= b, quotient /= b;                           \
    const T before_up = up++, before_down = down--;                                   \
    ++up, --down;                                                                     \
    return mix(sum, difference, product, quotient, before_up, before_down, up, down); \
  }())
OPERATORS(Real, A, B);
OPERATORS(Pair, AA, BB);

#define ARITHMETIC(name)              \
  BOTH_EXACT(Real, name(A, B));       \
  BOTH_EXACT(Real, name##_rn(A, B));  \
  BOTH_EXACT(Real, name##_sat(A, B)); \
  BOTH_EXACT(Pair, name##2(AA, BB));  \
  EXACT(Pair, name##2_rn(AA, BB));    \
  EXACT(Pair, name##2_sat(AA, BB))
ARITHMETIC(__hadd);
ARITHMETIC(__hsub);
ARITHMETIC(__hmul);
EXACT(Real, __hadd_rn(__hmul_rn(A, B), C));
EXACT(Pair, __hsub2_rn(__hmul2_rn(AA, BB), CC));
BOTH_EXACT(Real, __hdiv(A, B));
EXACT(Pair, __h2div(AA, BB));
EXACT(Real, __hfma(A, B, C));
EXACT(Real, __hfma_sat(A, B, C));
EXACT(Real, __hfma_relu(A, B, C));
EXACT(Pair, __hfma2(AA, BB, CC));
EXACT(Pair, __hfma2_sat(AA, BB, CC));
EXACT(Pair, __hfma2_relu(AA, BB, CC));
EXACT(Pair, __hcmadd(AA, BB, CC));
BOTH_EXACT(Bits, mix(__habs(A), __hneg(A), __habs2(AA), __hneg2(AA)));
BOTH_EXACT(int, __hisinf(A));
BOTH_EXACT(bool, __hisnan(A));
BOTH_EXACT(Pair, __hisnan2(AA));

// These promise the canonical NaN, so their bits are compared. On the host, NVIDIA's own _nan forms
// of bfloat16 do not order the two zeros as documented.
#define EXTREME(name)                                      \
  BOTH_EXACT(unsigned short, TO(_as_ushort)(name(A, B)));  \
  EXACT(unsigned short, TO(_as_ushort)(name##_nan(A, B))); \
  EXACT(Pair, name##2(AA, BB));                            \
  EXACT(Pair, name##2_nan(AA, BB))
EXTREME(__hmax);
EXTREME(__hmin);

#define COMPARISON(name)                                                                 \
  BOTH_EXACT(Bits, mix(__h##name(A, B), __h##name##2(AA, BB), __h##name##2_mask(AA, BB), \
                       __hb##name##2(AA, BB)))
#define ORDERED_AND_NOT(name) \
  COMPARISON(name);           \
  COMPARISON(name##u)
ORDERED_AND_NOT(eq);
ORDERED_AND_NOT(ne);
ORDERED_AND_NOT(lt);
ORDERED_AND_NOT(le);
ORDERED_AND_NOT(gt);
ORDERED_AND_NOT(ge);

#define FUNCTION(ulps, name)      \
  WITHIN(ulps, Real, h##name(A)); \
  WITHIN(ulps, Real, h2##name(BB).y)
FUNCTION(0, trunc);
FUNCTION(0, ceil);
FUNCTION(0, floor);
FUNCTION(0, rint);
FUNCTION(1, sqrt);
FUNCTION(1, rsqrt);
FUNCTION(1, rcp);
FUNCTION(1, log);
FUNCTION(1, log2);
FUNCTION(1, log10);
FUNCTION(1, exp);
FUNCTION(1, exp2);
FUNCTION(1, exp10);
FUNCTION(1, sin);
FUNCTION(1, cos);
FUNCTION(1, tanh);
FUNCTION(1, tanh_approx);

BOTH_EXACT(Bits, mix(CONSTANT(INF), CONSTANT(NAN), CONSTANT(MIN_DENORM), CONSTANT(MAX_NORMAL),
                     CONSTANT(NEG_ZERO), CONSTANT(ZERO), CONSTANT(ONE), sizeof(Real), alignof(Real),
                     sizeof(Pair), alignof(Pair)));

IN_BLOCKS(shuffles, 96) {
  return mix(__shfl_sync(~0u, A, 5), __shfl_down_sync(~0u, AA, 3), __shfl_up_sync(~0u, A, 1, 8),
             __shfl_xor_sync(~0u, AA, 16));
}

// Neighbours share a word, and each must keep its own sum.
IN_BLOCKS(atomic_sums, 96) {
  __shared__ Real single[4];
  __shared__ Pair pair;
  if (rank() < 4) single[rank()] = Real(0.5f), pair = Pair(Real(1), Real(2));
  __syncthreads();
  atomicAdd(&single[rank() % 3], Real(int(rank() % 3)));
  atomicAdd(&pair, Pair(Real(1), Real(-2)));
  __syncthreads();
  return mix(single[rank() % 4], pair);
}

__device__ Pair stored[192];
IN_BLOCKS(loads_and_stores, 96) {
  Pair* const mine = stored + blockIdx.x * 96 + rank();
  __stcg(mine, AA);
  __stwt(&mine->x, B);
  return mix(__ldcg(mine), __ldcv(&mine->y), __ldg(reinterpret_cast<const Real*>(BITS)));
}
