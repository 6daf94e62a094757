// Every tuned number of the CPU's kernels. None of them changes a result. They were measured on an
// Intel Xeon with AVX-512, with benchmarks/run.py.
#pragma once

#include <cstddef>

namespace triarch::impl::policy {

// The least work, in items or numbers, that pays for one more thread.
struct Grain {
  static constexpr std::size_t sort = 16384, count = 1 << 17, scatter = 32768, loop = 4096;
  static constexpr std::size_t tasks_per_thread = 8;  // where the work may be uneven
};

struct QuickSort {
  // A sorting network takes up to this many vectors, which is half of AVX-512's registers.
  static constexpr int vectors_in_network = 16;
  // A partition reads this many vectors between its unpredictable choices of a side.
  static constexpr int vectors_per_step = 8;
  static constexpr std::size_t prefetched_bytes = 2048;  // how far ahead a partition prefetches
  // From `more_samples_from` items on, a better pivot is worth `sampled_vectors` of samples.
  static constexpr std::size_t more_samples_from = 8192;
  static constexpr int sampled_vectors = 4;
  // All threads share each partition until there are `parts_per_thread` parts for each thread.
  static constexpr std::size_t parts_per_thread = 2, shared_samples = 1023;
};

struct HostCounting {
  // Fewer 16-bit keys than this are widened and quicksorted, as the counters would take longer.
  static constexpr std::size_t least_16_bit_keys = 150000;
};

// The radix sort of words.
struct RadixSort {
  static constexpr std::size_t bytes_in_cache = 256 << 10;
  // A split has fewer bins than a pass in the cache, as memory sustains fewer streams of writes.
  static constexpr int split_bits = 8, widest_pass = 11;
  static constexpr std::size_t most_to_insert = 32;
  static constexpr int keys_per_batch = 16;
  static constexpr std::size_t prefetch_distance = 24;  // items, in the gather at the end
};

struct HostScatter {
  // The least and greatest row is noted for each block of this many contributions.
  static constexpr std::size_t block = 1024;
  // A thread gets its own copy of an output that fits its cache.
  static constexpr std::size_t most_private_bytes = 256 << 10;
  // Rows are prefetched this far ahead, unless the output fits the cache.
  static constexpr std::size_t prefetch_distance = 24, prefetch_from_bytes = 1 << 20;
  // From this many rows on, a row has so few contributions in a tile that branches mispredict.
  static constexpr std::size_t short_rows_from = 200;
};

}  // namespace triarch::impl::policy
