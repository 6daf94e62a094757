// CUDA's qualifiers and built-in variables, and the macros that tell what is being compiled.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/vector_types.h>

// Adds a conversion to uint3, because HIP's built-in index variables convert only to dim3.
template <class OfHip>
struct triarch_detail_index : OfHip {
  __device__ operator uint3() const { return {this->x, this->y, this->z}; }
};
#define TRIARCH_DETAIL_INDEX(name) \
  extern const __device__ __attribute__((weak)) triarch_detail_index<__hip_builtin_##name##_t> name
TRIARCH_DETAIL_INDEX(threadIdx);
TRIARCH_DETAIL_INDEX(blockIdx);
TRIARCH_DETAIL_INDEX(blockDim);
TRIARCH_DETAIL_INDEX(gridDim);
#undef TRIARCH_DETAIL_INDEX

namespace triarch::detail::dialect {

// Converts the second argument of __launch_bounds__. CUDA's counts blocks on a multiprocessor, and
// HIP's counts waves on each of its four SIMD units. Every AMD GPU holds at least eight waves on a
// SIMD unit.
constexpr int waves_per_unit(int threads, int blocks) {
  const int waves = (blocks * ((threads + 63) / 64) + 3) / 4;
  return waves < 1 ? 1 : waves > 8 ? 8 : waves;
}

}  // namespace triarch::detail::dialect

#undef launch_bounds_impl1
#define launch_bounds_impl1(threads, blocks)              \
  __attribute__((amdgpu_flat_work_group_size(1, threads), \
                 amdgpu_waves_per_eu(::triarch_cuda::waves_per_unit(threads, blocks))))
// The third argument of __launch_bounds__ is dropped: it is for clusters of blocks, which AMD
// lacks.
#undef __launch_bounds__
#define TRIARCH_DETAIL_TWO_BOUNDS(threads, blocks, ...) launch_bounds_impl1(threads, blocks)
#define TRIARCH_DETAIL_FOURTH(a, b, c, fourth, ...) fourth
#define __launch_bounds__(...)                                                       \
  TRIARCH_DETAIL_FOURTH(__VA_ARGS__, TRIARCH_DETAIL_TWO_BOUNDS, launch_bounds_impl1, \
                        launch_bounds_impl0, )(__VA_ARGS__)

#define __builtin_align__(bytes) __align__(bytes)
// These two qualifiers are ignored, because they change only a kernel's speed.
#define __grid_constant__
#define __maxnreg__(registers)

// Here only a macro, and no compiler option, has asked for per-thread default streams. The compiler
// still ends each <<<>>> with a call of hipLaunchKernel, so the translation unit defines that
// symbol locally and forwards to the per-thread form.
#if defined(TRIARCH_DETAIL_COMPILER_KNOWS_ONE_STREAM) && !defined(__HIP_DEVICE_COMPILE__)
static hipError_t triarch_hip_launch(const void*, dim3, dim3, void**, size_t,
                                     hipStream_t) __asm__("hipLaunchKernel");
__attribute__((used)) static hipError_t triarch_hip_launch(const void* kernel, dim3 grid,
                                                           dim3 block, void** arguments,
                                                           size_t shared, hipStream_t stream) {
  return hipLaunchKernel_spt(kernel, grid, block, arguments, shared, stream);
}
#endif

// HIP's header leaks these macros.
#undef MASK1
#undef MASK2

#if !defined(__CUDACC__)
#define __CUDACC__ 1
#endif
#if !defined(__NVCC__)
#define __NVCC__ 1
#endif
#if defined(__CLANG_RDC__)
#define __CUDACC_RDC__ 1
#endif
#if defined(HIP_API_PER_THREAD_DEFAULT_STREAM) && !defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#define CUDA_API_PER_THREAD_DEFAULT_STREAM 1
#endif
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#define __CUDA_ARCH_LIST__ 700
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#if defined(__HIP_DEVICE_COMPILE__)
#define __CUDA_ARCH__ 700
static_assert(__CUDA_ARCH__ == 10 * TRIARCH_DETAIL_CAPABILITY, "the host is told the same");
#endif
