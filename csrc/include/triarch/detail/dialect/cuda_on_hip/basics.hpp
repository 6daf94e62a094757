// Helpers that the other headers of this folder share. The host compiler also reads this header, as
// C++11.
#pragma once
#pragma GCC system_header

#include <stdint.h>

#include <type_traits>

// These macros start each definition of a CUDA function. Where HIP or clang has a function of the
// same name and parameters, the enable_if attribute lets both exist, and makes a call choose ours.
#if defined(__HIP__)
#define TRIARCH_DETAIL_PREFERRED inline __attribute__((enable_if(true, "")))
#else
#define TRIARCH_DETAIL_PREFERRED inline
#endif
#define TRIARCH_DETAIL_DEVICE __device__ TRIARCH_DETAIL_PREFERRED
#define TRIARCH_DETAIL_HOST __host__ TRIARCH_DETAIL_PREFERRED
#define TRIARCH_DETAIL_BOTH __host__ __device__ TRIARCH_DETAIL_PREFERRED

namespace triarch {
namespace detail {
namespace dialect {

template <class To, class From>
__host__ __device__ To same_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From), "the two types have one size");
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

// Returns its argument, and hides from the optimiser where it came from. An operation on one side
// of this is never fused or regrouped with one on the other, whatever the compiler's options.
template <class T>
__host__ __device__ T opaque(T value) {
#if defined(__HIP_DEVICE_COMPILE__)
  asm("" : "+v"(value));
#else
  asm("" : "+m"(value));
#endif
  return value;
}

}  // namespace dialect
}  // namespace detail
}  // namespace triarch

// A short alias, for the functions that must be defined in the global namespace.
namespace triarch_cuda = triarch::detail::dialect;
