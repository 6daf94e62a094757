// The functions on bits that HIP has and CUDA lacks.
#pragma once
#pragma GCC system_header

__device__ inline unsigned __bitextract_u32(unsigned bits, unsigned offset, unsigned width) {
  return bits >> offset % 32 & ((1u << width % 32) - 1);
}

__device__ inline uint64_t __bitextract_u64(uint64_t bits, unsigned offset, unsigned width) {
  return bits >> offset % 64 & ((uint64_t{1} << width % 64) - 1);
}

__device__ inline unsigned __bitinsert_u32(unsigned bits, unsigned field, unsigned offset,
                                           unsigned width) {
  const unsigned mask = ((1u << width % 32) - 1) << offset % 32;
  return (bits & ~mask) | (field << offset % 32 & mask);
}

__device__ inline uint64_t __bitinsert_u64(uint64_t bits, uint64_t field, unsigned offset,
                                           unsigned width) {
  const uint64_t mask = ((uint64_t{1} << width % 64) - 1) << offset % 64;
  return (bits & ~mask) | (field << offset % 64 & mask);
}

__device__ inline int __fns32(uint64_t mask, unsigned base, int offset) {
  return __fns(mask, base, offset);
}
