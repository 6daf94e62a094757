// Supplies what HIP sources need on NVIDIA besides renamed functions. This header is also compiled
// as C.
#pragma once
#pragma GCC system_header

#include <assert.h>
#include <stdint.h>
#include <stdio.h>

#ifndef __HIP_PLATFORM_NVIDIA__
#define __HIP_PLATFORM_NVIDIA__
#endif
#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 4
#define HIP_VERSION_PATCH 0
#define HIP_VERSION 60400000
#define __hip_bfloat16 __nv_bfloat16
#define __hip_bfloat162 __nv_bfloat162
#define __hip_bfloat16_raw __nv_bfloat16_raw
#define __hip_bfloat162_raw __nv_bfloat162_raw
#define hip_bfloat16 __nv_bfloat16

#include <triarch/detail/dialect/hip_on_cuda/runtime.h>

#if defined(__cplusplus)
#include <triarch/detail/dialect/hip_on_cuda/vector_operators.hpp>
#endif

#if defined(__CUDACC__)
#include <triarch/detail/dialect/hip_on_cuda/atomics.hpp>
#include <triarch/detail/dialect/hip_on_cuda/integers.hpp>
#include <triarch/detail/dialect/hip_on_cuda/language.hpp>
#include <triarch/detail/dialect/hip_on_cuda/wave.hpp>
#endif
