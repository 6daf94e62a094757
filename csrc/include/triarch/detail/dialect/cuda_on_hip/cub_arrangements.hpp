// CUB's warp-striped arrangement, in which item i of a lane lies at 32 i + lane in its warp's part
// of a tile. hipCUB's stripes are as wide as the wave.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/warp.hpp>

namespace triarch::detail::dialect {

template <int items>
__device__ int warp_striped(int thread, int item) {
  return (thread & ~31) * items + item * 32 + thread % 32;
}

// Moves a warp's items between the blocked and the warp-striped arrangement, by shuffles.
template <class T, int items>
__device__ void transpose(bool to_blocked, const T (&from)[items], T (&to)[items]) {
  for (int item = 0; item < items; ++item) {
    const int place = to_blocked ? lane() * items + item : item * 32 + lane();
    for (int held = 0; held < items; ++held) {
      const T theirs = from_lane(from[held], to_blocked ? place % 32 : place / items);
      if (held == (to_blocked ? place / 32 : place % items)) to[item] = theirs;
    }
  }
}

}  // namespace triarch::detail::dialect

namespace hipcub {

template <class T, int items, class Iterator>
__device__ void LoadDirectWarpStriped(int thread, Iterator tile, T (&to)[items],
                                      int valid = INT_MAX) {
  for (int item = 0; item < items; ++item) {
    if (const int at = triarch_cuda::warp_striped<items>(thread, item); at < valid)
      to[item] = tile[at];
  }
}

template <class T, class Default, int items, class Iterator>
__device__ void LoadDirectWarpStriped(int thread, Iterator tile, T (&to)[items], int valid,
                                      Default beyond) {
  for (T& item : to) item = beyond;
  LoadDirectWarpStriped(thread, tile, to, valid);
}

template <class T, int items, class Iterator>
__device__ void StoreDirectWarpStriped(int thread, Iterator tile, T (&from)[items],
                                       int valid = INT_MAX) {
  for (int item = 0; item < items; ++item) {
    if (const int at = triarch_cuda::warp_striped<items>(thread, item); at < valid)
      tile[at] = from[item];
  }
}

template <class T, int x, int items, bool time_slicing = false, int y = 1, int z = 1, int = 0>
class BlockExchange : public triarch_hip_BlockExchange<T, x, items, time_slicing, y, z> {
  using Base = triarch_hip_BlockExchange<T, x, items, time_slicing, y, z>;

 public:
  using TempStorage = typename Base::TempStorage;
  __device__ BlockExchange() : BlockExchange(own_storage()) {}
  __device__ BlockExchange(TempStorage& storage)
      : Base(storage), tile_(reinterpret_cast<T*>(&storage)) {
    static_assert(sizeof storage >= sizeof(T) * x * y * z * items);
  }

  template <class Output>
  __device__ void BlockedToWarpStriped(const T (&from)[items], Output (&to)[items]) {
    exchange(from, to, blocked, striped);
  }
  template <class Output>
  __device__ void WarpStripedToBlocked(const T (&from)[items], Output (&to)[items]) {
    exchange(from, to, striped, blocked);
  }
  __device__ void BlockedToWarpStriped(T (&values)[items]) { BlockedToWarpStriped(values, values); }
  __device__ void WarpStripedToBlocked(T (&values)[items]) { WarpStripedToBlocked(values, values); }

 private:
  __device__ static TempStorage& own_storage() {
    __shared__ TempStorage storage;
    return storage;
  }

  __device__ static int blocked(int thread, int item) { return thread * items + item; }
  __device__ static int striped(int thread, int item) {
    static_assert(x * y * z % 32 == 0, "a warp-striped block has whole warps");
    return triarch_cuda::warp_striped<items>(thread, item);
  }

  template <class Output, class Place>
  __device__ void exchange(const T (&from)[items], Output (&to)[items], Place before, Place after) {
    const int thread = triarch_cuda::rank_in_block();
    for (int item = 0; item < items; ++item) tile_[before(thread, item)] = from[item];
    triarch_cuda::warp_barrier();
    for (int item = 0; item < items; ++item) to[item] = tile_[after(thread, item)];
  }

  T* tile_;
};

// BlockRadixRankMatch takes warp-striped keys, where BlockRadixRank takes blocked ones.
template <int x, int bits, bool descending, BlockScanAlgorithm scan = BLOCK_SCAN_WARP_SCANS,
          int y = 1, int z = 1, int = 0>
class BlockRadixRankMatch
    : public BlockRadixRank<x, bits, descending, false, scan, hipSharedMemBankSizeFourByte, y, z> {
  using Base = BlockRadixRank<x, bits, descending, false, scan, hipSharedMemBankSizeFourByte, y, z>;
  static_assert(x * y * z % 32 == 0, "a warp-striped block has whole warps");

 public:
  using Base::Base;

  template <class Key, int items, class Digits, class... Prefixes>
  __device__ void RankKeys(Key (&keys)[items], int (&ranks)[items], Digits digits,
                           Prefixes&... prefixes) {
    Key blocked_keys[items];
    int blocked_ranks[items];
    triarch_cuda::transpose(true, keys, blocked_keys);
    Base::RankKeys(blocked_keys, blocked_ranks, digits, prefixes...);
    triarch_cuda::transpose(false, blocked_ranks, ranks);
  }
};

// hipCUB's warp transpose needs a block of whole waves. Other blocks use the block-wide transpose,
// which gives the same result.
template <class T, int x, int items, BlockLoadAlgorithm algorithm = BLOCK_LOAD_DIRECT, int y = 1,
          int z = 1, int = 0>
using BlockLoad = triarch_hip_BlockLoad<
    T, x, items,
    algorithm == BLOCK_LOAD_WARP_TRANSPOSE && x * y * z % 64 ? BLOCK_LOAD_TRANSPOSE : algorithm, y,
    z>;
template <class T, int x, int items, BlockStoreAlgorithm algorithm = BLOCK_STORE_DIRECT, int y = 1,
          int z = 1, int = 0>
using BlockStore = triarch_hip_BlockStore<
    T, x, items,
    algorithm == BLOCK_STORE_WARP_TRANSPOSE && x * y * z % 64 ? BLOCK_STORE_TRANSPOSE : algorithm,
    y, z>;

}  // namespace hipcub
