// With a FACTOR of 2 it prints twice the sums of 1 to 32 and of 33 to 64.
#include <cuda_runtime.h>

#include <cstdio>

extern "C" void sum_on_device(float* values);

int main() {
  float* values;
  cudaMallocManaged(&values, 64 * sizeof(float));
  for (int n = 0; n < 64; ++n) values[n] = n + 1;
  sum_on_device(values);
  std::printf("%g %g\n", values[0], values[32]);
  return cudaGetLastError();
}
