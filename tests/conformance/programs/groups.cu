// Cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "harness.hpp"

namespace cg = cooperative_groups;

__device__ Bits of(dim3 d) {
  return mix(d.x, d.y, d.z);
}

__device__ Bits through_the_base_class(const cg::thread_group& group) {
  group.sync();
  cg::sync(group);
  return mix(group.size(), group.thread_rank());
}

IN_BLOCKS(blocks_and_grids, 96, dim3(8, 5, 2)) {
  const cg::thread_block block = cg::this_thread_block();
  const cg::grid_group grid = cg::this_grid();
  block.sync();
  block.barrier_wait(block.barrier_arrive());
  return mix(block.size(), block.num_threads(), block.thread_rank(), of(block.group_index()),
             of(block.thread_index()), of(block.dim_threads()), of(block.group_dim()),
             through_the_base_class(block), cg::thread_rank(block), cg::group_size(block),
             grid.size(), grid.num_threads(), grid.thread_rank(), grid.block_rank(),
             grid.num_blocks(), of(grid.dim_blocks()), of(grid.group_dim()), of(grid.block_index()),
             of(grid.dim_threads()), of(grid.thread_index()), grid.is_valid(),
             cg::this_thread().size(), cg::this_thread().thread_rank());
}

template <class Group>
__device__ Bits place_in(const Group& group) {
  group.sync();
  return mix(group.size(), group.num_threads(), group.thread_rank(), group.meta_group_size(),
             group.meta_group_rank());
}

// What a group of any size has.
template <class Group>
__device__ Bits collectives(const Group& group, const Inputs& in) {
  const int small = in.i % 1000;
  const auto last = [](int, int b) { return b; };
  return mix(
      group.any(in.u % 16 == 0), group.all(in.u % 16), group.shfl(in.x, group.size() - 1),
      cg::reduce(group, small, cg::plus<int>()), cg::reduce(group, in.l, cg::less<long long>()),
      cg::reduce(group, in.u, cg::greater<unsigned>()),
      cg::reduce(group, in.u | 0xff0, cg::bit_and<unsigned>()),
      cg::reduce(group, in.u & 0x111, cg::bit_or<unsigned>()),
      cg::reduce(group, in.u, cg::bit_xor<unsigned>()), cg::inclusive_scan(group, small),
      cg::exclusive_scan(group, small), cg::inclusive_scan(group, in.l, cg::greater<long long>()),
      cg::inclusive_scan(group, 7, last));
}

// What only a group within one warp has.
template <class Group>
__device__ Bits within_a_warp(const Group& group, const Inputs& in) {
  int same;
  const unsigned all = group.match_all(group.size(), same);
  const double3 large = group.shfl_down(make_double3(in.x, in.y, in.z), 1);
  return mix(group.ballot(in.u % 2), group.match_any(in.v % 3), all, same, group.shfl_up(in.f, 2),
             large.x, large.z, through_the_base_class(group));
}

template <unsigned size>
__device__ Bits tile_of(const Inputs& in) {
  const cg::thread_block_tile<size> tile = cg::tiled_partition<size>(cg::this_thread_block());
  // The order of a sum of floats is CUDA's too.
  const float sum = cg::reduce(tile, __fdiv_rn(in.i % 1000, 7), cg::plus<float>());
  return mix(place_in(tile), collectives(tile, in), within_a_warp(tile, in),
             tile.shfl_xor(in.u, size / 2), sum);
}
IN_BLOCKS(tiles_of_32, 96, dim3(16, 4)) {
  return tile_of<32>(*this);
}
IN_BLOCKS(tiles_of_8, 96, 48, dim3(8, 5, 2)) {
  return tile_of<8>(*this);
}
IN_BLOCKS(tiles_of_1, 33) {
  return tile_of<1>(*this);
}

IN_BLOCKS(tiles_of_tiles, 96) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const auto quad = cg::tiled_partition<4>(warp);
  const cg::thread_block_tile<4> erased = quad;
  return mix(place_in(quad), place_in(erased), quad.shfl(u, 1), erased.ballot(u % 2));
}

IN_BLOCKS(tiles_of_several_warps, 256) {
  const auto large = cg::tiled_partition<128>(cg::this_thread_block());
  const auto pair = cg::tiled_partition<64>(large);
  const auto warp = cg::tiled_partition<32>(pair);
  // Only one of the large tiles takes part in the last call.
  const Bits all = mix(place_in(large), collectives(large, *this), place_in(pair),
                       collectives(pair, *this), place_in(warp));
  return large.meta_group_rank() ? mix(all, cg::reduce(large, u, cg::plus<unsigned>())) : all;
}

IN_BLOCKS(tiles_of_a_size_given_at_run_time, 96) {
  const cg::thread_group tile = cg::tiled_partition(cg::this_thread_block(), 16 >> blockIdx.x);
  return mix(through_the_base_class(tile), through_the_base_class(cg::tiled_partition(tile, 4)));
}

IN_BLOCKS(coalesced, 96, 48, dim3(8, 5, 2)) {
  if (u % 3 == 0) return 0;
  const cg::coalesced_group group = cg::coalesced_threads();
  const cg::coalesced_group tile = cg::tiled_partition(group, 4);
  return mix(place_in(group), collectives(group, *this), within_a_warp(group, *this),
             place_in(tile), tile.shfl(u, 0));
}

// Only the first thread of a group sets the variable that all of them pass.
template <class Group>
__device__ unsigned take_a_place(const Group& group, unsigned* count) {
  unsigned first;
  if (group.thread_rank() == 0) first = atomicAdd(count, group.size());
  return group.shfl(first, 0) + group.thread_rank();
}
IN_BLOCKS(aggregated_atomics, 128) {
  __shared__ unsigned counts[3];
  if (rank() < 3) counts[rank()] = 0;
  __syncthreads();
  const auto block = cg::this_thread_block();
  const bool within = take_a_place(cg::tiled_partition<16>(block), counts) < 128 &&
                      take_a_place(cg::tiled_partition<64>(block), counts + 1) < 128 &&
                      (u % 3 || take_a_place(cg::coalesced_threads(), counts + 2) < 128);
  __syncthreads();
  return mix(within, counts[0], counts[1], counts[2]);
}

IN_BLOCKS(partitions, 96) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const cg::coalesced_group labelled = cg::labeled_partition(warp, u % 5);
  const cg::coalesced_group halved = cg::binary_partition(labelled, v % 2);
  return mix(labelled.size(), labelled.thread_rank(), collectives(labelled, *this),
             place_in(halved), within_a_warp(halved, *this));
}

IN_BLOCKS(one_for_all, 96) {
  __shared__ unsigned calls;
  calls = 0;
  const auto block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<16>(block);
  block.sync();
  cg::invoke_one(block, [&] { atomicAdd(&calls, 100); });
  const int got = cg::invoke_one_broadcast(
      tile, [&](int n) { return atomicAdd(&calls, 1), n; }, tile.meta_group_rank());
  block.sync();
  return mix(calls, got);
}

IN_BLOCKS(copies, 96) {
  __shared__ unsigned copy[2][50];
  const auto block = cg::this_thread_block();
  const auto* const source = reinterpret_cast<const unsigned*>(this - rank());
  cg::memcpy_async(block, copy[0], source, 50 * sizeof(unsigned));
  cg::memcpy_async(block, copy[1], 50, source + 3, 60);
  cg::wait_prior<1>(block);
  cg::wait(block);
  return mix(copy[0][rank() % 20], copy[1][rank() % 15]);
}

__global__ void pass_round(unsigned* values, unsigned* results) {
  const cg::grid_group grid = cg::this_grid();
  unsigned value = grid.thread_rank() + grid.is_valid();
  for (int round = 0; round < 3; ++round) {
    values[grid.thread_rank()] = value;
    grid.sync();
    value += values[(grid.thread_rank() + 100) % grid.size()];
    grid.barrier_wait(grid.barrier_arrive());
  }
  results[grid.thread_rank()] = value;
}
ON_HOST(a_grid_that_synchronises) {
  unsigned* values = harness::on_device(std::vector<unsigned>(288));
  unsigned* results = harness::on_device(std::vector<unsigned>(288));
  void* arguments[] = {&values, &results};
  harness::require(cudaLaunchCooperativeKernel((void*)pass_round, 3, 96, arguments, 0, nullptr));
  const std::vector<unsigned> got = harness::on_host(results, 288);
  report("grid.sync", got[0], got[95], got[96], got[200], got[287]);
}
