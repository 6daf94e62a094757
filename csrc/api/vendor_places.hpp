// Where each vendor's runtime is installed. Made by tools/make_vendor_places.py from places.py.
#pragma once

#include <initializer_list>

namespace triarch::impl::places {

using List = std::initializer_list<const char*>;

// clang-format off
inline const List cuda_variables = {"CUDA_HOME", "CUDA_PATH"};
inline const List cuda_wheels = {"nvidia/*"};
inline const List cuda_usual = {"/usr/local/cuda", "/usr/local/cuda-*", "/opt/cuda", "/opt/nvidia/hpc_sdk/Linux_*/*/cuda/[0-9]*"};
inline const List hip_variables = {"ROCM_PATH", "HIP_PATH"};
inline const List hip_wheels = {"_rocm_sdk_*"};
inline const List hip_usual = {"/opt/rocm", "/opt/rocm/core", "/opt/rocm/core-*", "/opt/rocm-*"};
inline const List sycl_variables = {"CMPLR_ROOT", "MKLROOT"};
inline const List sycl_wheels = {};
inline const List sycl_usual = {"/opt/intel/oneapi/compiler/latest", "/opt/intel/oneapi/compiler/2*", "/opt/intel/oneapi/mkl/latest"};
// clang-format on

}  // namespace triarch::impl::places
