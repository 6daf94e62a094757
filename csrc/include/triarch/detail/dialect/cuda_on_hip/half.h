// CUDA's <cuda_fp16.h>. It also replaces HIP's header, whose conversions ignore their rounding
// modes and whose comparisons differ on NaN. In C, this header defines only the raw types.
#pragma once
#pragma GCC system_header

typedef struct __half_raw {
  unsigned short x;
} __half_raw;
typedef struct __attribute__((aligned(4))) __half2_raw {
  unsigned short x, y;
} __half2_raw;

#if !defined(__cplusplus)
typedef __half_raw __half;  // ROCm's libraries name this type in their C headers
#else
struct __nv_bfloat16;

#define TRIARCH_DETAIL_FORMAT triarch_cuda::Half
#define TRIARCH_DETAIL_REAL __half
#define TRIARCH_DETAIL_PAIR __half2
#define TRIARCH_DETAIL_RAW __half_raw
#define TRIARCH_DETAIL_RAW_PAIR __half2_raw
#define TRIARCH_DETAIL_OTHER __nv_bfloat16
#define TRIARCH_DETAIL_NAME(before, after) before##half##after
#define TRIARCH_DETAIL_DUPLICATE __half2half2
#if defined(__CUDA_NO_HALF_CONVERSIONS__)
#define TRIARCH_DETAIL_NO_CONVERSIONS 1
#else
#define TRIARCH_DETAIL_NO_CONVERSIONS 0
#endif
#include <triarch/detail/dialect/cuda_on_hip/float16.hpp>

typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#endif
