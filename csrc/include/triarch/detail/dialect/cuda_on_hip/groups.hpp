// Cooperative groups. These replace HIP's groups, which are built on the wave and lack much of
// CUDA's interface.
#pragma once
#pragma GCC system_header

#if defined(__HIP__)
#include <triarch/detail/dialect/cuda_on_hip/groups_of_blocks.hpp>
#include <triarch/detail/dialect/cuda_on_hip/groups_of_lanes.hpp>
#include <triarch/detail/dialect/cuda_on_hip/groups_of_warps.hpp>

namespace cooperative_groups {

// As in CUDA, a tile's parent is part of its type, and a tile converts to one whose Parent is void.
template <unsigned count, class Parent = void>
class thread_block_tile : public std::conditional_t<(count <= 32), details::tile_of_lanes<count>,
                                                    details::tile_of_warps<count>> {
  static_assert(count && count <= 1024 && (count & (count - 1)) == 0,
                "a tile's size is a power of two");
  using Base = std::conditional_t<(count <= 32), details::tile_of_lanes<count>,
                                  details::tile_of_warps<count>>;

 public:
  __device__ explicit thread_block_tile(details::place place) : Base(place) {}
  template <class Other>
  __device__ thread_block_tile(const thread_block_tile<count, Other>& other) : Base(other) {}

  __device__ static constexpr unsigned size() { return count; }
  __device__ static constexpr unsigned num_threads() { return count; }
};

template <unsigned count, class Parent>
__device__ thread_block_tile<count, Parent> tiled_partition(const Parent& parent) {
  static_assert(!std::is_same_v<Parent, coalesced_group>, "give the size as a second argument");
  if constexpr (count > 32) details::tile_of_warps<count>::prepare(parent);
  return thread_block_tile<count, Parent>(details::place_among(parent, count));
}

__device__ inline thread_block_tile<1> this_thread() {
  return thread_block_tile<1>({0, 1});
}

// Partitions a group into tiles whose size, a power of two up to 32, is known only at run time.
__device__ inline coalesced_group tiled_partition(const coalesced_group& parent, unsigned count) {
  if (count == 0 || count > 32 || (count & (count - 1))) __builtin_trap();
  if (parent.size() <= count) return parent;
  const unsigned first = parent.thread_rank() & -count,
                 lanes = parent.triarch_detail_lanes_of_group();
  const unsigned begin = __fns(lanes, 0, first + 1), end = __fns(lanes, 0, first + count + 1);
  const unsigned members = lanes & ~0u << begin & (end < 32 ? (1u << end) - 1 : ~0u);
  return coalesced_group(members, details::place_among(parent, count));
}
__device__ inline thread_group tiled_partition(const thread_group& parent, unsigned count) {
  return tiled_partition(coalesced_group(parent.triarch_detail_lanes_of_group(), {0, 1}), count);
}

template <class Group, class Label>
__device__ coalesced_group labeled_partition(const Group& parent, Label label) {
  static_assert(std::is_integral_v<Label> || std::is_pointer_v<Label>,
                "a label is an integer or a pointer");
  static_assert(std::is_base_of_v<details::lanes_in_a_warp, Group>,
                "the parent lies within one warp");
  using Key = std::conditional_t<sizeof(Label) == 8, unsigned long long, unsigned>;
  return coalesced_group(__match_any_sync(parent.triarch_detail_lanes_of_group(), Key(label)),
                         {0, 1});
}

template <class Group>
__device__ coalesced_group binary_partition(const Group& parent, bool side) {
  static_assert(std::is_base_of_v<details::lanes_in_a_warp, Group>,
                "the parent lies within one warp");
  const unsigned lanes = parent.triarch_detail_lanes_of_group(),
                 chosen = __ballot_sync(lanes, side);
  const unsigned members = side ? chosen : lanes & ~chosen;
  const bool whole = chosen == 0 || chosen == lanes;
  return coalesced_group(members, {whole ? 0u : side, whole ? 1u : 2u});
}

template <class Group>
__device__ void sync(const Group& group) {
  group.sync();
}
template <class Group>
__device__ auto thread_rank(const Group& group) {
  return group.thread_rank();
}
template <class Group>
__device__ auto group_size(const Group& group) {
  return group.size();
}

template <class Group, class Function, class... Arguments>
__device__ void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__device__ auto invoke_one_broadcast(const Group& group, Function&& function,
                                     Arguments&&... arguments) {
  std::decay_t<decltype(function(static_cast<Arguments&&>(arguments)...))> result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

}  // namespace cooperative_groups
#endif
