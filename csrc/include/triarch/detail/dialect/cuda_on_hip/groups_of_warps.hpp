// Tiles of several warps. AMD has no barrier for a part of a block, so the warps synchronise
// through shared memory.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/atomics.hpp>
#include <triarch/detail/dialect/cuda_on_hip/groups_of_blocks.hpp>

namespace cooperative_groups {
namespace details {

// Returns the counter of how many warps have ever reached the barrier of this thread's tile. The
// counters form a binary tree, with a level for each tile size from 64 to 1024.
__device__ inline unsigned* arrivals(unsigned threads) {
  __shared__ unsigned counts[32];
  return counts + (1024 + triarch_cuda::rank_in_block()) / threads;
}

__device__ inline void sync_warps(unsigned threads) {
  const unsigned warps = threads / 32;
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  const unsigned before =
      triarch_cuda::from_lane(triarch_cuda::lane() ? 0 : atomicAdd_block(arrivals(threads), 1), 0);
  const unsigned complete = (before | (warps - 1)) + 1;
  while (int(__hip_atomic_load(arrivals(threads), __ATOMIC_RELAXED, triarch_cuda::block_scope) -
             complete) < 0) {
    __builtin_amdgcn_s_sleep(1);
  }
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

template <unsigned count>
class tile_of_warps : public thread_group {
 public:
  __device__ static unsigned thread_rank() { return triarch_cuda::rank_in_block() % count; }
  __device__ unsigned meta_group_rank() const { return place_.rank; }
  __device__ unsigned meta_group_size() const { return place_.count; }
  __device__ static void sync() { sync_warps(count); }

  // Returns the value of the thread at `rank`. Every thread of the tile must pass the same rank.
  template <class T>
  __device__ T shfl(T value, int rank) const {
    return fold_warps(value, rank % 32u, rank % count / 32, rank % count / 32 + 1,
                      [](T a, T) { return a; });
  }
  __device__ int any(int predicate) const {
    return fold_warps(__any_sync(~0u, predicate), 0, 0, count / 32,
                      [](int a, int b) { return a | b; });
  }
  __device__ int all(int predicate) const { return !any(!predicate); }

  // Combines the values that one lane has in the tile's warps from `first` up to `end`. If that
  // range is empty, it returns the value of warp `first`.
  template <class T, class Operator>
  __device__ static T fold_warps(T value, unsigned lane, unsigned first, unsigned end,
                                 Operator combine) {
    struct alignas(T) Slot {
      char bytes[sizeof(T)];
    };
    __shared__ Slot slots[32];
    Slot* const of_tile = slots + triarch_cuda::rank_in_block() / count * (count / 32);
    if (triarch_cuda::lane() == lane)
      __builtin_memcpy(of_tile + thread_rank() / 32, &value, sizeof value);
    sync();
    T next = value;
    __builtin_memcpy(&value, of_tile + first, sizeof value);
    for (unsigned warp = first + 1; warp < end; ++warp) {
      __builtin_memcpy(&next, of_tile + warp, sizeof next);
      value = combine(value, next);
    }
    sync();
    return value;
  }

  // Clears the barriers, which no warp may be using. Every thread of `parent` must call this.
  template <class Parent>
  __device__ static void prepare(const Parent& parent) {
    parent.sync();
    // A tile that is partitioned into a single tile of the same size keeps its barrier.
    if (parent.size() == count && !std::is_same_v<Parent, thread_block>) return;
    if (thread_rank() == 0) *arrivals(count) = 0;
    parent.sync();
  }

 protected:
  __device__ explicit tile_of_warps(place place) : thread_group(warps, count), place_(place) {}

 private:
  place place_;
};

}  // namespace details
}  // namespace cooperative_groups
