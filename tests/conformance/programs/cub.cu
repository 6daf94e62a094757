// The parts of CUB that depend on the size of a warp.
#include <cuda_bf16.h>

#include <cub/block/block_exchange.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_rank.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/util_ptx.cuh>
#include <cub/warp/warp_exchange.cuh>
#include <cub/warp/warp_load.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cub/warp/warp_store.cuh>

#include "harness.hpp"

// As CUB's own examples do.
using namespace cub;

struct Larger {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return a < b ? b : a;
  }
};
// An operator whose operands must stay in order.
struct Compose {
  __device__ uint2 operator()(uint2 a, uint2 b) const {
    return make_uint2(a.x * b.x, a.y * b.x + b.y);
  }
};
struct Before {
  __device__ bool operator()(int a, int b) const { return a < b; }
};

// Only the first lane of a warp or of a segment has a result.
template <class Reduce, unsigned size>
__device__ Bits reductions(const Inputs& in, unsigned warp, unsigned lane) {
  __shared__ typename Reduce::TempStorage storage[12];
  const float value = __fdiv_rn(in.i % 1000, 7);
  const bool flag = in.v % 4 == 0;
  // Each call has the storage to itself.
  const auto fresh = [&] { return __syncwarp(__activemask()), Reduce(storage[warp]); };
  const float whole = size == 20 ? 0 : fresh().Sum(value), small = in.i % 1000;
  const Bits of_warp = mix(whole, fresh().Sum(small, 5), fresh().Reduce(value, Larger()),
                           fresh().Reduce(value, Larger(), 3));
  const Bits from_heads = mix(fresh().HeadSegmentedSum(small, flag),
                              fresh().HeadSegmentedReduce(value, flag, Larger()));
  const Bits to_tails = mix(fresh().TailSegmentedSum(small, flag),
                            fresh().TailSegmentedReduce(value, flag, Larger()));
  return mix(lane ? 0 : mix(of_warp, to_tails), lane && !flag ? 0 : from_heads);
}
IN_BLOCKS(warp_reduce, 96, 32) {
  return reductions<WarpReduce<float>, 32>(*this, rank() / 32, rank() % 32);
}
IN_BLOCKS(warp_reduce_by_8, 96) {
  return reductions<cub::WarpReduce<float, 8>, 8>(*this, rank() / 8, rank() % 8);
}
// A size that is no power of two takes the first lanes of each warp.
IN_BLOCKS(warp_reduce_by_20, 96) {
  return rank() % 32 < 20 ? reductions<WarpReduce<float, 20>, 20>(*this, rank() / 32, rank() % 32)
                          : 0;
}
IN_BLOCKS(warp_reduce_in_order, 96) {
  __shared__ WarpReduce<uint2>::TempStorage storage[3];
  const uint2 all = WarpReduce<uint2>(storage[rank() / 32]).Reduce(make_uint2(u | 1, v), Compose());
  return rank() % 32 ? 0 : mix(all.x, all.y);
}

template <class Scan>
__device__ Bits scans(int value, unsigned warp, unsigned lane) {
  __shared__ typename Scan::TempStorage storage[12];
  const auto fresh = [&] { return __syncwarp(__activemask()), Scan(storage[warp]); };
  int r[18];
  fresh().InclusiveSum(value, r[0]);
  fresh().InclusiveSum(value, r[1], r[2]);
  fresh().ExclusiveSum(value, r[3]);
  fresh().ExclusiveSum(value, r[4], r[5]);
  fresh().InclusiveScan(value, r[6], Larger());
  fresh().InclusiveScan(value, r[7], Larger(), r[8]);
  fresh().ExclusiveScan(value, r[9], 5, Larger());
  fresh().ExclusiveScan(value, r[10], 5, Larger(), r[11]);
  fresh().Scan(value, r[12], r[13], 5, Larger());
  fresh().InclusiveScan(value, r[14], 5, Larger());
  // With no initial value, the first lane has no result.
  fresh().ExclusiveScan(value, r[15], Larger());
  fresh().Scan(value, r[16], r[17], Larger());
  if (!lane) r[15] = r[17] = 0;
  Bits all = fresh().Broadcast(value, 3);
  for (const int each : r) all = mix(all, each);
  return all;
}
IN_BLOCKS(warp_scan, 96, 32) {
  return scans<WarpScan<int>>(i % 1000, rank() / 32, rank() % 32);
}
IN_BLOCKS(warp_scan_by_8, 96) {
  return scans<WarpScan<int, 8>>(i % 1000, rank() / 8, rank() % 8);
}
IN_BLOCKS(warp_scan_by_20, 96) {
  return rank() % 32 < 20 ? scans<WarpScan<int, 20>>(i % 1000, rank() / 32, rank() % 32) : 0;
}

__device__ int items_in_memory[2][384];

IN_BLOCKS(warp_load_sort_exchange_and_store, 96) {
  using Load = WarpLoad<int, 4, WARP_LOAD_TRANSPOSE>;
  using Sort = WarpMergeSort<int, 4>;
  using Exchange = WarpExchange<int, 4>;
  using Store = WarpStore<int, 4, WARP_STORE_STRIPED>;
  __shared__ struct {
    Load::TempStorage load;
    Sort::TempStorage sort;
    Exchange::TempStorage exchange;
    Store::TempStorage store;
  } storage[3];
  auto& mine = storage[rank() / 32];
  int* const all = items_in_memory[blockIdx.x];
  for (int n = 0; n < 4; ++n) all[96 * n + rank()] = i % 9999 + n * (j % 99);
  __syncthreads();
  int items[4], striped[4];
  Load(mine.load).Load(all + rank() / 32 * 128, items);
  const Bits loaded = mix(items[0], items[3]);
  Sort(mine.sort).Sort(items, Before());
  Exchange(mine.exchange).BlockedToStriped(items, striped);
  Store(mine.store).Store(all + rank() / 32 * 128, striped);
  __syncthreads();
  return mix(loaded, items[1], striped[2], all[rank() * 4 + 1]);
}

IN_BLOCKS(warp_striped, 96) {
  int* const all = items_in_memory[blockIdx.x];
  int items[4] = {i, j, k, i ^ j}, partial[4], filled[4];
  StoreDirectWarpStriped(rank(), all, items);
  StoreDirectWarpStriped(rank(), all, items, 100);
  __syncthreads();
  const int stored = all[rank() * 3];
  LoadDirectWarpStriped(rank(), all + 0, partial);
  LoadDirectWarpStriped(rank(), all + 1, partial, 200);
  LoadDirectWarpStriped(rank(), all + 2, filled, 200, -1);
  using Exchange = BlockExchange<int, 96, 4>;
  __shared__ Exchange::TempStorage storage;
  Exchange(storage).BlockedToWarpStriped(items, items);
  const Bits striped = mix(items[0], items[1], items[3]);
  __syncthreads();
  Exchange(storage).WarpStripedToBlocked(filled, items);
  const Bits blocked = mix(items[0], items[2]);
  __syncthreads();
  Exchange(storage).BlockedToStriped(items, items);
  return mix(stored, partial[0], partial[3], filled[1], filled[3], striped, blocked, items[1]);
}

IN_BLOCKS(block_algorithms, 96) {
  using Load = BlockLoad<int, 96, 4, BLOCK_LOAD_WARP_TRANSPOSE>;
  using Store = BlockStore<int, 96, 4, BLOCK_STORE_WARP_TRANSPOSE>;
  using Reduce = BlockReduce<int, 96>;
  using Scan = BlockScan<int, 96, BLOCK_SCAN_WARP_SCANS>;
  __shared__ Load::TempStorage load;
  __shared__ Store::TempStorage store;
  __shared__ Reduce::TempStorage reduce;
  __shared__ Scan::TempStorage scan;
  int* const all = items_in_memory[blockIdx.x];
  int items[4] = {i % 999, j % 999, k % 999, 1}, before;
  Store(store).Store(all, items);
  __syncthreads();
  Load(load).Load(all + 1, items, 383, 0);
  Scan(scan).ExclusiveSum(items[0], before);
  const int sum = Reduce(reduce).Sum(items[1], 70);
  return mix(items[3], before, rank() ? 0 : sum);
}

IN_BLOCKS(block_ranks_of_warp_striped_keys, 128) {
  using Rank = BlockRadixRankMatch<128, 3, false>;
  __shared__ Rank::TempStorage storage;
  unsigned keys[3] = {u, v, w};
  int ranks[3];
  Rank(storage).RankKeys(keys, ranks, BFEDigitExtractor<unsigned>(0, 3));
  return mix(ranks[0], ranks[1], ranks[2]);
}

IN_BLOCKS(block_sort_of_bfloat16, 96) {
  using Sort = BlockRadixSort<__nv_bfloat16, 96, 2>;
  __shared__ Sort::TempStorage storage;
  __nv_bfloat16 keys[2] = {i % 999, j % 99};
  Sort(storage).Sort(keys);
  return mix(float(keys[0]), float(keys[1]));
}

IN_BLOCKS(shuffles_and_masks, 96) {
  return mix(ShuffleUp<32>(x, 2, 0, ~0u), ShuffleUp<32>(u, 2, 8, ~0u),
             ShuffleDown<32>(x, 2, 31, ~0u), ShuffleDown<16>(u, 3, 9, ~0u),
             ShuffleIndex<8>(l, 5, ~0u), WarpMask<8>(rank() % 32 / 8), WarpMask<32>(0));
}

// CUDA 13 has dropped these, so there the check says what CUDA 12 defines them as.
IN_BLOCKS(lanes, 96) {
#if CUDART_VERSION >= 13000
  const unsigned lane = rank() % 32, lower = (1u << lane) - 1, upper = ~1u << lane;
  return mix(lane, rank() / 32, lower, ~upper, upper, ~lower, 32, 5, __ballot_sync(~0u, u % 2),
             __any_sync(~0u, rank() == 3), __all_sync(~0u, rank() != 3));
#else
  WARP_SYNC(~0u);
  return mix(LaneId(), WarpId(), LaneMaskLt(), LaneMaskLe(), LaneMaskGt(), LaneMaskGe(),
             CUB_PTX_WARP_THREADS, CUB_PTX_LOG_WARP_THREADS, unsigned(WARP_BALLOT(u % 2, ~0u)),
             WARP_ANY(rank() == 3, ~0u), WARP_ALL(rank() != 3, ~0u));
#endif
}
