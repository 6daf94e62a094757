"""Where NVIDIA installs CUDA. Compilers and libraries are all looked for in these."""

from triarch._model.family import Runtime

USUAL = (
    "/usr/local/cuda",
    "/usr/local/cuda-*",
    "/opt/cuda",
    "/opt/nvidia/hpc_sdk/Linux_*/*/cuda/[0-9]*",
)
RUNTIME = Runtime(
    "lib(cu(dart|blas|fft|rand|sparse|solver)|nvrtc|nvJitLink)",
    ("CUDA_HOME", "CUDA_PATH"),
    ("nvidia/*",),
    USUAL,
)
