// Supplies what CUDA sources need on AMD besides renamed functions. This header is also compiled as
// C.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/runtime.h>
#include <triarch/detail/dialect/cuda_on_hip/vector_types.h>

#if defined(__cplusplus)
#include <triarch/detail/dialect/cuda_on_hip/overloads.hpp>
#include <triarch/detail/dialect/cuda_on_hip/textures.hpp>
#endif

#if defined(__HIP__)
// nvcc includes these standard headers implicitly.
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <utility>

#include <triarch/detail/dialect/cuda_on_hip/assertions.hpp>
#include <triarch/detail/dialect/cuda_on_hip/atomics.hpp>
#include <triarch/detail/dialect/cuda_on_hip/bessel.hpp>
#include <triarch/detail/dialect/cuda_on_hip/block.hpp>
#include <triarch/detail/dialect/cuda_on_hip/conversions.hpp>
#include <triarch/detail/dialect/cuda_on_hip/diagnostics.hpp>
#include <triarch/detail/dialect/cuda_on_hip/host_maths.hpp>
#include <triarch/detail/dialect/cuda_on_hip/integers.hpp>
#include <triarch/detail/dialect/cuda_on_hip/language.hpp>
#include <triarch/detail/dialect/cuda_on_hip/maths.hpp>
#include <triarch/detail/dialect/cuda_on_hip/memory.hpp>
#include <triarch/detail/dialect/cuda_on_hip/min_max.hpp>
#include <triarch/detail/dialect/cuda_on_hip/rounded_arithmetic.hpp>
#include <triarch/detail/dialect/cuda_on_hip/simd.hpp>
#include <triarch/detail/dialect/cuda_on_hip/unavailable.hpp>
#include <triarch/detail/dialect/cuda_on_hip/warp.hpp>
#endif
