# From `triarch init`. It lets clangd read the compile commands of nvcc and of icpx.
CompileFlags:
  Remove:
    # nvcc's own options
    - -forward-unknown-to-host-compiler
    - -ccbin=*
    - --generate-code=*
    - -Xcompiler=*
    - -Xptxas=*
    - --extended-lambda
    - --expt-*
    - --use_fast_math
    - -rdc=*
    - -lineinfo
    # icpx's own options
    - -fsycl*
    - -fp-model=*
    - -no-intel-lib
    - -qno-openmp-simd
  Add: [-nogpulib, -Wno-unknown-cuda-version, -Qunused-arguments]
