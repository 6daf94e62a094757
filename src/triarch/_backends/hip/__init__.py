"""AMD's GPUs, with clang and rocThrust."""

from triarch._backends.hip import (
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
    name="hip",
    sort_library="rocthrust",
    flags=flags,
    openmp=openmp,
    cmake=cmake,
    family=family.FAMILY,
    toolchain=toolchain.SOURCE,
    binary=binary,
    libraries=libraries,
    packages=packages,
    pytorch=PyTorchSupport(
        "hip",
        definitions=("USE_ROCM=1", "HIPBLAS_V2"),
        device_definitions=(
            "CUDA_HAS_FP16=1",
            "__HIP_NO_HALF_OPERATORS__=1",
            "__HIP_NO_HALF_CONVERSIONS__=1",
            "HIP_ENABLE_WARP_SYNC_BUILTINS=1",
        ),
    ),
    device_linker=separable,
    device_link_symbols=("__hip_fatbin", "__hip_gpubin_handle"),
    example="gfx942",
    arch_options=("CMAKE_HIP_ARCHITECTURES", "GPU_TARGETS", "AMDGPU_TARGETS", "GPU_BUILD_TARGETS"),
    arch_variables=("GPU_TARGETS", "PYTORCH_ROCM_ARCH", "AMDGPU_TARGETS", "HCC_AMDGPU_TARGET"),
    is_cmake_default=flags.is_cmake_default,
    nonuniform_grids=True,
)
