// Arithmetic, comparisons and operators of a 16-bit type and its pair. See float16.hpp.
#pragma GCC system_header

namespace triarch {
namespace detail {
namespace dialect {

// Clamps to [0, 1], and NaN to 0.
__host__ __device__ inline Real saturated(Real a) {
  return float(a) > 1 ? Real(1.0f) : float(a) > 0 ? a : Real(0.0f);
}
__host__ __device__ inline Pair saturated(Pair a) {
  return {saturated(a.x), saturated(a.y)};
}

__host__ __device__ inline Real unfused(Real a) {
  return TRIARCH_DETAIL_FROM_BITS(opaque<unsigned>(TRIARCH_DETAIL_BITS(a)));
}
__host__ __device__ inline Pair unfused(Pair a) {
  return same_bits<Pair>(opaque(same_bits<uint32_t>(a)));
}

}  // namespace dialect
}  // namespace detail
}  // namespace triarch

// Applies one of the format's operations to the bits of a and b.
#define TRIARCH_DETAIL_ON_BITS(operation, ...) \
  TRIARCH_DETAIL_FROM_BITS(operation(__VA_ARGS__ TRIARCH_DETAIL_BITS(a), TRIARCH_DETAIL_BITS(b)))
// Defines a function of two numbers, and its form for pairs, which applies it to both halves.
#define TRIARCH_DETAIL_BINARY(name, of_pairs, result) \
  TRIARCH_DETAIL_BOTH Real name(Real a, Real b) {     \
    return result;                                    \
  }                                                   \
  TRIARCH_DETAIL_BOTH Pair of_pairs(Pair a, Pair b) { \
    return {name(a.x, b.x), name(a.y, b.y)};          \
  }

// As in CUDA, only the forms with _rn are never fused.
#define TRIARCH_DETAIL_VARIANTS(T, name)                                                    \
  TRIARCH_DETAIL_BOTH T name##_sat(T a, T b) {                                              \
    return triarch_cuda::saturated(name(a, b));                                             \
  }                                                                                         \
  TRIARCH_DETAIL_BOTH T name##_rn(T a, T b) {                                               \
    return triarch_cuda::unfused(name(triarch_cuda::unfused(a), triarch_cuda::unfused(b))); \
  }
// Defines the basic arithmetic, which treats a number or a pair as one Word. `signs` is the mask of
// its sign bits.
#define TRIARCH_DETAIL_BASICS(T, two, Word, signs)                                         \
  TRIARCH_DETAIL_BOTH T __habs##two(T a) {                                                 \
    return TRIARCH_DETAIL_AS(T, Word(TRIARCH_DETAIL_AS(Word, a) & ~signs));                \
  }                                                                                        \
  TRIARCH_DETAIL_BOTH T __hneg##two(T a) {                                                 \
    return TRIARCH_DETAIL_AS(T, Word(TRIARCH_DETAIL_AS(Word, a) ^ signs));                 \
  }                                                                                        \
  TRIARCH_DETAIL_BOTH T __hadd##two(T a, T b) {                                            \
    return TRIARCH_DETAIL_AS(                                                              \
        T, Format::add##two(TRIARCH_DETAIL_AS(Word, a), TRIARCH_DETAIL_AS(Word, b)));      \
  }                                                                                        \
  TRIARCH_DETAIL_BOTH T __hmul##two(T a, T b) {                                            \
    return TRIARCH_DETAIL_AS(                                                              \
        T, Format::multiply##two(TRIARCH_DETAIL_AS(Word, a), TRIARCH_DETAIL_AS(Word, b))); \
  }                                                                                        \
  TRIARCH_DETAIL_BOTH T __hsub##two(T a, T b) {                                            \
    return __hadd##two(a, __hneg##two(b));                                                 \
  }                                                                                        \
  TRIARCH_DETAIL_VARIANTS(T, __hadd##two)                                                  \
  TRIARCH_DETAIL_VARIANTS(T, __hsub##two)                                                  \
  TRIARCH_DETAIL_VARIANTS(T, __hmul##two)
#define TRIARCH_DETAIL_AS(T, value) triarch_cuda::same_bits<T>(value)
TRIARCH_DETAIL_BASICS(Real, , uint16_t, 0x8000u)
TRIARCH_DETAIL_BASICS(Pair, 2, uint32_t, 0x80008000u)
TRIARCH_DETAIL_BINARY(__hdiv, __h2div, TRIARCH_DETAIL_ON_BITS(Format::divide, ))

TRIARCH_DETAIL_BOTH bool __hisnan(Real a) {
  return (TRIARCH_DETAIL_BITS(a) & 0x7fff) > Format::infinity;
}
TRIARCH_DETAIL_BOTH Pair __hisnan2(Pair a) {
  return {float(__hisnan(a.x)), float(__hisnan(a.y))};
}
TRIARCH_DETAIL_BOTH int __hisinf(Real a) {
  return (TRIARCH_DETAIL_BITS(a) == Format::infinity) -
         (TRIARCH_DETAIL_BITS(__hneg(a)) == Format::infinity);
}

#define TRIARCH_DETAIL_EXTREME(name, larger)                                             \
  TRIARCH_DETAIL_BINARY(name, name##2,                                                   \
                        TRIARCH_DETAIL_ON_BITS(triarch_cuda::extreme<Format>, larger, )) \
  TRIARCH_DETAIL_BINARY(name##_nan, name##2_nan,                                         \
                        __hisnan(a) || __hisnan(b)                                       \
                            ? TRIARCH_DETAIL_FROM_BITS(triarch_cuda::canonical_nan)      \
                            : name(a, b))
TRIARCH_DETAIL_EXTREME(__hmax, true)
TRIARCH_DETAIL_EXTREME(__hmin, false)

// Defines a comparison from `holds`, an expression of the floats x and y. There is one form for
// numbers, and three for pairs, which return a pair, a mask and one bool.
#define TRIARCH_DETAIL_COMPARISON(name, holds)                                \
  TRIARCH_DETAIL_BOTH bool __h##name(Real a, Real b) {                        \
    const float x = a, y = b;                                                 \
    return holds;                                                             \
  }                                                                           \
  TRIARCH_DETAIL_BOTH Pair __h##name##2(Pair a, Pair b) {                     \
    return {float(__h##name(a.x, b.x)), float(__h##name(a.y, b.y))};          \
  }                                                                           \
  TRIARCH_DETAIL_BOTH unsigned __h##name##2_mask(Pair a, Pair b) {            \
    return 0xffffu * __h##name(a.x, b.x) | 0xffff0000u * __h##name(a.y, b.y); \
  }                                                                           \
  TRIARCH_DETAIL_BOTH bool __hb##name##2(Pair a, Pair b) {                    \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                        \
  }
// Defines an ordered comparison, which is false for NaN, and the unordered one, whose name ends in
// u and which is true for NaN.
#define TRIARCH_DETAIL_ORDER(name, holds) \
  TRIARCH_DETAIL_COMPARISON(name, holds)  \
  TRIARCH_DETAIL_COMPARISON(name##u, holds || __builtin_isunordered(x, y))
TRIARCH_DETAIL_ORDER(eq, x == y)
TRIARCH_DETAIL_ORDER(ne, __builtin_islessgreater(x, y))
TRIARCH_DETAIL_ORDER(lt, x < y)
TRIARCH_DETAIL_ORDER(le, x <= y)
TRIARCH_DETAIL_ORDER(gt, x > y)
TRIARCH_DETAIL_ORDER(ge, x >= y)

// The operators are templates, so a program that has turned CUDA's operators off can define its
// own, which take precedence.
#define TRIARCH_DETAIL_OPERATOR \
  template <int = 0>            \
  __host__ __device__
#define TRIARCH_DETAIL_ARITHMETIC(T, op, function)                 \
  TRIARCH_DETAIL_OPERATOR T operator op(const T& a, const T& b) {  \
    return function(a, b);                                         \
  }                                                                \
  TRIARCH_DETAIL_OPERATOR T& operator op## = (T & a, const T& b) { \
    return a = function(a, b);                                     \
  }
#define TRIARCH_DETAIL_RELATION(T, op, function)                     \
  TRIARCH_DETAIL_OPERATOR bool operator op(const T& a, const T& b) { \
    return function(a, b);                                           \
  }
#define TRIARCH_DETAIL_STEP(T, op, function, one)    \
  TRIARCH_DETAIL_OPERATOR T& operator op(T& a) {     \
    return a = function(a, one);                     \
  }                                                  \
  TRIARCH_DETAIL_OPERATOR T operator op(T& a, int) { \
    const T before = a;                              \
    a = function(a, one);                            \
    return before;                                   \
  }
// For pairs `two` is 2 and `both` is b, as in __hbeq2. For single numbers they are empty.
#define TRIARCH_DETAIL_OPERATORS(T, two, both, one)   \
  TRIARCH_DETAIL_ARITHMETIC(T, +, __hadd##two)        \
  TRIARCH_DETAIL_ARITHMETIC(T, -, __hsub##two)        \
  TRIARCH_DETAIL_ARITHMETIC(T, *, __hmul##two)        \
  TRIARCH_DETAIL_ARITHMETIC(T, /, __h##two##div)      \
  TRIARCH_DETAIL_STEP(T, ++, __hadd##two, one)        \
  TRIARCH_DETAIL_STEP(T, --, __hsub##two, one)        \
  TRIARCH_DETAIL_OPERATOR T operator+(const T& a) {   \
    return a;                                         \
  }                                                   \
  TRIARCH_DETAIL_OPERATOR T operator-(const T& a) {   \
    return __hneg##two(a);                            \
  }                                                   \
  TRIARCH_DETAIL_RELATION(T, ==, __h##both##eq##two)  \
  TRIARCH_DETAIL_RELATION(T, !=, __h##both##neu##two) \
  TRIARCH_DETAIL_RELATION(T, <, __h##both##lt##two)   \
  TRIARCH_DETAIL_RELATION(T, <=, __h##both##le##two)  \
  TRIARCH_DETAIL_RELATION(T, >, __h##both##gt##two)   \
  TRIARCH_DETAIL_RELATION(T, >=, __h##both##ge##two)
TRIARCH_DETAIL_OPERATORS(Real, , , Real(1.0f))
TRIARCH_DETAIL_OPERATORS(Pair, 2, b, Pair(1.0f, 1.0f))

#undef TRIARCH_DETAIL_OPERATORS
#undef TRIARCH_DETAIL_STEP
#undef TRIARCH_DETAIL_RELATION
#undef TRIARCH_DETAIL_ARITHMETIC
#undef TRIARCH_DETAIL_OPERATOR
#undef TRIARCH_DETAIL_ORDER
#undef TRIARCH_DETAIL_COMPARISON
#undef TRIARCH_DETAIL_EXTREME
#undef TRIARCH_DETAIL_AS
#undef TRIARCH_DETAIL_BASICS
#undef TRIARCH_DETAIL_VARIANTS
#undef TRIARCH_DETAIL_ON_BITS
#undef TRIARCH_DETAIL_BINARY
