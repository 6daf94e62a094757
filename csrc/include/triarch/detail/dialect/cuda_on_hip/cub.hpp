// Makes cub:: mean hipCUB, with a warp of 32 lanes. hipCUB's block-wide and device-wide algorithms
// are unchanged, and use the whole wave.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/cub_arrangements.hpp>
#include <triarch/detail/dialect/cuda_on_hip/cub_collectives.hpp>

// Sources reopen the namespace to specialise its traits, which an alias would not allow.
#define cub hipcub

#define CUB_VERSION 200001  // the version in CUDA 12.0
#define CUB_PTX_WARP_THREADS 32
#define CUB_PTX_LOG_WARP_THREADS 5

namespace hipcub {

__device__ inline unsigned LaneId() {
  return triarch_cuda::lane();
}
__device__ inline unsigned WarpId() {
  return triarch_cuda::rank_in_block() / 32;
}
__device__ inline unsigned LaneMaskLt() {
  return triarch_cuda::lanes_below();
}
__device__ inline unsigned LaneMaskLe() {
  return 2 * LaneMaskLt() + 1;
}
__device__ inline unsigned LaneMaskGt() {
  return ~LaneMaskLe();
}
__device__ inline unsigned LaneMaskGe() {
  return ~LaneMaskLt();
}

template <int width, int = 0>
__host__ __device__ unsigned WarpMask(unsigned warp) {
  return ~0u >> (32 - width) << (width < 32 && 32 % width == 0 ? warp * width : 0);
}

__device__ inline void WARP_SYNC(unsigned mask) {
  __syncwarp(mask);
}
__device__ inline int WARP_ANY(int predicate, unsigned mask) {
  return __any_sync(mask, predicate);
}
__device__ inline int WARP_ALL(int predicate, unsigned mask) {
  return __all_sync(mask, predicate);
}
__device__ inline int WARP_BALLOT(int predicate, unsigned mask) {
  return __ballot_sync(mask, predicate);
}

// A lane keeps its own value if its source lies before `first` or beyond `last`.
template <int width, class T>
__device__ T ShuffleUp(T value, int distance, int first, unsigned mask) {
  triarch_cuda::meet(mask);
  const bool inside = int(triarch_cuda::lane() % width) - distance >= first;
  return triarch_cuda::shuffle_up(value, inside ? distance : 0, width);
}
template <int width, class T>
__device__ T ShuffleDown(T value, int distance, int last, unsigned mask) {
  triarch_cuda::meet(mask);
  const bool inside = int(triarch_cuda::lane() % width) + distance <= last;
  return triarch_cuda::shuffle_down(value, inside ? distance : 0, width);
}
template <int width, class T>
__device__ T ShuffleIndex(T value, int source, unsigned mask) {
  triarch_cuda::meet(mask);
  return triarch_cuda::shuffle(value, source, 32 % width ? 32 : width);
}

// hipCUB's versions of these classes are correct for any warp size. Only the default size differs.
template <class T, int items, WarpLoadAlgorithm algorithm = WARP_LOAD_DIRECT, int width = 32,
          int = 0>
using WarpLoad = triarch_hip_WarpLoad<T, items, algorithm, width>;
template <class T, int items, WarpStoreAlgorithm algorithm = WARP_STORE_DIRECT, int width = 32,
          int = 0>
using WarpStore = triarch_hip_WarpStore<T, items, algorithm, width>;
template <class T, int items, int width = 32, int = 0,
          WarpExchangeAlgorithm algorithm = WARP_EXCHANGE_SMEM>
using WarpExchange = triarch_hip_WarpExchange<T, items, width, HIPCUB_ARCH, algorithm>;
template <class Key, int items, int width = 32, class Value = NullType, int = 0>
using WarpMergeSort = triarch_hip_WarpMergeSort<Key, items, width, Value>;

}  // namespace hipcub
