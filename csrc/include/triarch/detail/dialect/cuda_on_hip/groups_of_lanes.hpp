// The cooperative groups that lie within one warp.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/groups_of_blocks.hpp>

namespace cooperative_groups {
namespace details {

class lanes_in_a_warp : public thread_group {
 public:
  __device__ void sync() const { __syncwarp(members()); }
  __device__ unsigned meta_group_rank() const { return place_.rank; }
  __device__ unsigned meta_group_size() const { return place_.count; }
  __device__ int any(int predicate) const { return __any_sync(members(), predicate); }
  __device__ int all(int predicate) const { return __all_sync(members(), predicate); }

 protected:
  __device__ lanes_in_a_warp(unsigned members, place place)
      : thread_group(lanes, members), place_(place) {}
  __device__ unsigned members() const { return triarch_detail_lanes_of_group(); }

 private:
  place place_;
};

// Provides the votes whose results have a bit for each rank in the group. Group::by_rank converts a
// warp's lane mask to such a mask of ranks.
template <class Group>
class ranked_votes : public lanes_in_a_warp {
 public:
  __device__ unsigned ballot(int predicate) const {
    return ranks(__ballot_sync(members(), predicate));
  }
  template <class T>
  __device__ unsigned match_any(T value) const {
    return ranks(__match_any_sync(members(), value));
  }
  template <class T>
  __device__ unsigned match_all(T value, int& same) const {
    return ranks(__match_all_sync(members(), value, &same));
  }

 protected:
  using lanes_in_a_warp::lanes_in_a_warp;

 private:
  __device__ unsigned ranks(unsigned mask) const { return Group::by_rank(members(), mask); }
};

template <unsigned count>
class tile_of_lanes : public ranked_votes<tile_of_lanes<count>> {
 public:
  __device__ static unsigned thread_rank() { return triarch_cuda::lane() % count; }

#define TRIARCH_DETAIL_SHUFFLE_IN_TILE(name, Distance, shuffle) \
  template <class T>                                            \
  __device__ T name(T value, Distance distance) const {         \
    triarch_cuda::meet(this->members());                        \
    return triarch_cuda::shuffle(value, distance, count);       \
  }
  TRIARCH_DETAIL_SHUFFLE_IN_TILE(shfl, int, shuffle)
  TRIARCH_DETAIL_SHUFFLE_IN_TILE(shfl_up, unsigned, shuffle_up)
  TRIARCH_DETAIL_SHUFFLE_IN_TILE(shfl_down, unsigned, shuffle_down)
  TRIARCH_DETAIL_SHUFFLE_IN_TILE(shfl_xor, unsigned, shuffle_xor)
#undef TRIARCH_DETAIL_SHUFFLE_IN_TILE

 protected:
  __device__ explicit tile_of_lanes(place place)
      : ranked_votes<tile_of_lanes>(~0u >> (32 - count) << first_lane(), place) {}

 private:
  friend ranked_votes<tile_of_lanes>;
  __device__ static unsigned first_lane() { return triarch_cuda::lane() & -count; }
  __device__ static unsigned by_rank(unsigned, unsigned mask) { return mask >> first_lane(); }
};

}  // namespace details

class coalesced_group : public details::ranked_votes<coalesced_group> {
 public:
  __device__ coalesced_group(unsigned members, details::place place)
      : ranked_votes(members, place) {}

  __device__ unsigned size() const { return __popc(members()); }
  __device__ unsigned num_threads() const { return size(); }
  __device__ unsigned thread_rank() const {
    return __popc(members() & triarch_cuda::lanes_below());
  }

  template <class T>
  __device__ T shfl(T value, int rank) const {
    triarch_cuda::meet(members());
    return triarch_cuda::from_lane(value, __fns(members(), 0, rank % 32u + 1) % 32);
  }
  template <class T>
  __device__ T shfl_up(T value, unsigned distance) const {
    return shfl(value, thread_rank() - (distance <= thread_rank() ? distance : 0));
  }
  template <class T>
  __device__ T shfl_down(T value, unsigned distance) const {
    return shfl(value, thread_rank() + (distance < size() - thread_rank() ? distance : 0));
  }

 private:
  friend ranked_votes;
  __device__ static unsigned by_rank(unsigned members, unsigned mask) {
    unsigned ranks = 0;
    for (; mask; mask &= mask - 1) ranks |= 1u << __popc(members & ~mask & (mask - 1));
    return ranks;
  }
};

__device__ inline coalesced_group coalesced_threads() {
  return {__activemask(), {0, 1}};
}

}  // namespace cooperative_groups
