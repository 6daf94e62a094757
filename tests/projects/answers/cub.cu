#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include "common.h"
// The example in CUB's own manual.
K(cub_warp_reduce) {
  using R = cub::WarpReduce<int>;
  __shared__ typename R::TempStorage t[4];
  int s = R(t[T / 32]).Sum(in[T]);
  if (T % 32 == 0) out[T / 32] = s;
}
K(cub_warp_scan) {
  using R = cub::WarpScan<int>;
  __shared__ typename R::TempStorage t[4];
  R(t[T / 32]).ExclusiveSum(1, out[T]);
}
K(cub_warp_reduce_32) {
  using R = cub::WarpReduce<int, 32>;
  __shared__ typename R::TempStorage t[4];
  int s = R(t[T / 32]).Sum(in[T]);
  if (T % 32 == 0) out[T / 32] = s;
}
K(cub_block_reduce) {
  using R = cub::BlockReduce<int, 128>;
  __shared__ typename R::TempStorage t;
  int s = R(t).Sum(in[T]);
  if (!T) *out = s;
}
int main() {
  CHECK(cub_warp_reduce, 0, 528);
  CHECK(cub_warp_scan, 40, 8);
  CHECK(cub_warp_reduce_32, 1, 1552);
  CHECK(cub_block_reduce, 0, 8256);
}
