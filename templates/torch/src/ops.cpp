// Registers the kernel as an operator of PyTorch's. The host's compiler builds this file.
#include "kernel.hpp"

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty_like.h>
#include <c10/core/DeviceGuard.h>
#include <torch/library.h>

// PyTorch calls AMD's GPUs CUDA devices too.
#if defined(TRIARCH_BACKEND_IS_CUDA)
#include <c10/cuda/CUDAStream.h>
#define DEVICE CUDA
#define CURRENT_STREAM c10::cuda::getCurrentCUDAStream().stream()
#elif defined(TRIARCH_BACKEND_IS_HIP)
#include <c10/hip/HIPStream.h>
#define DEVICE CUDA
#define CURRENT_STREAM c10::hip::getCurrentHIPStream().stream()
#elif defined(TRIARCH_BACKEND_IS_SYCL)
#include <c10/xpu/XPUStream.h>
#define DEVICE XPU
#define CURRENT_STREAM &c10::xpu::getCurrentXPUStream().queue()
#else
#define DEVICE CPU
#define CURRENT_STREAM nullptr
#endif

static at::Tensor axpy_of_tensors(double a, const at::Tensor& x, const at::Tensor& y) {
  TORCH_CHECK(x.scalar_type() == at::kFloat && y.scalar_type() == at::kFloat,
              "x and y must be float32");
  TORCH_CHECK(x.sizes() == y.sizes(), "x and y differ in shape");
  TORCH_CHECK(x.device() == y.device(), "x and y are on different devices");
  const c10::DeviceGuard guard(x.device());
  const at::Tensor xs = x.contiguous(), ys = y.contiguous();  // which copy only if they must
  at::Tensor out = at::empty_like(xs, at::MemoryFormat::Contiguous);
  axpy(static_cast<float>(a), xs.const_data_ptr<float>(), ys.const_data_ptr<float>(),
       out.mutable_data_ptr<float>(), out.numel(), CURRENT_STREAM);
  return out;
}

TORCH_LIBRARY(my_project, m) {
  m.def("axpy(float a, Tensor x, Tensor y) -> Tensor");
  m.impl("axpy", torch::dispatch(c10::DispatchKey::DEVICE, TORCH_FN(axpy_of_tensors)));
  m.def("backend() -> str", [] { return std::string(backend()); });
}
