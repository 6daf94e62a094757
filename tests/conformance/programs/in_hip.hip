// HIP's spellings. On NVIDIA this is built under DIALECT HIP, and on AMD it is plain HIP, so the
// record is held to HIP itself. No result may depend on the size of a wave.
#include <hip/hip_runtime.h>

#include <hipcub/block/block_reduce.hpp>
#include <hipcub/warp/warp_reduce.hpp>

#define RUNTIME(name) hip##name
#include "harness.hpp"

using harness::require;
using ulong = unsigned long;

template <class Vector>
__host__ __device__ Bits of(Vector v) {
  Bits all = 0;
  for (unsigned n = 0; n < sizeof v / sizeof v.x; ++n) all = mix(all, (&v.x)[n]);
  return all;
}

template <class Vector>
__host__ __device__ Bits arithmetic(Vector a, Vector b) {
  Vector c = a;
  c += b, c *= 3, c -= a, c /= b, ++c, c--;
  const Vector before = c++, after = --c;
  return mix(of(a + b), of(a - b), of(a * b), of(a / b), of(a * 2), of(7 - a), of(a * 2.5), of(-a),
             of(before), of(after), a == b, a != b, a == a);
}
BOTH_EXACT(Bits, arithmetic(make_float2(i % 99, j % 99), make_float2(k % 99 | 1, 4)));
BOTH_EXACT(Bits, arithmetic(make_double3(i % 99, j % 99, 1), make_double3(k % 99 | 1, 4, 1)));
BOTH_EXACT(Bits, arithmetic(make_int4(i % 99, j % 99, 5, -7), make_int4(k % 99 | 1, 4, 1, 3)));
BOTH_EXACT(Bits, [this] {
  const uint2 a = make_uint2(u, v), b = make_uint2(w | 1, 3);
  uint2 c = a;
  c ^= b, c |= a, c &= b, c %= b, c <<= make_uint2(1, 2), c >>= make_uint2(2, 1);
  return mix(of(a % b), of(a & b), of(a | 8u), of(a ^ b), of(a << 3u), of(a >> 2u), of(~a), of(c));
}());

EXACT(Bits, mix(__bitextract_u32(u, v % 16, w % 16), __bitextract_u64(ul, v % 32, w % 32)));
EXACT(Bits, mix(__bitinsert_u32(u, v, w % 32, um % 31), __bitinsert_u64(ul, um, v, w)));
EXACT(int, __fns32(u, v % 32, k % 5));

__device__ Bits cells[INPUT_COUNT];
template <class T, class Atomic>
__device__ Bits effect(T before, Atomic atomic) {
  T* const cell = reinterpret_cast<T*>(cells + blockIdx.x * blockDim.x + threadIdx.x);
  *cell = before;
  const T old = atomic(cell);
  __threadfence();
  return mix(old, *cell);
}
#define EFFECT(name, before, ...) \
  effect(before, [this](auto* cell) { return name(cell, __VA_ARGS__); })
#define ON_REALS(name) EXACT(Bits, mix(EFFECT(name, float(i), j), EFFECT(name, double(l), m)))
#define ON_LONGS(name) EXACT(Bits, EFFECT(name, ulong(ul), um))
ON_REALS(atomicMin);
ON_REALS(atomicMax);
ON_REALS(atomicSub);
ON_REALS(atomicExch);
ON_REALS(safeAtomicAdd);
ON_REALS(safeAtomicMin);
ON_REALS(safeAtomicMax);
ON_REALS(unsafeAtomicAdd);
ON_REALS(unsafeAtomicMin);
ON_REALS(unsafeAtomicMax);
ON_LONGS(atomicAdd);
ON_LONGS(atomicSub);
ON_LONGS(atomicExch);
ON_LONGS(atomicMin);
ON_LONGS(atomicMax);
ON_LONGS(atomicAnd);
ON_LONGS(atomicOr);
ON_LONGS(atomicXor);
EXACT(Bits, mix(EFFECT(atomicCAS, float(i), j, k), EFFECT(atomicCAS, ulong(ul), um, 5)));

// This thread's 32 bits of a wave's mask.
__device__ unsigned own_part(unsigned long long mask) {
  return mask >> (__lane_id() & 32);
}

IN_BLOCKS(shuffles, 128, dim3(16, 4)) {
  Bits all =
      __shfl(rank(), __lane_id() + 1) == (rank() + 1) % warpSize + rank() / warpSize * warpSize;
  for (int width = 2; width <= 16; width *= 2) {
    for (const unsigned by : {0, 1, 5, 16, 33}) {
      all = mix(all, __shfl(x, by, width), __shfl_up(f, by, width), __shfl_down(l, by, width),
                __shfl_xor(u, by % 32, width), __shfl_down_sync(~0ull, u, by, width));
    }
  }
  return mix(all, __shfl_sync(~0ull, u, 3, 32), __shfl_up_sync(~0ull, u, 3, 32),
             __shfl_xor_sync(~0ull, u, 16));
}

IN_BLOCKS(sum_of_a_block, 128) {
  __shared__ unsigned total;
  total = 0;
  __syncthreads();
  unsigned sum = u;
  for (int step = warpSize / 2; step; step /= 2) sum += __shfl_down(sum, step);
  if (__lane_id() == 0) atomicAdd(&total, sum);
  __syncthreads();
  return total;
}

IN_BLOCKS(votes_after_lanes_returned, 128, 40) {
  if (u % 3 == 0) return 0;
  int same;
  const auto mask = __ballot(1);
  const bool alike =
      __match_all(blockIdx.x, &same) == mask && __match_all_sync(mask, 1, &same) == mask;
  // HIP's own __lanemask_gt never has lane 63.
  const unsigned later_lanes = own_part(__lanemask_gt()) << 1;
  return mix(own_part(mask), sizeof mask, sizeof __activemask(), own_part(__ballot64(v % 2)),
             __any(1), __all(1), own_part(__ballot_sync(mask, v % 2)), __any_sync(mask, 0),
             __all_sync(mask, 1), alike, same, own_part(__match_any(v % 3)),
             own_part(__match_any_sync(mask, v % 5)), own_part(__lanemask_lt()), later_lanes,
             own_part(__lanemask_eq()));
}

// Lanes leave this loop one by one, and NVIDIA's need not meet again by themselves.
IN_BLOCKS(shuffle_after_a_contended_loop, 128) {
  __shared__ double largest;
  largest = 0;
  __syncthreads();
  atomicMax(&largest, double(u));
  return __shfl_xor(u, 1);
}

IN_BLOCKS(hipcub_operators, 128) {
  using Block = hipcub::BlockReduce<int, 128>;
  using Wave = hipcub::WarpReduce<int, 16>;
  __shared__ Block::TempStorage block;
  __shared__ Wave::TempStorage waves[8];
  const int most = Block(block).Reduce(i, hipcub::Max());
  const int least = Wave(waves[rank() / 16]).Reduce(i, hipcub::Min());
  return mix(rank() ? 0 : most, rank() % 16 ? 0 : least, hipcub::Sum()(u, v),
             HIPCUB_DEVICE_WARP_THREADS >= 32);
}

__global__ void tell(int* facts) {
  facts[hipThreadIdx_x] = warpSize * __HIP_ARCH_HAS_DOUBLES__;
}

ON_HOST(runtime) {
  require(hipInit(0));
  hipDeviceProp_t card;
  require(hipGetDeviceProperties(&card, 0));
  int *managed, *pinned, copied = 0;
  require(hipMallocManaged(&managed, 2 * sizeof(int)));
  require(hipHostMalloc(&pinned, sizeof(int), hipHostMallocCoherent));
  require(hipMemAdvise(managed, sizeof(int), hipMemAdviseSetPreferredLocation, 0));
  require(hipMemPrefetchAsync(managed, sizeof(int), 0, nullptr));
  hipLaunchKernelGGL(tell, 1, 2, 0, nullptr, managed);
  require(hipMemPrefetchAsync(managed, sizeof(int), hipCpuDeviceId, nullptr));
  require(hipMemcpyWithStream(pinned, managed + 1, sizeof(int), hipMemcpyDefault, nullptr));
  require(hipMemcpyDtoH(&copied, hipDeviceptr_t(managed), sizeof(int)));
  report("runtime", *pinned == card.warpSize, copied == card.warpSize, card.clockRate > 0,
         card.gcnArchName[0] != 0, card.maxSharedMemoryPerMultiProcessor >= card.sharedMemPerBlock,
         hipErrorOutOfMemory, hipErrorNoBinaryForGpu);
}
