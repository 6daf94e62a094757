// A host source that uses c10's and ATen's names for CUDA.
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>

int lanes() {
  const c10::cuda::CUDAGuard guard(0);
  const cudaStream_t stream = at::cuda::getCurrentCUDAStream();
  TORCH_CUDABLAS_CHECK(cublasSetStream(at::cuda::getCurrentCUDABlasHandle(), stream));
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return at::cuda::warp_size();
}
