// Copies each tile aside in the order of its items' buckets, and notes where each bucket starts.
// Segments have been copied aside already, and their tiles are put in that order where they are.
#pragma once

#include "backends/cuda_hip/payload.hpp"
#include "backends/cuda_hip/sample_sort/splitters.hpp"

namespace triarch::impl {

// An item's place in the copy is its slot. Its position is where it was before.
struct Partition {
  unsigned tile, tiles;  // a tile's length, and an upper bound on the number of tiles
  Segments segments;
  Splitters splitters;
  // For each slot, the position within the tile. Null if the payload has the positions.
  std::uint16_t* origins;
  // Where each bucket starts in each tile: the first eight buckets of all tiles, then the next.
  uint4* starts;
  Payload payload;

  __device__ unsigned size_of(const Segment& segment, unsigned t) const {
    return min(tile, segment.size - t * tile);
  }

  // A bucket's items in a tile.
  struct Run {
    unsigned begin, size;
  };

  __device__ Run run_of(const Segment& segment, unsigned bucket, unsigned t) const {
    const auto start_of = [&](unsigned b) -> unsigned {
      const uint4* const eight = starts + b / 8 * tiles + segment.first_tile + t;
      return reinterpret_cast<const std::uint16_t*>(eight)[b % 8];
    };
    const unsigned begin = start_of(bucket);
    const bool is_last = (bucket + 1) >> splitters.levels;
    return {begin, (is_last ? size_of(segment, t) : start_of(bucket + 1)) - begin};
  }
};

// Sets the copy's item `start + r` to its item `start + origin[r]`, by way of shared memory.
__device__ inline void reorder_in_place(const Column& column, unsigned start, unsigned size,
                                        const std::uint16_t* origin, Bytes16* memory) {
  column.load_tile(column.copy, start, size, memory);
  Column::finish_loading_tiles();
  const Byte* const tile = reinterpret_cast<Byte*>(memory) + column.tile_offset(column.copy, start);
  column.store_tile(column.copy, size, tile,
                    [&](unsigned r) { return Route{start + r, origin[r]}; });
  __syncthreads();
}

template <int Words>
__global__ void TRIARCH_WHOLE_PROCESSOR(max_threads)
    partition_tiles(const Partition given, const Keys keys) {
  constexpr int depth = Words <= 2 ? 4 : 2;
  Bytes16* const local_memory = shared_memory_on_a_line();
  const unsigned buckets = given.splitters.buckets();
  const Counters counters{reinterpret_cast<uint4*>(local_memory)};
  auto* const origin = reinterpret_cast<std::uint16_t*>(counters.vectors + blockDim.x);
  auto* const tree_words = reinterpret_cast<EncodedKey*>(origin + given.tile);
  auto* const tree_positions = reinterpret_cast<unsigned*>(tree_words + Words * buckets);
  // `ranks` holds `bucket << 16 | rank in the bucket` for each item, and starts on a cache line.
  unsigned* const ranks =
      tree_positions + buckets + (0 - (2 * Words + 1) * buckets) % (cache_line / 4);
  BucketFinder<Words> finder(given.splitters, tree_words, tree_positions);

  for (unsigned t = blockIdx.x;; t += gridDim.x) {
    const Partition& job = reread(given);
    const Segment segment = job.segments.own();
    if (t >= segment.tiles) return;
    const unsigned start = segment.begin + t * job.tile, size = job.size_of(segment, t);
    counters.clear();
    const unsigned own_starts = thread_id() * job.tiles + segment.first_tile + t;
    __syncthreads();
    const unsigned lane = thread_id() % lane_group;
    for (unsigned first = (thread_id() - lane) * depth + lane; first - lane < size;
         first += depth * block_size()) {
      unsigned items[depth], bucket[depth];
      TRIARCH_UNROLL
      for (int i = 0; i < depth; ++i) items[i] = start + min(first + i * lane_group, size - 1);
      finder.find(keys, items, bucket);
      TRIARCH_UNROLL
      for (int i = 0; i < depth; ++i) {
        const unsigned item = first + i * lane_group;
        if (item < size) ranks[item] = bucket[i] << 16 | counters.increment(bucket[i]);
      }
    }
    __syncthreads();
    counters.scan();
    if (thread_id() * Counters::per_thread < buckets) {
      job.starts[own_starts] = counters.vectors[thread_id()];
    }
    _Pragma("unroll 4") for (unsigned item = thread_id(); item < size; item += blockDim.x) {
      const unsigned rank = ranks[item];
      origin[counters[rank >> 16] + (rank & 0xffff)] = static_cast<std::uint16_t>(item);
    }
    __syncthreads();
    _Pragma("unroll 1") for (int c = 0; c < job.payload.count; ++c) {
      const Column& column = job.payload.column[c];
      if (job.segments.table) {
        reorder_in_place(column, start, size, origin, reinterpret_cast<Bytes16*>(ranks));
      } else {
        column.copy_aside(start, size, [&](unsigned r) { return start + origin[r]; });
      }
    }
    if (!job.origins) continue;
    for (unsigned r = thread_id(); r < size; r += block_size()) job.origins[start + r] = origin[r];
  }
}

}  // namespace triarch::impl
