// Sorts few items in two launches: each tile by itself, and then each item finds its place by
// searching all the other tiles. It serves small jobs, and the samples of large ones.
#pragma once

#include "backends/cuda_hip/sample_sort/block.hpp"
#include "backends/cuda_hip/sample_sort/cargo.hpp"
#include "backends/cuda_hip/sample_sort/splitters.hpp"

namespace triarch::impl {

struct TileMerge {
  static constexpr unsigned max_tile = 1024;
  static constexpr unsigned placed = 64;  // items of one block of the merge

  unsigned count;
  unsigned tile;  // a power of two, from `placed` on
  Sampling sampling;
  void* sorted{};            // of WideKey, in whole tiles; the last is padded with the greatest
  std::uint16_t* origins{};  // where in its tile each was; null if nothing asks
  Splitters splitters{};     // the result, if it has words
  Cargo cargo{};

  // Many tiles are first merged in groups, which are the tiles of a second merge.
  struct Groups {
    unsigned size;  // a power of two that divides the count; 0 for the last merge
    void* sorted;
    std::uint16_t* origins;
  } groups{};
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
    const unsigned item[1] = {job.sampling.position(start + threadIdx.x)};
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
    _Pragma("nounroll") for (unsigned step = run / 2; step; step /= 2) {
      ahead += other[ahead + step - 1].precedes(key[0], later) ? step : 0;
    }
    place = (place & ~run) + ahead + other[ahead].precedes(key[0], later);
  }
  static_cast<WideKey<Words>*>(job.sorted)[start + place] = key[0];
  if (job.origins) {
    job.origins[start + place] = static_cast<std::uint16_t>(threadIdx.x);
    return;
  }
  origin[place] = static_cast<std::uint16_t>(threadIdx.x);
  __syncthreads();
  _Pragma("nounroll") for (int c = 0; c < job.cargo.count; ++c) {
    job.cargo.column[c].stage(start, size, [&](unsigned r) { return start + origin[r]; });
  }
}

template <int Words>
__global__ void TRIARCH_WHOLE_PROCESSOR(max_threads) merge_tiles(const TileMerge job) {
  constexpr unsigned placed = TileMerge::placed;
  constexpr unsigned searches = Words <= 2 ? 4 : 2;  // interleaved, to hide their latency
  __shared__ unsigned ranks[placed];
  // Several threads share the tiles for one item.
  const unsigned tile = job.tile, searchers = blockDim.x / placed;
  const unsigned start = blockIdx.x * placed, size = min(placed, job.count - start);
  const unsigned mine = threadIdx.x % placed, searcher = threadIdx.x / placed;
  const unsigned span = job.groups.size ? job.groups.size : job.count, base = start - start % span;
  const unsigned own_tile = (start - base) / tile, tiles = (span + tile - 1) / tile;
  const auto* const sorted = static_cast<const WideKey<Words>*>(job.sorted) + base;
  const WideKey<Words> key = sorted[start - base + mine];

  if (!searcher) ranks[mine] = start % tile + mine;
  __syncthreads();

  unsigned sum = 0;
  for (unsigned first = searcher; first < tiles; first += searchers * searches) {
    unsigned at[searches];
    TRIARCH_UNROLL
    for (unsigned s = 0; s < searches; ++s) at[s] = min(first + s * searchers, tiles - 1) * tile;
    const auto precedes = [&](unsigned other) {
      return WideKey<Words>(sorted[other]).precedes(key, other < start - base);
    };
    _Pragma("nounroll") for (unsigned step = tile / 2; step; step /= 2) {
      TRIARCH_UNROLL
      for (unsigned s = 0; s < searches; ++s) at[s] += precedes(at[s] + step - 1) ? step : 0;
    }
    TRIARCH_UNROLL
    for (unsigned s = 0; s < searches; ++s) {
      const unsigned other = first + s * searchers, found = (at[s] & (tile - 1)) + precedes(at[s]);
      if (other < tiles && other != own_tile) sum += found;
    }
  }
  atomicAdd(ranks + mine, sum);
  __syncthreads();

  const auto rank_of = [&](unsigned r) { return ranks[r]; };
  _Pragma("nounroll") for (int c = 0; c < job.cargo.count; ++c) {
    job.cargo.column[c].take_back(size, rank_of, [&](unsigned r) { return start + r; });
  }
  if (!job.origins || threadIdx.x >= size) return;
  const unsigned rank = rank_of(mine);
  const unsigned origin = own_tile * tile + job.origins[start + mine];
  if (job.groups.size) {
    static_cast<WideKey<Words>*>(job.groups.sorted)[base + rank] = key;
    job.groups.origins[base + rank] = static_cast<std::uint16_t>(origin);
    return;
  }
  const unsigned position = job.sampling.position(origin);
  const Splitters& splitters = job.splitters;
  if (!splitters.words) return job.cargo.order.set(rank, position);
  if ((rank + 1) % splitters.oversampling) return;
  // The greatest sample falls on node 0, which is no part of the tree.
  const unsigned node = node_of(rank / splitters.oversampling, splitters.levels);
  splitters.positions[node] = position;
  TRIARCH_UNROLL
  for (int w = 0; w < Words; ++w) splitters.words[w * splitters.buckets() + node] = key.word[w];
}

}  // namespace triarch::impl
