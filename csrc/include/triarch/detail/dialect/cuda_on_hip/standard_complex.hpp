// <cuda/std/complex>. clang lets a kernel use the host's std::complex, which is aligned only as
// its parts are. CUDA's is aligned as a float2 or a double2.
#pragma once
#pragma GCC system_header

#include <complex>

#include <triarch/detail/dialect/cuda_on_hip/standard_library.hpp>

namespace cuda::std {

template <class T>
struct alignas(2 * sizeof(T)) complex : ::std::complex<T> {
  __host__ __device__ constexpr complex(T real = 0, T imaginary = 0)
      : ::std::complex<T>(real, imaginary) {}
  template <class U>
  __host__ __device__ constexpr complex(const ::std::complex<U>& other)
      : ::std::complex<T>(other.real(), other.imag()) {}
};

}  // namespace cuda::std
