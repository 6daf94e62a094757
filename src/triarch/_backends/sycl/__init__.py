"""Intel's GPUs, with icpx and oneDPL."""

from triarch._backends.sycl import (
    binary,
    cmake,
    family,
    flags,
    libraries,
    openmp,
    packages,
    separable,
    toolchain,
)
from triarch._model.backend import GpuBackend
from triarch._model.pytorch import PyTorchSupport

BACKEND = GpuBackend(
    name="sycl",
    sort_library="onedpl",
    flags=flags,
    openmp=openmp,
    cmake=cmake,
    family=family.FAMILY,
    toolchain=toolchain.SOURCE,
    binary=binary,
    libraries=libraries,
    packages=packages,
    pytorch=PyTorchSupport("xpu"),
    device_linker=separable,
    example="pvc",
    misnomers=("oneapi",),
    arch_options=("CMAKE_SYCL_DEVICE_TARGETS",),
    arch_variables=("TORCH_XPU_ARCH_LIST",),
)
