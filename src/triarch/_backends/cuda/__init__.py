"""NVIDIA's GPUs, with nvcc and Thrust."""

from triarch._backends.cuda import (
    arch,
    binary,
    cmake,
    detect,
    flags,
    libraries,
    openmp,
    packages,
    toolchain,
)
from triarch._model.backend import GpuBackend

BACKEND = GpuBackend(
    name="cuda",
    sort_library="thrust",
    flags=flags,
    openmp=openmp,
    cmake=cmake,
    arch=arch,
    detect=detect,
    toolchain=toolchain.SOURCE,
    binary=binary,
    libraries=libraries,
    packages=packages,
    device_link_symbols=("__cudaRegisterLinkedBinary_", "__fatbinwrap_"),
    example="sm_90",
    arch_options=("CMAKE_CUDA_ARCHITECTURES",),
    arch_variables=("CUDAARCHS", "TORCH_CUDA_ARCH_LIST"),
    is_cmake_default=flags.is_cmake_default,
    embedded_ptx=arch.with_ptx,
    least_driver=arch.least_driver,
)
