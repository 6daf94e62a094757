"""Where AMD installs ROCm. Compilers, tools and libraries are all looked for in these."""

from triarch._model.family import Runtime

# The packages of the Core SDK fill only /opt/rocm/core-X.Y, unless a meta package links to that.
USUAL = ("/opt/rocm", "/opt/rocm/core", "/opt/rocm/core-*", "/opt/rocm-*")
RUNTIME = Runtime(
    "lib(amdhip|hip|roc|hsa-)", ("ROCM_PATH", "HIP_PATH"), ("_rocm_sdk_*",), USUAL, "_rocm_init.py"
)
