// Sorts few items in two launches: each tile by itself, and then each item finds its place by
// searching all the other tiles. It serves small jobs, and the samples of large ones.
#pragma once

#include "backends/cuda_hip/payload.hpp"
#include "backends/cuda_hip/sample_sort/splitters.hpp"

namespace triarch::impl {

struct TileMerge {
  static constexpr unsigned max_tile = 1024;

  unsigned count;  // in each segment
  unsigned tile;   // a power of two, and at least the items that one block of the merge takes
  Sampling sampling;
  Segments segments{};
  void* sorted{};            // of WideKey, in whole tiles; padded with the greatest key
  std::uint16_t* origins{};  // each item's earlier place in its tile; null if unused
  Splitters splitters{};     // the output, if its `words` are set
  Payload payload{};
  Positions order{};

  // Many tiles are first merged in groups, which are the tiles of a second merge.
  struct Groups {
    unsigned size;  // a power of two that divides the count; 0 for the last merge
    void* sorted;
    std::uint16_t* origins;
  } groups{};

  // Returns where this block's segment starts in the arrays above.
  __device__ unsigned first_of_segment() const {
    return blockIdx.y * ((count + tile - 1) & ~(tile - 1));
  }

  // Returns the input position of an item, which differs from its number if the items are samples.
  __device__ unsigned position_of(unsigned item) const {
    if (!segments.table) return sampling.position(item);
    // The number of samples in a segment is a power of two, so a shift divides by it.
    const Segment own = segments.own();
    const std::uint64_t step = std::uint64_t{own.size} << (33 - __ffs(static_cast<int>(count)));
    return own.begin + Sampling{step, sampling.seed}.position(item);
  }
};

template <int Words>
__global__ void TRIARCH_WHOLE_PROCESSOR(TileMerge::max_tile)
    sort_tiles(const Keys keys, const TileMerge job) {
  constexpr unsigned sides = Words <= 2 ? 2 : 1;
  __shared__ WideKey<Words> runs[sides][TileMerge::max_tile];
  __shared__ std::uint16_t origin[TileMerge::max_tile];
  const unsigned tile = job.tile, start = blockIdx.x * tile, size = min(tile, job.count - start);

  WideKey<Words> key[1];
  if (threadIdx.x < size) {
    const unsigned item[1] = {job.position_of(start + threadIdx.x)};
    load_wide_keys(keys, item, key);
  } else {
    for (EncodedKey& word : key[0].word) word = ~EncodedKey{0};
  }
  // A thread keeps its item, and follows its place through merges of ever longer runs.
  unsigned place = threadIdx.x;
  for (unsigned run = 1, side = 0; run < tile; run *= 2, side = (side + 1) % sides) {
    if (sides == 1) __syncthreads();
    runs[side][place] = key[0];
    __syncthreads();
    const WideKey<Words>* const other = runs[side] + ((place ^ run) & ~(run - 1));
    const bool later = place & run;
    unsigned ahead = 0;
    _Pragma("unroll 1") for (unsigned step = run / 2; step; step /= 2) {
      ahead += other[ahead + step - 1].precedes(key[0], later) ? step : 0;
    }
    place = (place & ~run) + ahead + other[ahead].precedes(key[0], later);
  }
  const unsigned at = job.first_of_segment() + start + place;
  static_cast<WideKey<Words>*>(job.sorted)[at] = key[0];
  if (job.origins) {
    job.origins[at] = static_cast<std::uint16_t>(threadIdx.x);
    return;
  }
  origin[place] = static_cast<std::uint16_t>(threadIdx.x);
  __syncthreads();
  _Pragma("unroll 1") for (int c = 0; c < job.payload.count; ++c) {
    job.payload.column[c].copy_aside(start, size, [&](unsigned r) { return start + origin[r]; });
  }
}

template <int Words>
__global__ void TRIARCH_WHOLE_PROCESSOR(max_threads) merge_tiles(const TileMerge job) {
  constexpr unsigned placed = policy::TileMerge::items_per_block;
  constexpr unsigned searches = Words <= 2 ? 4 : 2;  // interleaved, to hide their latency
  __shared__ unsigned ranks[placed];
  // Each item has `searchers` threads, which divide the tiles among themselves.
  const unsigned tile = job.tile, searchers = blockDim.x / placed;
  const unsigned start = blockIdx.x * placed, size = min(placed, job.count - start);
  const unsigned mine = threadIdx.x % placed, searcher = threadIdx.x / placed;
  const unsigned span = job.groups.size ? job.groups.size : job.count, base = start - start % span;
  const unsigned own_tile = (start - base) / tile, tiles = (span + tile - 1) / tile;
  const unsigned first = job.first_of_segment();
  const auto* const sorted = static_cast<const WideKey<Words>*>(job.sorted) + first + base;
  const WideKey<Words> key = sorted[start - base + mine];

  if (!searcher) ranks[mine] = start % tile + mine;
  __syncthreads();

  unsigned sum = 0;
  for (unsigned next = searcher; next < tiles; next += searchers * searches) {
    unsigned at[searches];
    TRIARCH_UNROLL
    for (unsigned s = 0; s < searches; ++s) at[s] = min(next + s * searchers, tiles - 1) * tile;
    const auto precedes = [&](unsigned other) {
      return WideKey<Words>(sorted[other]).precedes(key, other < start - base);
    };
    _Pragma("unroll 1") for (unsigned step = tile / 2; step; step /= 2) {
      TRIARCH_UNROLL
      for (unsigned s = 0; s < searches; ++s) at[s] += precedes(at[s] + step - 1) ? step : 0;
    }
    TRIARCH_UNROLL
    for (unsigned s = 0; s < searches; ++s) {
      const unsigned other = next + s * searchers, found = (at[s] & (tile - 1)) + precedes(at[s]);
      if (other < tiles && other != own_tile) sum += found;
    }
  }
  atomicAdd(ranks + mine, sum);
  __syncthreads();

  const auto rank_of = [&](unsigned r) { return ranks[r]; };
  _Pragma("unroll 1") for (int c = 0; c < job.payload.count; ++c) {
    job.payload.column[c].take_back(size, rank_of, [&](unsigned r) { return start + r; });
  }
  if (!job.origins || threadIdx.x >= size) return;
  const unsigned rank = rank_of(mine);
  const unsigned origin = own_tile * tile + job.origins[first + start + mine];
  if (job.groups.size) {
    static_cast<WideKey<Words>*>(job.groups.sorted)[first + base + rank] = key;
    job.groups.origins[first + base + rank] = static_cast<std::uint16_t>(origin);
    return;
  }
  const unsigned position = job.position_of(origin);
  if (!job.splitters.words) return job.order.set(rank, position);
  const Splitters splitters = job.splitters.own(Words);
  if ((rank + 1) % splitters.oversampling) return;
  // The greatest sample is not a splitter. Its thread fills the remaining nodes with a key that no
  // item is above, and ends at node 0, which is not part of the tree.
  const bool is_greatest = rank + 1 == job.count;
  const unsigned own = rank / splitters.oversampling,
                 end = is_greatest ? splitters.buckets() : own + 1;
  for (unsigned splitter = own; splitter < end; ++splitter) {
    const unsigned node = node_of(splitter, splitters.levels);
    splitters.positions[node] = is_greatest ? ~0u : position;
    TRIARCH_UNROLL
    for (int w = 0; w < Words; ++w) {
      splitters.words[w * splitters.buckets() + node] = is_greatest ? ~EncodedKey{0} : key.word[w];
    }
  }
}

}  // namespace triarch::impl
