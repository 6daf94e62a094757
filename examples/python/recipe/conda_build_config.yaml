backend:
  - cpu
  - cuda
  - hip
python:
  - "3.12"
rocm_version:
  - "6"

# On conda-forge, its own pinnings give these.
cxx_compiler:
  - gxx
cxx_compiler_version:
  - "13"
cuda_compiler:
  - cuda-nvcc
cuda_compiler_version:
  - "12.9"
c_stdlib:
  - sysroot
c_stdlib_version:
  - "2.28"
