// __half and __half2.
#include <cuda_fp16.h>

using Real = __half;
using Pair = __half2;
using Raw = __half_raw;
using RawPair = __half2_raw;
#define EXPONENT_BITS 5
#define BITS half_bits
#define TO(rest) __half##rest
#define FROM(before, after) __##before##half##after
#define DUPLICATE __half2half2
#define MAKE_PAIR make_half2
#define CONSTANT(name) CUDART_##name##_FP16

#include "float16_checks.hpp"
