// The shared memory that the sample sort's kernels take, in bytes.
#pragma once

#include "backends/cuda_hip/payload.hpp"

namespace triarch::impl {

// partition_tiles keeps the counters, the tree of splitters, and each item's origin and rank in its
// bucket. The ranks' memory later holds a column, if a tile is reordered in place.
inline std::size_t bytes_to_partition(int words, unsigned buckets, unsigned tile,
                                      unsigned longest_item_in_place) {
  return max_threads * Counters::bytes_per_thread + buckets * (8 * words + 4) + 3 * cache_line +
         tile * (2 + std::max(4u, longest_item_in_place));
}

// finish_buckets keeps the counters, and each item's key word, slot, position and entry.
inline std::size_t bytes_to_finish(unsigned capacity, unsigned threads) {
  return threads * Counters::bytes_per_thread + capacity * (8 + 4 + 4 + 4);
}

}  // namespace triarch::impl
