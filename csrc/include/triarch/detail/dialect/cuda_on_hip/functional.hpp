// The common part of <cuda/functional>.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/standard_library.hpp>

namespace cuda {

// A number is preferred to NaN.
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

// nvcc's host cannot see what a device's lambda returns, and clang's can.
template <class Result, class Function>
__host__ __device__ constexpr Function proclaim_return_type(Function function) {
  return function;
}

}  // namespace cuda
