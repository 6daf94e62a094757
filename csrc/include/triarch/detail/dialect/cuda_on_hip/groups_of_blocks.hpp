// The cooperative groups' base class, the block and the grid.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/warp.hpp>

namespace cooperative_groups {
namespace details {

// A group's rank among the parts of its parent, and the number of those parts.
struct place {
  unsigned rank, count;
};

template <class Parent>
__device__ place place_among(const Parent& parent, unsigned size) {
  return {unsigned(parent.thread_rank() / size), unsigned((parent.size() + size - 1) / size)};
}

__device__ inline unsigned block_size() {
  return blockDim.x * blockDim.y * blockDim.z;
}
__device__ inline unsigned long long block_count() {
  return 1ull * gridDim.x * gridDim.y * gridDim.z;
}
__device__ inline unsigned long long block_rank() {
  return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

__device__ inline void sync_warps(unsigned threads);

// CUDA splits arriving from waiting only for speed, so here barrier_wait does both.
template <class Group>
struct split_barrier {
  struct arrival_token {};
  __device__ arrival_token barrier_arrive() const { return {}; }
  __device__ void barrier_wait(arrival_token&&) const { static_cast<const Group*>(this)->sync(); }
};

}  // namespace details

// A thread_group can stand for any group. Each derived class hides these functions with its own,
// which need no dispatch.
class thread_group {
 public:
  __device__ unsigned long long size() const {
    if (kind_ == grid) return details::block_count() * details::block_size();
    return kind_ == block ? details::block_size() : kind_ == warps ? extent_ : __popc(extent_);
  }
  __device__ unsigned long long num_threads() const { return size(); }

  __device__ unsigned long long thread_rank() const {
    if (kind_ == lanes) return __popc(extent_ & triarch_cuda::lanes_below());
    const unsigned rank = triarch_cuda::rank_in_block();
    return kind_ == grid    ? details::block_rank() * details::block_size() + rank
           : kind_ == block ? rank
                            : rank % extent_;
  }

  __device__ void sync() const {
    if (kind_ == lanes) __syncwarp(extent_);
    if (kind_ == warps) details::sync_warps(extent_);
    if (kind_ == block) __syncthreads();
    if (kind_ == grid) sync_grid();
  }

  // Returns the mask of the lanes of this warp that are in the group.
  __device__ unsigned triarch_detail_lanes_of_group() const {
    return kind_ == lanes ? extent_ : ~0u;
  }

 protected:
  enum Kind { lanes, warps, block, grid };
  __device__ explicit thread_group(Kind kind, unsigned extent = 0) : kind_(kind), extent_(extent) {}

  __device__ static void sync_grid() {
    if (!__ockl_grid_is_valid()) __builtin_trap();  // the launch was not cooperative
    __ockl_grid_sync();
  }

 private:
  Kind kind_;
  unsigned extent_;  // the mask of a group of lanes, or the threads of a group of warps
};

class thread_block : public thread_group, public details::split_barrier<thread_block> {
 public:
  __device__ static void sync() { __syncthreads(); }
  __device__ static unsigned size() { return details::block_size(); }
  __device__ static unsigned num_threads() { return size(); }
  __device__ static unsigned thread_rank() { return triarch_cuda::rank_in_block(); }
  __device__ static dim3 group_index() { return blockIdx; }
  __device__ static dim3 thread_index() { return threadIdx; }
  __device__ static dim3 dim_threads() { return blockDim; }
  __device__ static dim3 group_dim() { return blockDim; }

 private:
  __device__ thread_block() : thread_group(block) {}
  friend __device__ thread_block this_thread_block();
};

__device__ inline thread_block this_thread_block() {
  return {};
}

// Before Ampere, CUDA needs this storage for tiles of several warps. Here it is empty, because such
// tiles have shared memory of their own.
template <unsigned largest_block = 1024>
struct block_tile_memory {};
template <unsigned largest_block>
__device__ thread_block this_thread_block(block_tile_memory<largest_block>&) {
  return this_thread_block();
}

class grid_group : public thread_group, public details::split_barrier<grid_group> {
 public:
  __device__ bool is_valid() const { return __ockl_grid_is_valid(); }
  __device__ void sync() const { sync_grid(); }
  __device__ static unsigned long long size() { return num_blocks() * details::block_size(); }
  __device__ static unsigned long long num_threads() { return size(); }
  __device__ static unsigned long long thread_rank() {
    return block_rank() * details::block_size() + triarch_cuda::rank_in_block();
  }
  __device__ static unsigned long long num_blocks() { return details::block_count(); }
  __device__ static unsigned long long block_rank() { return details::block_rank(); }
  __device__ static dim3 dim_blocks() { return gridDim; }
  __device__ static dim3 group_dim() { return gridDim; }
  __device__ static dim3 block_index() { return blockIdx; }
  __device__ static dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  __device__ static dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }

 private:
  __device__ grid_group() : thread_group(grid) {}
  friend __device__ grid_group this_grid();
};

__device__ inline grid_group this_grid() {
  return {};
}

}  // namespace cooperative_groups
