// A sample sort, which needs no word with the host, and whose time hardly depends on the keys.
//
// 1. Random samples are sorted, and evenly spaced ones become splitters (tile_merge.hpp).
// 2. Each tile is copied aside in the order of its items' buckets (partition.hpp).
// 3. A block gathers each bucket from all tiles, and sorts it in shared memory (finish.hpp).
#pragma once

#include "backends/cuda_hip/executor.hpp"
#include "backends/cuda_hip/sample_sort/cargo.hpp"

namespace triarch::impl {

// A sort and what it moves. A key that lies in a column is read from that column's copy.
struct Load {
  unsigned count;
  Keys keys;
  Cargo cargo;

  int key_words() const { return keys.bytes() <= 8 ? 1 : keys.bytes() <= 16 ? 2 : 4; }
};

struct SortShape {
  unsigned levels;        // there are 2^levels buckets
  unsigned oversampling;  // samples for each
  unsigned tile, tile_blocks;
  unsigned capacity, bucket_threads;
};

// Nothing, if there are too many items for this device's shared memory.
std::optional<SortShape> shape_for(const DeviceExecutor& executor, const Load& load);

// With no scratch they only return how much they need.
std::size_t sample_sort(DeviceExecutor& executor, Load load, const SortShape& shape, Byte* scratch);
std::size_t tile_merge_sort(DeviceExecutor& executor, Load load, Byte* scratch);

}  // namespace triarch::impl
