// The intrinsics that treat a word as two halfwords or four bytes, such as __vaddss4, and those for
// dynamic programming, such as __vimax3_s32. HIP has none of them.
#pragma once
#pragma GCC system_header

#include <limits>
#include <triarch/detail/dialect/cuda_on_hip/min_max.hpp>

namespace triarch::detail::dialect {

// Packs what `operation` gives for each Part of the words. `operation` receives the parts after
// integer promotion.
template <class Part, class Operation>
__host__ __device__ unsigned each_part(Operation operation, unsigned a, unsigned b = 0,
                                       unsigned c = 0) {
  unsigned packed = 0;
#pragma unroll
  for (unsigned at = 0; at < 32; at += 8 * sizeof(Part)) {
    const std::make_unsigned_t<Part> part =
        operation(+Part(a >> at), +Part(b >> at), +Part(c >> at));
    packed |= unsigned{part} << at;
  }
  return packed;
}

template <class Part>
__host__ __device__ int saturate(int value) {
  return ::max(::min(value, +std::numeric_limits<Part>::max()), +std::numeric_limits<Part>::min());
}

// Returns the sum of the parts, taken as unsigned.
template <class Part>
__device__ unsigned sum_of_parts(unsigned word) {
  unsigned sum = 0;
  for (unsigned at = 0; at < 32; at += 8 * sizeof(Part))
    sum += std::make_unsigned_t<Part>(word >> at);
  return sum;
}

}  // namespace triarch::detail::dialect

// `result` is an expression of the parts a, b and c, and of their type, Part.
#define TRIARCH_DETAIL_PARTS(T, result, ...) \
  using Part = T;                            \
  return triarch_cuda::each_part<Part>([](auto a, auto b, auto c) { return result; }, __VA_ARGS__);

// These define name2 and name4. `sign` is nothing for signed parts, and u for unsigned ones.
#define TRIARCH_DETAIL_UNARY(name, result)                                      \
  TRIARCH_DETAIL_DEVICE unsigned name##2(unsigned x){TRIARCH_DETAIL_PARTS(      \
      int16_t, result, x)} TRIARCH_DETAIL_DEVICE unsigned name##4(unsigned x) { \
    TRIARCH_DETAIL_PARTS(int8_t, result, x)                                     \
  }
#define TRIARCH_DETAIL_BINARY(name, sign, result)                                        \
  TRIARCH_DETAIL_DEVICE unsigned name##2(unsigned x, unsigned y){TRIARCH_DETAIL_PARTS(   \
      sign##int16_t, result, x, y)} TRIARCH_DETAIL_DEVICE unsigned name##4(unsigned x,   \
                                                                           unsigned y) { \
    TRIARCH_DETAIL_PARTS(sign##int8_t, result, x, y)                                     \
  }
#define TRIARCH_DETAIL_EITHER_SIGN(name, result) \
  TRIARCH_DETAIL_BINARY(name##s, , result) TRIARCH_DETAIL_BINARY(name##u, u, result)
#define TRIARCH_DETAIL_ORDER(name, op)                \
  TRIARCH_DETAIL_EITHER_SIGN(__vcmp##name, -(a op b)) \
  TRIARCH_DETAIL_EITHER_SIGN(__vset##name, a op b)

TRIARCH_DETAIL_UNARY(__vabs, __builtin_abs(a))
TRIARCH_DETAIL_UNARY(__vabsss, triarch_cuda::saturate<Part>(__builtin_abs(a)))
TRIARCH_DETAIL_UNARY(__vneg, -a)
TRIARCH_DETAIL_UNARY(__vnegss, triarch_cuda::saturate<Part>(-a))
TRIARCH_DETAIL_BINARY(__vadd, u, a + b)
TRIARCH_DETAIL_BINARY(__vaddss, , triarch_cuda::saturate<Part>(a + b))
TRIARCH_DETAIL_BINARY(__vaddus, u, triarch_cuda::saturate<Part>(a + b))
TRIARCH_DETAIL_BINARY(__vsub, u, a - b)
TRIARCH_DETAIL_BINARY(__vsubss, , triarch_cuda::saturate<Part>(a - b))
TRIARCH_DETAIL_BINARY(__vsubus, u, triarch_cuda::saturate<Part>(a - b))
TRIARCH_DETAIL_BINARY(__vhaddu, u, (a + b) >> 1)
// An average that ends in .5 is rounded away from zero.
TRIARCH_DETAIL_EITHER_SIGN(__vavg, (a + b + (a + b >= 0)) >> 1)
TRIARCH_DETAIL_EITHER_SIGN(__vabsdiff, __builtin_abs(a - b))
TRIARCH_DETAIL_EITHER_SIGN(__vmax, ::max(a, b))
TRIARCH_DETAIL_EITHER_SIGN(__vmin, ::min(a, b))
TRIARCH_DETAIL_BINARY(__vcmpeq, u, -(a == b))
TRIARCH_DETAIL_BINARY(__vcmpne, u, -(a != b))
TRIARCH_DETAIL_BINARY(__vseteq, u, a == b)
TRIARCH_DETAIL_BINARY(__vsetne, u, a != b)
TRIARCH_DETAIL_ORDER(ge, >=)
TRIARCH_DETAIL_ORDER(gt, >)
TRIARCH_DETAIL_ORDER(le, <=)
TRIARCH_DETAIL_ORDER(lt, <)

#define TRIARCH_DETAIL_SUM_OF_DIFFERENCES(suffix, Part)                   \
  TRIARCH_DETAIL_DEVICE unsigned __vsad##suffix(unsigned x, unsigned y) { \
    return triarch_cuda::sum_of_parts<Part>(__vabsdiff##suffix(x, y));    \
  }
TRIARCH_DETAIL_SUM_OF_DIFFERENCES(s2, int16_t)
TRIARCH_DETAIL_SUM_OF_DIFFERENCES(u2, int16_t)
TRIARCH_DETAIL_SUM_OF_DIFFERENCES(s4, int8_t)
TRIARCH_DETAIL_SUM_OF_DIFFERENCES(u4, int8_t)

// In the macros below, `pick` is min or max, `op` is the comparison that is true where `pick` takes
// its first operand, and `floor` is applied to the result.
#define TRIARCH_DETAIL_OF_THREE(pick, suffix, Word, T, floor)                                  \
  TRIARCH_DETAIL_BOTH Word __vi##pick##3##suffix(Word x, Word y, Word z){TRIARCH_DETAIL_PARTS( \
      T, floor(::pick(::pick(a, b), c)), x, y,                                                 \
      z)} TRIARCH_DETAIL_BOTH Word __viadd##pick##suffix(Word x, Word y, Word z) {             \
    TRIARCH_DETAIL_PARTS(T, floor(::pick(+Part(unsigned(a) + b), c)), x, y, z)                 \
  }
#define TRIARCH_DETAIL_RELU(value) ::max(value, 0)
#define TRIARCH_DETAIL_WITH_RELU(pick, suffix, Word, T)                      \
  TRIARCH_DETAIL_OF_THREE(pick, suffix, Word, T, )                           \
  TRIARCH_DETAIL_OF_THREE(pick, suffix##_relu, Word, T, TRIARCH_DETAIL_RELU) \
  TRIARCH_DETAIL_BOTH Word __vi##pick##suffix##_relu(Word x, Word y) {       \
    return __vi##pick##3##suffix##_relu(x, y, y);                            \
  }
#define TRIARCH_DETAIL_WITH_FLAGS(pick, op, letter, Word, Half)                                 \
  TRIARCH_DETAIL_BOTH Word __vib##pick##_##letter##32(Word x, Word y, bool* first) {            \
    *first = x op y;                                                                            \
    return ::pick(x, y);                                                                        \
  }                                                                                             \
  TRIARCH_DETAIL_BOTH unsigned __vib##pick##_##letter##16x2(unsigned x, unsigned y, bool* high, \
                                                            bool* low) {                        \
    *high = Half(x >> 16) op Half(y >> 16), *low = Half(x) op Half(y);                          \
    TRIARCH_DETAIL_PARTS(Half, ::pick(a, b), x, y)                                              \
  }
#define TRIARCH_DETAIL_DYNAMIC_PROGRAMMING(pick, op)          \
  TRIARCH_DETAIL_WITH_RELU(pick, _s32, int, int32_t)          \
  TRIARCH_DETAIL_WITH_RELU(pick, _s16x2, unsigned, int16_t)   \
  TRIARCH_DETAIL_OF_THREE(pick, _u32, unsigned, uint32_t, )   \
  TRIARCH_DETAIL_OF_THREE(pick, _u16x2, unsigned, uint16_t, ) \
  TRIARCH_DETAIL_WITH_FLAGS(pick, op, s, int, int16_t)        \
  TRIARCH_DETAIL_WITH_FLAGS(pick, op, u, unsigned, uint16_t)
TRIARCH_DETAIL_DYNAMIC_PROGRAMMING(max, >=)
TRIARCH_DETAIL_DYNAMIC_PROGRAMMING(min, <=)

#undef TRIARCH_DETAIL_DYNAMIC_PROGRAMMING
#undef TRIARCH_DETAIL_WITH_FLAGS
#undef TRIARCH_DETAIL_WITH_RELU
#undef TRIARCH_DETAIL_RELU
#undef TRIARCH_DETAIL_OF_THREE
#undef TRIARCH_DETAIL_SUM_OF_DIFFERENCES
#undef TRIARCH_DETAIL_ORDER
#undef TRIARCH_DETAIL_EITHER_SIGN
#undef TRIARCH_DETAIL_BINARY
#undef TRIARCH_DETAIL_UNARY
#undef TRIARCH_DETAIL_PARTS
