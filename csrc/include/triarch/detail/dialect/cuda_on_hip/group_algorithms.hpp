// Reductions, scans and copies by a cooperative group.
#pragma once
#pragma GCC system_header

#if defined(__HIP__)
#include <triarch/detail/dialect/cuda_on_hip/groups.hpp>

namespace cooperative_groups {

#define TRIARCH_DETAIL_OPERATOR(name, result)                  \
  template <class T>                                           \
  struct name {                                                \
    __device__ T operator()(T a, T b) const { return result; } \
  };
TRIARCH_DETAIL_OPERATOR(plus, a + b)
TRIARCH_DETAIL_OPERATOR(less, b < a ? b : a)
TRIARCH_DETAIL_OPERATOR(greater, a < b ? b : a)
TRIARCH_DETAIL_OPERATOR(bit_and, a& b)
TRIARCH_DETAIL_OPERATOR(bit_or, a | b)
TRIARCH_DETAIL_OPERATOR(bit_xor, a ^ b)
#undef TRIARCH_DETAIL_OPERATOR

// A tile within a warp combines its values in CUDA's order, so sums of floats have the same bits.
template <unsigned count, class Parent, class T, class Operator>
__device__ auto reduce(const thread_block_tile<count, Parent>& tile, T value, Operator combine) {
  constexpr unsigned width = count < 32 ? count : 32;
  triarch_cuda::meet(tile.triarch_detail_lanes_of_group());
  decltype(combine(value, value)) result = value;
  for (unsigned bit = width / 2; bit; bit /= 2)
    result = combine(result, triarch_cuda::shuffle_xor(result, bit, width));
  if constexpr (count > 32) result = tile.fold_warps(result, 0, 0, count / 32, combine);
  return result;
}

template <class T, class Operator>
__device__ auto reduce(const coalesced_group& group, T value, Operator combine) {
  using Result = decltype(combine(value, value));
  triarch_cuda::meet(group.triarch_detail_lanes_of_group());
  return triarch_cuda::reduce_among<Result>(group.triarch_detail_lanes_of_group(), value, combine);
}

template <unsigned count, class Parent, class T, class Operator = plus<T>>
__device__ auto inclusive_scan(const thread_block_tile<count, Parent>& tile, T value,
                               Operator combine = {}) {
  constexpr unsigned width = count < 32 ? count : 32;
  triarch_cuda::meet(tile.triarch_detail_lanes_of_group());
  decltype(combine(value, value)) result = value;
  for (unsigned step = 1; step < width; step *= 2) {
    const auto earlier = triarch_cuda::shuffle_up(result, step, width);
    if (triarch_cuda::lane() % width >= step) result = combine(result, earlier);
  }
  if constexpr (count > 32) {
    const unsigned warp = tile.thread_rank() / 32;
    const auto earlier = tile.fold_warps(result, 31, 0, warp, combine);
    if (warp) result = combine(result, earlier);
  }
  return result;
}

template <class T, class Operator = plus<T>>
__device__ auto inclusive_scan(const coalesced_group& group, T value, Operator combine = {}) {
  using Result = decltype(combine(value, value));
  triarch_cuda::meet(group.triarch_detail_lanes_of_group());
  return triarch_cuda::scan_among<Result>(
      group.triarch_detail_lanes_of_group(), value,
      [&](Result earlier, Result own) { return combine(own, earlier); });
}

// Returns the exclusive scan, in which the first thread gets a value-initialised result.
template <class Group, class T, class Operator = plus<T>>
__device__ auto exclusive_scan(const Group& group, T value, Operator combine = {}) {
  auto result = inclusive_scan(group, value, combine);
  if constexpr (std::is_base_of_v<details::lanes_in_a_warp, Group>) {
    result = group.shfl_up(result, 1);
  } else {
    const unsigned warp = group.thread_rank() / 32, previous = warp ? warp - 1 : 0;
    const auto last_of_previous = group.fold_warps(result, 31, previous, previous, combine);
    result = triarch_cuda::shuffle_up(result, 1, 32);
    if (triarch_cuda::lane() == 0) result = last_of_previous;
  }
  return group.thread_rank() ? result : decltype(result){};
}

// Copies synchronously, so wait() only has to synchronise the group.
template <class Group, class T>
__device__ void memcpy_async(const Group& group, T* to, const T* from, size_t bytes) {
  const bool aligned =
      (reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from) | bytes) % 4 == 0;
  const auto copy = [&](auto* target, size_t count) {
    for (size_t n = group.thread_rank(); n < count; n += group.size()) {
      __builtin_memcpy(target + n,
                       reinterpret_cast<const std::decay_t<decltype(*target)>*>(from) + n,
                       sizeof *target);
    }
  };
  aligned ? copy(reinterpret_cast<unsigned*>(to), bytes / 4)
          : copy(reinterpret_cast<char*>(to), bytes);
}

template <class Group, class T>
__device__ void memcpy_async(const Group& group, T* to, size_t room, const T* from, size_t count) {
  memcpy_async(group, to, from, (room < count ? room : count) * sizeof(T));
}

template <class Group>
__device__ void wait(const Group& group) {
  group.sync();
}
template <unsigned stages, class Group>
__device__ void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
#endif
