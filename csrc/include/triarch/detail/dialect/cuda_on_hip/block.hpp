// Block-wide votes, and the functions that stop or pause a thread.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/atomics.hpp>
#include <triarch/detail/dialect/cuda_on_hip/lanes.hpp>

// HIP's votes expect every wave of the block to take part, whereas CUDA's leave out threads that
// have returned.
TRIARCH_DETAIL_DEVICE int __syncthreads_count(int predicate) {
  __shared__ int count;
  const uint64_t votes = triarch_cuda::wave_ballot(predicate);
  __syncthreads();  // the last vote has been read
  count = 0;
  __syncthreads();
  if (votes && triarch_cuda::wave_lane() == __builtin_ctzll(votes)) {
    atomicAdd_block(&count, __builtin_popcountll(votes));
  }
  __syncthreads();
  return count;
}
TRIARCH_DETAIL_DEVICE int __syncthreads_or(int predicate) {
  return __syncthreads_count(predicate) != 0;
}
TRIARCH_DETAIL_DEVICE int __syncthreads_and(int predicate) {
  return __syncthreads_count(!predicate) == 0;
}

[[noreturn]] TRIARCH_DETAIL_DEVICE void __trap() {
  __builtin_trap();
}
TRIARCH_DETAIL_DEVICE void __brkpt() {
  __builtin_debugtrap();
}

// CUDA may sleep for anything up to twice the time, and never for over a millisecond. One step of
// the loop is 64 clock cycles, about 30 to 60 ns.
TRIARCH_DETAIL_DEVICE void __nanosleep(unsigned nanoseconds) {
  for (unsigned slept = 32; slept <= nanoseconds && slept <= 500'000; slept += 32) {
    __builtin_amdgcn_s_sleep(1);
  }
}
