#include "solver.h"

#ifdef SOLVER_USE_BLAS
#include <cublas_v2.h>

double dot(const double* x, const double* y, int count) {
  static cublasHandle_t handle = nullptr;
  double result = 0;
  if ((!handle && cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) ||
      cublasDdot(handle, count, x, 1, y, 1, &result) != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error("the BLAS library failed");
  }
  return result;
}
#else
#include <cub/block/block_reduce.cuh>

__device__ double total;

__global__ void dot_kernel(const double* x, const double* y, int count) {
  using Reduce = cub::BlockReduce<double, block_size>;
  __shared__ Reduce::TempStorage storage;
  double sum = 0;
  for (int i = threadIdx.x; i < count; i += block_size) sum += x[i] * y[i];
  sum = Reduce(storage).Sum(sum);
  if (threadIdx.x == 0) total = sum;
}

double dot(const double* x, const double* y, int count) {
  double result = 0;
  dot_kernel<<<1, block_size>>>(x, y, count);
  check(cudaMemcpyFromSymbol(&result, total, sizeof result));
  return result;
}
#endif

__global__ void combine_kernel(double a, const double* x, double b, double* y, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] = a * x[i] + b * y[i];
}

void combine(double a, const double* x, double b, double* y, int count) {
  combine_kernel<<<blocks_for(count), block_size>>>(a, x, b, y, count);
  check(cudaGetLastError());
}
