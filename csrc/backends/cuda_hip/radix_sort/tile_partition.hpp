// Finds where the items of one tile go in a pass of a radix sort. All threads make each call.
//
// Each group of 32 lanes has a stretch of the tile, and takes it in rounds of 32 neighbouring
// items. An item's rank is the number of items that come before it when the tile is stably sorted
// by digit. Its place in the output also depends on the counts of the earlier tiles. Those come by
// decoupled look-back: a tile publishes its own count for each bin, adds up those of the tiles
// before it until it meets a running total, and then publishes its running total.
#pragma once

#include "backends/cuda_hip/block.hpp"
#include "backends/cuda_hip/radix_sort.hpp"

namespace triarch::impl {

class TilePartition {
 public:
  TRIARCH_INLINE static unsigned local_bytes(unsigned threads) {
    return threads / lane_group * radix_bins * sizeof(unsigned);
  }

  // Takes the next tile. Tiles are taken in order, so every tile that this one waits for is
  // running.
  __device__ TilePartition(const PassState& state, Bytes16* local, unsigned count)
      : state_(&state), counters_(reinterpret_cast<unsigned*>(local)), is_alone_(false) {
    __shared__ unsigned taken;
    const unsigned in_bin = threadIdx.x < radix_bins ? state.histogram[threadIdx.x] : 0;
    if (threadIdx.x == 0) taken = atomicAdd(state.next_tile, 1u);
    clear_counters();
    has_one_bin = __syncthreads_or(in_bin == count);
    tile = taken;
  }

  // Sets up for a sort that has only one tile, and so calls only `rank`.
  __device__ explicit TilePartition(Bytes16* local)
      : counters_(reinterpret_cast<unsigned*>(local)), is_alone_(true) {
    clear_counters();
    __syncthreads();
  }

  unsigned tile = 0;
  bool has_one_bin = false;  // whether the keys of all tiles have the same digit

  // Clears this tile's counts for the next pass. A tile that skips `rank` must call it.
  __device__ void skip() const {
    if (threadIdx.x < radix_bins) clear_next_count();
  }

  __device__ static unsigned lane() { return threadIdx.x % lane_group; }

  // Returns this thread's first item of the tile. Its other items follow in steps of 32.
  __device__ static unsigned first_item(unsigned rounds) {
    return (threadIdx.x - lane()) * rounds + lane();
  }

  // Replaces the digit of each of `rounds` items with `digit << 16 | rank`. Items past the end must
  // have the last bin. The shared memory is free afterwards.
  template <unsigned N>
  __device__ void rank(unsigned (&items)[N], unsigned rounds = N) {
    rank_in_group(items, rounds);
    __syncthreads();
    scan_counters();
    __syncthreads();
    const unsigned* const counters = own_counters();
    TRIARCH_UNROLL
    for (unsigned i = 0; i < N; ++i) {
      if (i >= rounds) continue;
      items[i] += counters[items[i] >> 16];
    }
    __syncthreads();
  }

  // Fills `offsets`. After the next barrier, an item's output position is offsets[digit] + rank.
  __device__ void look_back(unsigned* offsets) const {
    const unsigned bin = threadIdx.x;
    if (bin >= radix_bins) return;
    unsigned earlier = 0;
    if (tile) {
      const unsigned* other = state_->counts + std::size_t{tile - 1} * radix_bins + bin;
      unsigned seen;
      while ((seen = load_relaxed(other)) < as_total) {
        if (seen) earlier += seen - as_own_count, other -= radix_bins;
      }
      earlier += seen - as_total;
      // A total too close to 2^32 is not published, so later tiles add this tile's own count
      // instead.
      if (earlier <= ~0u - as_total - count_) publish(earlier + count_ + as_total);
    }
    offsets[bin] = offset_ + earlier;
  }

 private:
  // A published count is 0 until it is known. One of these tags is then added, to mark it as the
  // tile's own count or as a running total.
  static constexpr unsigned as_own_count = 1, as_total = 1 << 16;

  __device__ unsigned* own_counters() const {
    return counters_ + threadIdx.x / lane_group * radix_bins;
  }

  __device__ void publish(unsigned count) const {
    store_relaxed(state_->counts + std::size_t{tile} * radix_bins + threadIdx.x, count);
  }

  __device__ void clear_counters() const {
    TRIARCH_UNROLL
    for (unsigned v = 0; v < radix_bins / 4; v += lane_group) {
      reinterpret_cast<uint4*>(own_counters())[v + lane()] = make_uint4(0, 0, 0, 0);
    }
  }

  __device__ void clear_next_count() const {
    state_->next_counts[std::size_t{tile} * radix_bins + threadIdx.x] = 0;
  }

  template <unsigned N>
  __device__ void rank_in_group(unsigned (&items)[N], unsigned rounds) const {
    unsigned* const counters = own_counters();
    TRIARCH_UNROLL
    for (unsigned i = 0; i < N; ++i) {
      if (i >= rounds) continue;
      const unsigned digit = items[i];
      unsigned peers = ~0u;  // the lanes with this digit
      TRIARCH_UNROLL
      for (unsigned bit = 0; bit < radix_bits; ++bit) peers &= lanes_alike(digit, 1u << bit);
      const unsigned rank = counters[digit] + __popc(peers & ((1u << lane()) - 1));
      wave_barrier();
      if (peers >> lane() == 1) counters[digit] = rank + 1;  // the last peer writes
      wave_barrier();
      items[i] = opaque(digit << 16 | rank);  // opaque keeps both in one register
    }
  }

  // Replaces each group's count for a bin with the rank of the group's first item in that bin.
  __device__ void scan_counters() {
    constexpr unsigned scanning_groups = radix_bins / lane_group;
    __shared__ unsigned of_group[2][scanning_groups];
    const unsigned bin = threadIdx.x, group = bin / lane_group;
    const unsigned groups = blockDim.x / lane_group;
    unsigned in_tile = 0, in_all = 0;  // the items of earlier bins
    if (bin < radix_bins) {
      const unsigned of_all_tiles = is_alone_ ? 0 : state_->histogram[bin];
      for (unsigned g = 0; g < groups; g += scanning_groups) {
        TRIARCH_UNROLL
        for (unsigned j = 0; j < scanning_groups; ++j) {
          count_ += counters_[(g + j) * radix_bins + bin];
        }
      }
      if (!is_alone_) {
        publish(count_ + (tile ? as_own_count : as_total));
        clear_next_count();
      }
      in_tile = prefix_of_32(count_), in_all = prefix_of_32(of_all_tiles);
      if (lane() == lane_group - 1) {
        of_group[0][group] = in_tile + count_, of_group[1][group] = in_all + of_all_tiles;
      }
    }
    __syncthreads();
    if (bin >= radix_bins) return;
    in_tile += sum_of_32(lane() < group ? of_group[0][lane()] : 0);
    in_all += sum_of_32(lane() < group ? of_group[1][lane()] : 0);
    offset_ = in_all - in_tile;
    for (unsigned g = 0; g < groups; g += scanning_groups) {
      TRIARCH_UNROLL
      for (unsigned j = 0; j < scanning_groups; ++j) {
        unsigned& counter = counters_[(g + j) * radix_bins + bin];
        const unsigned count = counter;
        counter = in_tile, in_tile += count;
      }
    }
  }

  const PassState* state_ = nullptr;
  unsigned* counters_;
  bool is_alone_;
  unsigned count_ = 0, offset_ = 0;  // of this thread's bin, if it has one
};

}  // namespace triarch::impl
