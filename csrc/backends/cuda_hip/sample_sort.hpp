// The sorts that compare keys. They never wait for the host, and their time hardly depends on the
// keys. Few items are merged (sample_sort/tile_merge.hpp), and more get a sample sort:
//
// 1. Random samples are sorted by that merge, and evenly spaced ones become splitters.
// 2. Each tile is copied aside in the order of its items' buckets (sample_sort/partition.hpp).
// 3. A block gathers each bucket from all tiles, and sorts it in shared memory
//    (sample_sort/finish.hpp).
//
// The largest inputs are first split into segments by such splitters, with one pass of the radix
// sort (sample_sort/segments.hpp). The three steps then run for all segments at once.
#pragma once

#include "backends/cuda_hip/sorting.hpp"

namespace triarch::impl {

struct SampleShape {
  unsigned segments;          // 1 if the input is not split
  unsigned levels;            // each segment has 2^levels buckets
  unsigned oversampling = 0;  // samples for each bucket
  unsigned tile = 0, tile_blocks = 0;
  unsigned capacity = 0, bucket_threads = 0;  // of the block that sorts a bucket
};

class ComparisonSort {
 public:
  ComparisonSort(DeviceExecutor& executor, const Sorting& job);

  // Returns false if there are too many items for this device's shared memory.
  bool is_possible() const { return merges || shape; }
  void run() const;

  bool merges = false;
  std::optional<SampleShape> shape;

  // Returns the shape of a sort in segments, or nothing if the job cannot be split.
  std::optional<SampleShape> shape_in_segments() const;

 private:
  std::optional<SampleShape> shape_in_one_piece() const;
  unsigned most_in_a_bucket(unsigned threads) const;

  void sort(ScratchArrays& arrays, const Positions& order) const;

  DeviceExecutor& executor_;
  const Sorting& job_;
  // The payload is the job's arrays, if they can move with their keys. Otherwise the sort finds an
  // order first, and the payload is as many of the keys as are worth copying aside.
  Payload payload_{};
  bool finds_order_;
};

// Calls f with the number of 64-bit words that hold the keys, as a constant.
template <class F>
void with_words(int words, const F& f) {
  if (words == 1) return f(std::integral_constant<int, 1>());
  if (words == 2) return f(std::integral_constant<int, 2>());
  f(std::integral_constant<int, 4>());
}

}  // namespace triarch::impl
