"""NVIDIA's GPUs, with nvcc and Thrust."""

from triarch._backends.cuda import (
    arch,
    binary,
    cmake,
    family,
    flags,
    libraries,
    openmp,
    packages,
    toolchain,
)
from triarch._model.backend import GpuBackend
from triarch._model.pytorch import PyTorchSupport

BACKEND = GpuBackend(
    name="cuda",
    sort_library="thrust",
    flags=flags,
    openmp=openmp,
    cmake=cmake,
    family=family.FAMILY,
    toolchain=toolchain.SOURCE,
    binary=binary,
    libraries=libraries,
    packages=packages,
    pytorch=PyTorchSupport(
        "cuda",
        # CUDA's half operators would be ambiguous beside those of at::Half and at::BFloat16.
        device_definitions=(
            "__CUDA_NO_HALF_OPERATORS__",
            "__CUDA_NO_HALF_CONVERSIONS__",
            "__CUDA_NO_BFLOAT16_CONVERSIONS__",
            "__CUDA_NO_HALF2_OPERATORS__",
        ),
        wheel_headers=("nvidia/cu{major}/include", "nvidia/cu[bs]*/include"),
    ),
    device_link_symbols=("__cudaRegisterLinkedBinary_", "__fatbinwrap_"),
    example="sm_90",
    arch_options=("CMAKE_CUDA_ARCHITECTURES",),
    arch_variables=("CUDAARCHS", "TORCH_CUDA_ARCH_LIST"),
    is_cmake_default=flags.is_cmake_default,
    embedded_ptx=arch.with_ptx,
)
