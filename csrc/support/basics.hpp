// What the host and every device share.
#pragma once

#include <triarch/triarch.h>
#include <triarch/detail/backend.hpp>

#include <cstddef>
#include <cstdint>

#define TRIARCH_INLINE TRIARCH_HOST_DEVICE inline __attribute__((always_inline))

#if defined(TRIARCH_DEVICE_HIP) || defined(TRIARCH_DEVICE_CUDA)
#define TRIARCH_ON_DEVICE __device__
#else
#define TRIARCH_ON_DEVICE
#endif

#if defined(__clang__) || defined(__CUDA_ARCH__)
#define TRIARCH_UNROLL _Pragma("unroll")
#else
#define TRIARCH_UNROLL
#endif

namespace triarch::impl {

using Byte = unsigned char;

inline int bit_width(std::uint64_t value) {
  return value ? 64 - __builtin_clzll(value) : 0;
}

constexpr std::size_t blocks_for(std::size_t items, std::size_t per_block) {
  return (items + per_block - 1) / per_block;
}

// Reads a value that is needed once, so that it does not push others out of a GPU's cache.
template <class T>
TRIARCH_INLINE T read_once(const T* address) {
#if defined(__CUDA_ARCH__)
  return __ldcs(address);
#elif defined(__HIP_DEVICE_COMPILE__)
  return __builtin_nontemporal_load(address);
#else
  return *address;
#endif
}

}  // namespace triarch::impl
