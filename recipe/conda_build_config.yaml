# `triarch package` sets the first group. With backend cpu the recipe gives the packages that all
# backends share. With another it gives that backend's, and needs the shared ones in a channel.
backend:
  - cpu
architectures:  # with commas between them; a GPU backend must name some
  - none
arch_tag:  # the same, for build strings
  - none
suits:  # add `card` where there is an arch_gate
  - vendor
arch_gate:  # the virtual package that shows a card for exactly this build
  - none
arch_rank:  # of several builds that suit a card, the highest wins
  - 1
source_tag:  # keeps builds of different sources apart while the version is the same
  - release
runtime_version:  # of ROCm in ROCM_PATH, or of the compiler in CMPLR_ROOT or SYCLCXX
  - none
hip_runtime:  # conda, or system for a package that runs with the ROCm of the machine that it is on
  - conda
chooser:  # the packages that bring the module for the machine, without Python and with it
  - libtriarch-auto
  - triarch
python_min:  # of the noarch packages
  - "3.9"
python:  # of triarch-kernels, whose build for 3.12 serves every later Python; add older ones here
  - "3.12"
cuda_compiler_version:
  - "12.9"

c_compiler:
  - gcc
cxx_compiler:
  - gxx
cuda_compiler:
  - cuda-nvcc
c_compiler_version:
  - "13"
cxx_compiler_version:
  - "13"
c_stdlib:
  - sysroot
c_stdlib_version:
  - "2.28"
