// Defines a 16-bit type, its pair and their functions. It is included once for __half and once for
// __nv_bfloat16, with these macros, which it undefines. Their prefix is TRIARCH_DETAIL_.
//
//   FORMAT               the operations on its bits, from float16_formats.hpp
//   REAL, PAIR           the type, and the type of two
//   RAW, RAW_PAIR        their plain structures
//   OTHER                the other 16-bit type
//   NAME(before, after)  spells the type into a function's name, as in __float2half_rn
//   DUPLICATE            the function that makes a pair of one number
//   NO_CONVERSIONS       1 if the program has turned off CUDA's conversions of the type, else 0
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/float16_formats.hpp>

#include <type_traits>

// Short names for the headers below.
#pragma push_macro("Format")
#pragma push_macro("Real")
#pragma push_macro("Pair")
#undef Format
#undef Real
#undef Pair
#define Format TRIARCH_DETAIL_FORMAT
#define Real TRIARCH_DETAIL_REAL
#define Pair TRIARCH_DETAIL_PAIR
#define TRIARCH_DETAIL_BITS TRIARCH_DETAIL_NAME(__, _as_ushort)
#define TRIARCH_DETAIL_FROM_BITS TRIARCH_DETAIL_NAME(__ushort_as_, )

// Each of these headers needs the ones before it.
#include <triarch/detail/dialect/cuda_on_hip/float16_types.hpp>

#include <triarch/detail/dialect/cuda_on_hip/float16_conversions.hpp>

#include <triarch/detail/dialect/cuda_on_hip/float16_arithmetic.hpp>

#if defined(__HIP__)
#include <triarch/detail/dialect/cuda_on_hip/float16_device.hpp>
#endif

#pragma pop_macro("Pair")
#pragma pop_macro("Real")
#pragma pop_macro("Format")
#undef TRIARCH_DETAIL_FROM_BITS
#undef TRIARCH_DETAIL_BITS
#undef TRIARCH_DETAIL_NO_CONVERSIONS
#undef TRIARCH_DETAIL_DUPLICATE
#undef TRIARCH_DETAIL_NAME
#undef TRIARCH_DETAIL_OTHER
#undef TRIARCH_DETAIL_RAW_PAIR
#undef TRIARCH_DETAIL_RAW
#undef TRIARCH_DETAIL_PAIR
#undef TRIARCH_DETAIL_REAL
#undef TRIARCH_DETAIL_FORMAT
