// The integer intrinsics that HIP lacks, or has with another type or result.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/basics.hpp>

// These return int, as CUDA's do. HIP's return unsigned, so a difference of two counts would never
// be negative.
TRIARCH_DETAIL_DEVICE int __popc(unsigned bits) {
  return __builtin_popcount(bits);
}
TRIARCH_DETAIL_DEVICE int __popcll(unsigned long long bits) {
  return __builtin_popcountll(bits);
}
TRIARCH_DETAIL_DEVICE int __ffs(int bits) {
  return __builtin_ffs(bits);
}
TRIARCH_DETAIL_DEVICE int __ffsll(long long bits) {
  return __builtin_ffsll(bits);
}

// Returns the position of the offset-th set bit from `base`, counting downwards if `offset` is
// negative.
TRIARCH_DETAIL_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : ~0u;
  const bool down = offset < 0;
  mask = down ? __builtin_bitreverse32(mask) & ~0u << (31 - base) : mask & ~0u << base;
  unsigned wanted = down ? 0u - offset : offset, position = 0;
  if (wanted > __builtin_popcount(mask)) return ~0u;
  for (unsigned half = 16; half; half /= 2) {
    const unsigned below = __builtin_popcount(mask >> position & ((1u << half) - 1));
    if (below < wanted) wanted -= below, position += half;
  }
  return down ? 31 - position : position;
}

TRIARCH_DETAIL_DEVICE int __hadd(int a, int b) {
  return (int64_t{a} + b) >> 1;
}
TRIARCH_DETAIL_DEVICE int __rhadd(int a, int b) {
  return (int64_t{a} + b + 1) >> 1;
}
TRIARCH_DETAIL_DEVICE unsigned __uhadd(unsigned a, unsigned b) {
  return (uint64_t{a} + b) >> 1;
}
TRIARCH_DETAIL_DEVICE unsigned __urhadd(unsigned a, unsigned b) {
  return (uint64_t{a} + b + 1) >> 1;
}

TRIARCH_DETAIL_DEVICE unsigned __umul24(unsigned a, unsigned b) {
  return (a & 0xffffff) * (b & 0xffffff);
}

TRIARCH_DETAIL_DEVICE unsigned __sad(int a, int b, unsigned sum) {
  return sum + (a > b ? unsigned(a) - b : unsigned(b) - a);
}

TRIARCH_DETAIL_BOTH unsigned short __nv_bswap16(unsigned short bytes) {
  return __builtin_bswap16(bytes);
}
TRIARCH_DETAIL_BOTH unsigned __nv_bswap32(unsigned bytes) {
  return __builtin_bswap32(bytes);
}
TRIARCH_DETAIL_BOTH unsigned long long __nv_bswap64(unsigned long long bytes) {
  return __builtin_bswap64(bytes);
}

// Dot products of bytes, and of two halfwords with two bytes. Each comes with the operands as
// vectors, and packed into words.
#define TRIARCH_DETAIL_PACKED_FORM(name, Word, First, Second)                                \
  TRIARCH_DETAIL_DEVICE Word name(Word a, Word b, Word sum) {                                \
    return name(triarch_cuda::same_bits<First>(a), triarch_cuda::same_bits<Second>(b), sum); \
  }
#define TRIARCH_DETAIL_DOT_PRODUCTS(Word, Halfwords, Bytes)               \
  TRIARCH_DETAIL_DEVICE Word __dp4a(Bytes a, Bytes b, Word sum) {         \
    return unsigned(sum) + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; \
  }                                                                       \
  TRIARCH_DETAIL_DEVICE Word __dp2a_lo(Halfwords a, Bytes b, Word sum) {  \
    return unsigned(sum) + a.x * b.x + a.y * b.y;                         \
  }                                                                       \
  TRIARCH_DETAIL_DEVICE Word __dp2a_hi(Halfwords a, Bytes b, Word sum) {  \
    return unsigned(sum) + a.x * b.z + a.y * b.w;                         \
  }                                                                       \
  TRIARCH_DETAIL_PACKED_FORM(__dp4a, Word, Bytes, Bytes)                  \
  TRIARCH_DETAIL_PACKED_FORM(__dp2a_lo, Word, Halfwords, Bytes)           \
  TRIARCH_DETAIL_PACKED_FORM(__dp2a_hi, Word, Halfwords, Bytes)
TRIARCH_DETAIL_DOT_PRODUCTS(int, short2, char4)
TRIARCH_DETAIL_DOT_PRODUCTS(unsigned, ushort2, uchar4)
#undef TRIARCH_DETAIL_DOT_PRODUCTS
#undef TRIARCH_DETAIL_PACKED_FORM
