// Makes 32-bit keys fit CUB's rising order, and restores them after its sort. For a falling order
// their bits are flipped. CUB orders NaNs by their bits, so they are set aside for one that is
// last.
#pragma once

#include "backends/cuda_hip/sample_sort/block.hpp"

namespace triarch::impl {

// A group of lanes takes each part of the keys.
struct Disguise {
  static constexpr unsigned block = 256, blocks = 1024, parts = blocks * block / lane_group;

  std::uint32_t* keys;
  std::size_t count;
  std::uint32_t flipped;
  std::uint32_t* nans;  // each part's, at its start; null for integers
  unsigned* nan_counts;

  __device__ static unsigned part() { return (blockIdx.x * block + threadIdx.x) / lane_group; }
  __device__ std::size_t part_size() const { return (count / parts / lane_group + 1) * lane_group; }

  // Flips the part's numbers. All lanes call `visit(position, bits, is_nan)`, in the keys' order.
  template <class Visit>
  __device__ void flip(const Visit& visit) const {
    constexpr unsigned depth = 8;
    const std::size_t start = part() * part_size(), end = min(start + part_size(), count);
    for (std::size_t first = start; first < end; first += depth * lane_group) {
      const std::size_t mine = first + threadIdx.x % lane_group;
      std::uint32_t bits[depth];
      TRIARCH_UNROLL
      for (unsigned d = 0; d < depth; ++d) {
        bits[d] = mine + d * lane_group < end ? keys[mine + d * lane_group] : 0;
      }
      TRIARCH_UNROLL
      for (unsigned d = 0; d < depth; ++d) {
        const std::size_t at = mine + d * lane_group;
        const bool is_nan = nans && bits[d] << 1 > 0xff000000;
        if (flipped && !is_nan && at < end) keys[at] = bits[d] ^ flipped;
        visit(at, bits[d], is_nan);
      }
    }
  }
};

static __global__ void __launch_bounds__(Disguise::block) disguise_keys(const Disguise job) {
  const unsigned lane = threadIdx.x % lane_group;
  unsigned found = 0;
  job.flip([&](std::size_t at, std::uint32_t bits, bool is_nan) {
    const unsigned votes = ballot_of_32(is_nan);
    if (is_nan) {
      job.nans[job.part() * job.part_size() + found + __popc(votes & ((1u << lane) - 1))] = bits;
      job.keys[at] = 0x7fffffff;
    }
    found += __popc(votes);
  });
  if (job.nans && lane == 0) job.nan_counts[job.part()] = found;
}

// The sort is stable, so the last keys stand for the NaNs in their first order.
static __global__ void __launch_bounds__(Disguise::block) restore_keys(const Disguise job) {
  if (job.flipped) job.flip([](std::size_t, std::uint32_t, bool) {});
  const unsigned lane = threadIdx.x % lane_group, part = job.part();
  if (!job.nans || !job.nan_counts[part]) return;
  unsigned from_here = 0;
  for (unsigned p = part + lane; p < job.parts; p += lane_group) from_here += job.nan_counts[p];
  std::uint32_t* const to = job.keys + job.count - sum_of_32(from_here);
  for (unsigned i = lane; i < job.nan_counts[part]; i += lane_group) {
    to[i] = job.nans[part * job.part_size() + i];
  }
}

}  // namespace triarch::impl
