"""Where Intel installs oneAPI. Compilers, tools and libraries are all looked for in these."""

from triarch._model.family import Runtime

USUAL = ("/opt/intel/oneapi/compiler/latest", "/opt/intel/oneapi/compiler/2*")
# Intel's wheels install into the environment's own lib, and have no folder in site-packages.
RUNTIME = Runtime(
    "lib(sycl|mkl_)", ("CMPLR_ROOT", "MKLROOT"), (), (*USUAL, "/opt/intel/oneapi/mkl/latest")
)
