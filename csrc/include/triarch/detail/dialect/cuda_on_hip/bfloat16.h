// CUDA's <cuda_bf16.h>. Its type also replaces both of HIP's bfloat16 types, so that rocPRIM and
// hipCUB can sort and reduce it. In C, this header defines only the raw types.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/half.h>

typedef struct __nv_bfloat16_raw {
  unsigned short x;
} __nv_bfloat16_raw;
typedef struct __attribute__((aligned(4))) __nv_bfloat162_raw {
  unsigned short x, y;
} __nv_bfloat162_raw;

#if defined(__cplusplus)
#define TRIARCH_DETAIL_FORMAT triarch_cuda::Bfloat16
#define TRIARCH_DETAIL_REAL __nv_bfloat16
#define TRIARCH_DETAIL_PAIR __nv_bfloat162
#define TRIARCH_DETAIL_RAW __nv_bfloat16_raw
#define TRIARCH_DETAIL_RAW_PAIR __nv_bfloat162_raw
#define TRIARCH_DETAIL_OTHER __half
#define TRIARCH_DETAIL_NAME(before, after) before##bfloat16##after
#define TRIARCH_DETAIL_DUPLICATE __bfloat162bfloat162
#if defined(__CUDA_NO_BFLOAT16_CONVERSIONS__)
#define TRIARCH_DETAIL_NO_CONVERSIONS 1
#else
#define TRIARCH_DETAIL_NO_CONVERSIONS 0
#endif
#include <triarch/detail/dialect/cuda_on_hip/float16.hpp>

__host__ __device__ inline __half::__half(__nv_bfloat16 other) : __half(float(other)) {}
__host__ __device__ inline __nv_bfloat16::__nv_bfloat16(__half other)
    : __nv_bfloat16(float(other)) {}

typedef __nv_bfloat16 nv_bfloat16, __hip_bfloat16, hip_bfloat16;
typedef __nv_bfloat162 nv_bfloat162, __hip_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#endif
