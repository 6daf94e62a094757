// The common part of <cuda/functional>.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/standard_library.hpp>

namespace cuda {

// Defines cuda::maximum or cuda::minimum, which prefer a number to NaN.
#define TRIARCH_DETAIL_CHOICE(name, ...)                                                  \
  template <class T = void>                                                               \
  struct name {                                                                           \
    __host__ __device__ constexpr T operator()(const T& a, const T& b) const {            \
      return __VA_ARGS__;                                                                 \
    }                                                                                     \
  };                                                                                      \
  template <>                                                                             \
  struct name<void> {                                                                     \
    template <class A, class B>                                                           \
    __host__ __device__ constexpr ::std::common_type_t<A, B> operator()(A a, B b) const { \
      return __VA_ARGS__;                                                                 \
    }                                                                                     \
  };
TRIARCH_DETAIL_CHOICE(maximum, a < b || a != a ? b : a)
TRIARCH_DETAIL_CHOICE(minimum, a < b || b != b ? a : b)
#undef TRIARCH_DETAIL_CHOICE

// Returns the function unchanged. nvcc's host pass cannot see a device lambda's return type, but
// clang's can.
template <class Result, class Function>
__host__ __device__ constexpr Function proclaim_return_type(Function function) {
  return function;
}

}  // namespace cuda
