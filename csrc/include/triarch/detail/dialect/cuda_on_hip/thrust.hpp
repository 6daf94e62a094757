// Wraps rocThrust's configuration header, and makes thrust::cuda mean thrust::hip.
#pragma once
#pragma GCC system_header

// With these macros defined, rocThrust would mistake the compiler for nvcc.
#pragma push_macro("__CUDACC__")
#pragma push_macro("__CUDA_ARCH__")
#undef __CUDACC__
#undef __CUDA_ARCH__
#include <thrust/detail/config/config.h>
#include <thrust/version.h>
#pragma pop_macro("__CUDA_ARCH__")
#pragma pop_macro("__CUDACC__")

THRUST_NAMESPACE_BEGIN
namespace hip {}
namespace cuda {
using namespace hip;
}
namespace system {
namespace hip {}
namespace cuda {
using namespace hip;
}
}  // namespace system
THRUST_NAMESPACE_END
