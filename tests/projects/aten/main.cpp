#include <cuda_runtime.h>

#include <cstdio>

void reduce(float* out);

int main() {
  float* out;
  if (cudaMallocManaged(&out, 3 * sizeof(float))) return 1;
  out[0] = 0;
  reduce(out);
  if (cudaDeviceSynchronize()) return 1;
  std::printf("%g %g %g\n", out[0], out[1], out[2]);
}
