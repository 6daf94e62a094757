#include "common.h"
#define WARP_SIZE 32
// Reductions whose mask has been widened, as a port to 64 lanes begins.
K(mask_fixed_loop_16) {
  int v = in[T];
  for (int o = 16; o; o /= 2) v += __shfl_down_sync(~0ull, v, o);
  if (T % warpSize == 0) atomicAdd(out, v);
}
K(loop_warpsize_lane_and_31) {
  int v = in[T];
  for (int o = warpSize / 2; o; o /= 2) v += __shfl_xor_sync(~0ull, v, o);
  if ((T & 31) == 0) atomicAdd(out, v);
}
// Unedited CUDA from here on.
K(activemask_broadcast) {
  int v = __shfl_sync(__activemask(), in[T], 0);
  out[T] = v;
}
K(activemask_reduce_macro) {
  int v = in[T];
  for (int o = WARP_SIZE / 2; o; o /= 2) v += __shfl_down_sync(__activemask(), v, o);
  if (T % warpSize == 0) atomicAdd(out, v);
}
K(activemask_scan) {
  int v = in[T], lane = T % 32;
  for (int o = 1; o < 32; o *= 2) {
    int u = __shfl_up_sync(__activemask(), v, o);
    if (lane >= o) v += u;
  }
  int total = __shfl_sync(__activemask(), v, 31);
  if (lane == 0) atomicAdd(out, total);
}
K(legacy_shfl_broadcast) {
#if __CUDA_ARCH__ >= 700
  out[T] = __shfl_sync(0xffffffff, in[T], 0);
#elif defined(__CUDA_ARCH__)
  out[T] = __shfl(in[T], 0);
#endif
}
K(legacy_any_per_warp) {
#if __CUDA_ARCH__ >= 700
  int hit = __any_sync(0xffffffff, in[T] == 5);
#else
  int hit = __any(in[T] == 5);
#endif
  if (T % 32 == 0) atomicAdd(out, hit);
}
K(any_sync_activemask) {
  int hit = __any_sync(__activemask(), in[T] == 5);
  if (T % 32 == 0) atomicAdd(out, hit);
}
K(arch_700_only) {
#if __CUDA_ARCH__ >= 700
  out[T] = in[T];
#endif
}
K(volatile_tail) {
  __shared__ int s[128];
  s[T] = in[T];
  __syncthreads();
  if (T < 64) s[T] += s[T + 64];
  __syncthreads();
  if (T < 32) {
    volatile int* v = s;
    v[T] += v[T + 32];
    v[T] += v[T + 16];
    v[T] += v[T + 8];
    v[T] += v[T + 4];
    v[T] += v[T + 2];
    v[T] += v[T + 1];
  }
  if (!T) *out = s[0];
}
K(syncwarp_shared) {
  __shared__ int s[128];
  s[T] = in[T];
  __syncwarp();
  for (int o = 16; o; o /= 2) {
    int u = T % 32 < o ? s[T + o] : 0;
    __syncwarp();
    s[T] += u;
    __syncwarp();
  }
  if (T % 32 == 0) atomicAdd(out, s[T]);
}
K(shfl_width_32) {
  int v = in[T];
  for (int o = 16; o; o /= 2) v += __shfl_down_sync(__activemask(), v, o, 32);
  if (T % 32 == 0) atomicAdd(out, v);
}
// One row for each warp, launched as <<<1, rows * 32>>>: no warp function at all.
K(row_per_warp) {
  int row = T / warpSize;
  if (T % warpSize == 0) out[row] = 1;
}
K(block_of_32_warpsize_loop) {
  int sum = 0;
  for (int i = T; i < 128; i += warpSize) sum += in[i];
  atomicAdd(out, sum);
}
K(ballot_shift_narrowed) {
  unsigned mine = __ballot_sync(__activemask(), in[T] > 32) >> (T & 31);
  out[T] = mine & 1;
}
K(mask_in_ull_variable) {
  unsigned long long full = 0xffffffffULL;
  atomicAdd(out, __any_sync(full, in[T] == 40));
}
K(ballot_popcll_per_32) {
  int n = __popcll(__ballot_sync(~0ull, 1));
  if ((T & 31) == 0) atomicAdd(out, n);
}
K(lanemask_lt_32bit) {
  unsigned long long lt = (1u << (T & 31)) - 1;
  out[T] = T / 32 * 32 + __popcll(__activemask() & lt);
}
int main() {
  CHECK(mask_fixed_loop_16, 0, 8256);
  CHECK(loop_warpsize_lane_and_31, 0, 8256);
  CHECK(activemask_broadcast, 40, 33);
  CHECK(activemask_reduce_macro, 0, 8256);
  CHECK(activemask_scan, 0, 8256);
  CHECK(legacy_shfl_broadcast, 40, 33);
  CHECK(legacy_any_per_warp, 0, 1);
  CHECK(any_sync_activemask, 0, 1);
  CHECK(arch_700_only, 7, 8);
  CHECK(volatile_tail, 0, 8256);
  CHECK(syncwarp_shared, 0, 8256);
  CHECK(shfl_width_32, 0, 8256);
  CHECK(row_per_warp, 3, 1);
  CHECK(block_of_32_warpsize_loop, 0, 8256, 32);
  CHECK(ballot_shift_narrowed, 40, 1);
  CHECK(mask_in_ull_variable, 0, 32);
  CHECK(ballot_popcll_per_32, 0, 128);
  CHECK(lanemask_lt_32bit, 40, 40);
}
