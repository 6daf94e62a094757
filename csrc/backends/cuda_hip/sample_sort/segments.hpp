// Finds each item's segment, for the pass that splits a large input before it is sample-sorted.
#pragma once

#include "backends/cuda_hip/radix_sort.hpp"
#include "backends/cuda_hip/sample_sort/splitters.hpp"

namespace triarch::impl {

struct FindSegments {
  unsigned count;
  Splitters splitters;
  std::uint8_t* segments;
  unsigned* histogram;
};

template <int Words>
__global__ void __launch_bounds__(policy::Segments::threads)
    find_segments(const Keys keys, const FindSegments job) {
  constexpr unsigned depth = Words <= 2 ? 4 : 2, threads = policy::Segments::threads;
  __shared__ EncodedKey words[Words * radix_bins];
  __shared__ unsigned positions[radix_bins], counts[radix_bins];
  BucketFinder<Words> finder(job.splitters, words, positions);
  if (threadIdx.x < radix_bins) counts[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned start = blockIdx.x * threads * depth; start < job.count;
       start += gridDim.x * threads * depth) {
    unsigned items[depth], segment[depth];
    TRIARCH_UNROLL
    for (unsigned i = 0; i < depth; ++i) {
      items[i] = min(start + i * threads + threadIdx.x, job.count - 1);
    }
    finder.find(keys, items, segment);
    TRIARCH_UNROLL
    for (unsigned i = 0; i < depth; ++i) {
      if (start + i * threads + threadIdx.x >= job.count) break;
      job.segments[items[i]] = static_cast<std::uint8_t>(segment[i]);
      atomicAdd(counts + segment[i], 1u);
    }
  }
  __syncthreads();
  if (threadIdx.x < radix_bins) atomicAdd(job.histogram + threadIdx.x, counts[threadIdx.x]);
}

// Turns the histogram into the table of segments. It runs as one block, with a thread for each bin.
static __global__ void __launch_bounds__(radix_bins)
    list_segments(const unsigned* histogram, unsigned tile, Segment* segments) {
  const unsigned size = histogram[threadIdx.x], tiles = (size + tile - 1) / tile;
  segments[threadIdx.x] = {block_prefix(size).before, size, block_prefix(tiles).before, tiles};
}

}  // namespace triarch::impl
