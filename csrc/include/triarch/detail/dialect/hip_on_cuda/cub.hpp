// Makes hipcub:: mean CUB, with the names that hipCUB has kept and CUDA 13 has dropped.
#pragma once
#pragma GCC system_header

#include <cub/config.cuh>

#if defined(__CUDACC__)
#include <triarch/detail/dialect/hip_on_cuda/cub_warps.hpp>
#endif

#define HIPCUB_WARP_THREADS 32
#define HIPCUB_DEVICE_WARP_THREADS 32
#define HIPCUB_HOST_WARP_THREADS 32

namespace cub {}
namespace hipcub = cub;

#if CUB_VERSION >= 300000
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cuda/functional>

namespace cub {

using Sum = cuda::std::plus<>;
using Difference = cuda::std::minus<>;
using Division = cuda::std::divides<>;
using Equality = cuda::std::equal_to<>;
using Inequality = cuda::std::not_equal_to<>;

// These only compare, as hipCUB's do. From CUDA 13.2, cuda::maximum and cuda::minimum drop a NaN.
struct Max {
  template <class A, class B>
  __host__ __device__ constexpr cuda::std::common_type_t<A, B> operator()(const A& a,
                                                                          const B& b) const {
    return a < b ? b : a;
  }
};
struct Min {
  template <class A, class B>
  __host__ __device__ constexpr cuda::std::common_type_t<A, B> operator()(const A& a,
                                                                          const B& b) const {
    return a < b ? a : b;
  }
};

template <class T>
using CountingInputIterator = thrust::counting_iterator<T>;
template <class T>
using ConstantInputIterator = thrust::constant_iterator<T>;
template <class T, class Function, class Iterator>
using TransformInputIterator = thrust::transform_iterator<Function, Iterator, T, T>;

}  // namespace cub
#endif
