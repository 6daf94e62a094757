// Copies each tile aside in the order of its items' buckets, and notes where each bucket starts.
#pragma once

#include "backends/cuda_hip/sample_sort/block.hpp"
#include "backends/cuda_hip/sample_sort/cargo.hpp"
#include "backends/cuda_hip/sample_sort/splitters.hpp"

namespace triarch::impl {

// An item's place in the copy is its slot. Its position is where it was in the input.
struct Partition {
  unsigned count, tile, tiles;
  Splitters splitters;
  std::uint16_t* origins;  // for each slot, the position within the tile
  // Where each bucket starts in each tile: the first eight buckets of all tiles, then the next.
  uint4* starts;
  Cargo cargo;

  __device__ unsigned size_of(unsigned t) const { return min(tile, count - t * tile); }

  // A bucket's items in a tile.
  struct Run {
    unsigned begin, size;
  };

  __device__ Run run_of(unsigned bucket, unsigned t) const {
    const auto start_of = [&](unsigned b) -> unsigned {
      return reinterpret_cast<const std::uint16_t*>(starts + b / 8 * tiles + t)[b % 8];
    };
    const unsigned begin = start_of(bucket);
    return {begin, ((bucket + 1) >> splitters.levels ? size_of(t) : start_of(bucket + 1)) - begin};
  }

  static std::size_t local_bytes(int words, unsigned buckets, unsigned tile) {
    return max_threads * Counters::bytes_per_thread + buckets * (8 * words + 4) + tile * 6;
  }
};

template <int Words>
__device__ bool is_above(const Splitters& tree, unsigned node, const WideKey<Words>& key,
                         unsigned position) {
  WideKey<Words> splitter;
  TRIARCH_UNROLL
  for (int w = 0; w < Words; ++w) splitter.word[w] = tree.words[w * tree.buckets() + node];
  return splitter.precedes(key, tree.positions[node] < position);
}

// Searches by the first word, which mostly decides. False if several splitters tie with a key.
template <int Words, int N>
__device__ bool find_buckets_quickly(const Splitters& tree, const WideKey<Words> (&keys)[N],
                                     const unsigned (&positions)[N], unsigned (&bucket)[N]) {
  TRIARCH_UNROLL
  for (int i = 0; i < N; ++i) bucket[i] = 1;
  for (unsigned level = 0; level < tree.levels; ++level) {
    TRIARCH_UNROLL
    for (int i = 0; i < N; ++i) bucket[i] += bucket[i] + (tree.words[bucket[i]] < keys[i].word[0]);
  }
  bool settled = true;
  TRIARCH_UNROLL
  for (int i = 0; i < N; ++i) {
    const unsigned node = bucket[i] >> __ffs(static_cast<int>(~bucket[i]));
    bucket[i] -= tree.buckets();
    if (tree.words[node] != keys[i].word[0] || !node) continue;
    if (!is_above(tree, node, keys[i], positions[i])) continue;
    settled &= tree.words[node_of(++bucket[i], tree.levels)] != keys[i].word[0];
  }
  return settled;
}

template <int Words, int N>
__device__ void find_buckets(const Splitters& tree, const WideKey<Words> (&keys)[N],
                             const unsigned (&positions)[N], unsigned (&bucket)[N]) {
  TRIARCH_UNROLL
  for (int i = 0; i < N; ++i) bucket[i] = 1;
  for (unsigned level = 0; level < tree.levels; ++level) {
    TRIARCH_UNROLL
    for (int i = 0; i < N; ++i)
      bucket[i] += bucket[i] + is_above(tree, bucket[i], keys[i], positions[i]);
  }
  TRIARCH_UNROLL
  for (int i = 0; i < N; ++i) bucket[i] -= tree.buckets();
}

template <int Words>
__global__ void TRIARCH_WHOLE_PROCESSOR(max_threads)
    partition_tiles(const Keys keys, const Partition job) {
  constexpr int depth = Words <= 2 ? 4 : 2;
  extern __shared__ Bytes16 local_memory[];
  const unsigned buckets = job.splitters.buckets();
  // Without this variable, clang at -O0 makes a constant of `counters`, which AMD's back end
  // cannot fill with an address in shared memory.
  auto* vectors = reinterpret_cast<uint4*>(local_memory);
  const Counters counters{vectors};
  Splitters tree = job.splitters;
  tree.words = reinterpret_cast<EncodedKey*>(counters.vectors + blockDim.x);
  tree.positions = reinterpret_cast<unsigned*>(tree.words + Words * buckets);
  unsigned* const tickets = tree.positions + buckets;  // an item's bucket, above its number there
  auto* const origin = reinterpret_cast<std::uint16_t*>(tickets + job.tile);

  for (unsigned node = thread_id(); node < buckets; node += block_size()) {
    tree.positions[node] = job.splitters.positions[node];
    TRIARCH_UNROLL
    for (int w = 0; w < Words; ++w) {
      tree.words[w * buckets + node] = job.splitters.words[w * buckets + node];
    }
  }
  unsigned tied = 0;  // for how many more rounds the quick search is not worth a try
  for (unsigned t = blockIdx.x; t < job.tiles; t += gridDim.x) {
    const unsigned start = t * job.tile, size = job.size_of(t);
    counters.clear();
    __syncthreads();
    const unsigned lane = thread_id() % lane_group;
    for (unsigned first = (thread_id() - lane) * depth + lane; first - lane < size;
         first += depth * block_size()) {
      unsigned items[depth], bucket[depth];
      TRIARCH_UNROLL
      for (int i = 0; i < depth; ++i) items[i] = start + min(first + i * lane_group, size - 1);
      WideKey<Words> wide[depth];
      load_wide_keys(keys, items, wide);
      if (!tied) tied = ballot_of_32(!find_buckets_quickly(tree, wide, items, bucket)) ? 8 : 0;
      if (tied) find_buckets(tree, wide, items, bucket), --tied;
      TRIARCH_UNROLL
      for (int i = 0; i < depth; ++i) {
        const unsigned item = first + i * lane_group;
        if (item < size) tickets[item] = bucket[i] << 16 | counters.take(bucket[i]);
      }
    }
    __syncthreads();
    counters.scan();
    if (thread_id() * Counters::per_thread < buckets) {
      job.starts[thread_id() * job.tiles + t] = counters.vectors[thread_id()];
    }
    _Pragma("unroll 4") for (unsigned item = thread_id(); item < size; item += blockDim.x) {
      const unsigned ticket = tickets[item];
      origin[counters[ticket >> 16] + (ticket & 0xffff)] = static_cast<std::uint16_t>(item);
    }
    __syncthreads();
    _Pragma("nounroll") for (int c = 0; c < job.cargo.count; ++c) {
      job.cargo.column[c].stage(start, size, [&](unsigned r) { return start + origin[r]; });
    }
    for (unsigned r = thread_id(); r < size; r += block_size()) job.origins[start + r] = origin[r];
  }
}

}  // namespace triarch::impl
