// ATen's device helpers, used as an extension for NVIDIA uses them.
#include <ATen/cuda/Atomic.cuh>
#include <ATen/native/cuda/block_reduce.cuh>

#if defined(USE_ROCM)
#error "a source that sees this would take a warp to have 64 lanes"
#endif

// Extensions add overloads such as this one beside CUDA's.
__device__ at::Half __shfl_down_sync(unsigned mask, at::Half value, unsigned distance) {
  __half converted;
  converted = value;
  return __shfl_down_sync(mask, converted, distance);
}

__global__ void kernel(float* out) {
  __shared__ float partial[32];
  CUDA_KERNEL_ASSERT(out);
  const float sum = at::native::cuda_utils::BlockReduceSum<float>(threadIdx.x, partial);
  const at::Half next = __shfl_down_sync(0xffffffff, at::Half(threadIdx.x), 1);
  if (threadIdx.x == 0) gpuAtomicAdd(out, sum);
  if (threadIdx.x == 31) out[1] = next, out[2] = C10_WARP_SIZE;
}

void reduce(float* out) {
  // Editors for C++ write a launch with these spaces, which nvcc takes.
  // clang-format off
  kernel << <2, 96 >> > (out);
  // clang-format on
}
