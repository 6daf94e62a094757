#include <thrust/sort.h>
#include <thrust/system/cuda/execution_policy.h>

#include "solver.h"

double median(double* values, int count, cudaStream_t stream) {
  double middle = 0;
  thrust::sort(thrust::cuda::par.on(stream), values, values + count);
  check(
      cudaMemcpyAsync(&middle, values + count / 2, sizeof middle, cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  return middle;
}
