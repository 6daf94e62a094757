// Sums, extents and counters of a block. Every thread makes each call that holds a barrier.
//
// A block is a whole number of waves. Its groups of 32 lanes are waves or half waves.
#pragma once

#include "backends/cuda_hip/vendor.hpp"

namespace triarch::impl {

constexpr unsigned max_threads = 1024, lane_group = 32;

// These two hide their values from the optimiser, which would otherwise hoist everything derived
// from them out of a kernel's outer loop, and then run out of registers.
__device__ inline unsigned thread_id() {
  return opaque(threadIdx.x);
}
__device__ inline unsigned block_size() {
  return opaque(blockDim.x);
}

struct Prefix {
  unsigned before, total;  // the sums over the earlier threads, and over all threads
};

// Returns the sum over the earlier lanes of this thread's group.
__device__ inline unsigned prefix_of_32(unsigned value) {
  const unsigned lane = thread_id() % lane_group;
  unsigned sum = value;
  TRIARCH_UNROLL
  for (unsigned lanes = 1; lanes < lane_group; lanes *= 2) {
    const unsigned earlier = shuffle_up(sum, lanes);
    if (lane >= lanes) sum += earlier;
  }
  return sum - value;
}

__device__ inline Prefix block_prefix(unsigned value) {
  __shared__ unsigned of_group[max_threads / lane_group];
  const unsigned lane = thread_id() % lane_group, group = thread_id() / lane_group;
  const unsigned sum = prefix_of_32(value) + value;
  if (lane == lane_group - 1) of_group[group] = sum;
  __syncthreads();
  const unsigned theirs = lane < block_size() / lane_group ? of_group[lane] : 0;
  __syncthreads();
  return {sum - value + sum_of_32(lane < group ? theirs : 0), sum_of_32(theirs)};
}

// Returns the sum over all threads. A kernel may call it only once: no barrier follows its reads.
__device__ inline unsigned block_sum(unsigned value) {
  __shared__ unsigned of_group[max_threads / lane_group];
  const unsigned lane = thread_id() % lane_group, sum = sum_of_32(value);
  if (lane == 0) of_group[thread_id() / lane_group] = sum;
  __syncthreads();
  return sum_of_32(lane < block_size() / lane_group ? of_group[lane] : 0);
}

// The least and the greatest of some values.
struct Extent {
  EncodedKey least = ~EncodedKey{0}, greatest = 0;

  __device__ EncodedKey span() const { return greatest - least; }

  __device__ void add(EncodedKey value) {
    least = value < least ? value : least;
    greatest = value > greatest ? value : greatest;
  }

  __device__ Extent of_block() const {
    __shared__ EncodedKey of_group[2][max_threads / lane_group];
    const unsigned lane = thread_id() % lane_group, group = thread_id() / lane_group;
    const EncodedKey low = least_in_group(least), high = least_in_group(~greatest);
    if (lane == 0) of_group[0][group] = low, of_group[1][group] = high;
    __syncthreads();
    const unsigned other = lane < block_size() / lane_group ? lane : 0;
    const EncodedKey their_low = of_group[0][other], their_high = of_group[1][other];
    __syncthreads();
    return {least_in_group(their_low), ~least_in_group(their_high)};
  }

 private:
  __device__ static EncodedKey least_in_group(EncodedKey value) {
    const auto mine = static_cast<unsigned>(value >> 32);
    const unsigned upper = least_of_32(mine);
    return EncodedKey{upper} << 32 |
           least_of_32(mine == upper ? static_cast<unsigned>(value) : ~0u);
  }
};

// 16-bit counters in shared memory, eight for each thread. Their sum is below 65,536.
struct Counters {
  static constexpr unsigned per_thread = 8, bytes_per_thread = 16;
  uint4* vectors;

  __device__ void clear() const { vectors[thread_id()] = make_uint4(0, 0, 0, 0); }

  // Adds one, and returns the count before that.
  __device__ unsigned increment(unsigned counter) const {
    const unsigned shift = counter % 2 * 16;
    return atomicAdd(pairs() + counter / 2, 1u << shift) >> shift & 0xffff;
  }

  // Replaces each counter with the sum of the counters before it.
  __device__ void scan() const {
    uint4 mine = vectors[thread_id()];
    const unsigned both = mine.x + mine.y + mine.z + mine.w;
    unsigned sum = block_prefix((both & 0xffff) + (both >> 16)).before;
    const auto step = [&](unsigned& pair) {
      const unsigned second = sum + (pair & 0xffff), next = second + (pair >> 16);
      pair = sum | second << 16;
      sum = next;
    };
    step(mine.x), step(mine.y), step(mine.z), step(mine.w);
    vectors[thread_id()] = mine;
    __syncthreads();
  }

  __device__ unsigned operator[](unsigned counter) const {
    using Half __attribute__((may_alias)) = std::uint16_t;
    return reinterpret_cast<const Half*>(vectors)[counter];
  }

 private:
  __device__ unsigned* pairs() const { return reinterpret_cast<unsigned*>(vectors); }
};

}  // namespace triarch::impl
