// As nvcc allows, this includes nothing of the runtime and ignores each status.
#include "scale.cuh"

__global__ void sum_warps(float* values) {
  float total = scale(values[threadIdx.x]);
  for (int step = 16; step; step /= 2) total += __shfl_down_sync(0xffffffff, total, step);
  values[threadIdx.x] = total;
}

extern "C" void sum_on_device(float* values) {
  sum_warps<<<1, 64>>>(values);
  cudaDeviceSynchronize();
}
