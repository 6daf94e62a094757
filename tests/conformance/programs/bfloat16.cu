// __nv_bfloat16 and __nv_bfloat162.
#include <cuda_bf16.h>

using Real = __nv_bfloat16;
using Pair = __nv_bfloat162;
using Raw = __nv_bfloat16_raw;
using RawPair = __nv_bfloat162_raw;
#define EXPONENT_BITS 8
#define BITS bfloat_bits
#define TO(rest) __bfloat16##rest
#define FROM(before, after) __##before##bfloat16##after
#define DUPLICATE __bfloat162bfloat162
#define MAKE_PAIR make_bfloat162
#define CONSTANT(name) CUDART_##name##_BF16

#include "float16_checks.hpp"

BOTH_EXACT(Bits, mix(float(__half(A)), Real(__ushort_as_half(half_bits[0]))));
