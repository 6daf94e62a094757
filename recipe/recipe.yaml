# The one recipe, for `triarch package`, conda-build 26.3 or newer, and rattler-build.
# conda_build_config.yaml describes its variants.
context:
  # Python and CMake read Triarch's version from this line, as a recipe can read no other file.
  version: "0.2.0"
  build_number: 0
  tag: ${{ source_tag }}_${{ build_number }}
  same_source: ==${{ version }} *_${{ source_tag }}_*
  rank: ${{ 3000 if backend == "cuda" else 2000 if backend == "hip" else 1000 if backend == "sycl" else 0 }}
  # A test starts with this, so that its log has each command before what that printed.
  traced: exec 2>&1 && set -x

recipe:
  name: triarch-split
  version: ${{ version }}

# Not the whole checkout, which may hold build trees and the channel itself.
source:
  - path: ..
    filter:
      include:
        - cmake/**
        - csrc/**
        - presets/**
        - recipe/recipe.yaml
        - src/**
        - templates/**
        - CMakeLists.txt
        - LICENSE
        - README.md
        - pyproject.toml

build:
  number: ${{ build_number }}

outputs:
  - package:
      name: libtriarch
    build:
      skip: backend != "cpu"
      string: h${{ hash }}_${{ tag }}
      script:
        file: build_library.sh
        env:
          TRIARCH_BACKEND: cpu
      dynamic_linking:
        overlinking_behavior: error
        missing_dso_allowlist:
          - "*/libgomp.so*"  # which _openmp_mutex brings, from GCC or from LLVM
    requirements:
      build:
        - ${{ compiler("c") }}
        - ${{ compiler("cxx") }}
        - ${{ stdlib("c") }}
        - cmake >=3.25
        - ninja
        - python 3.*
      host:
        - libgomp
      # A package that links the core gets the module for the machine that it is installed on.
      run_exports:
        - ${{ pin_subpackage("libtriarch", upper_bound="x") }}
        - libtriarch-auto >=${{ version }}
      ignore_run_exports:
        from_package:
          - python
    tests:
      - requirements:
          run:
            - ${{ compiler("c") }}
            - cmake >=3.25
            - ninja
            - pkg-config
        files:
          recipe:
            - tests/
        script:
          - ${{ traced }}
          - $CC tests/consumer.c $(pkg-config --cflags --libs triarch) $LDFLAGS -o consumer
          - ./consumer
          - cmake -S tests -B consumer-build -G Ninja
          - ninja -C consumer-build
          - consumer-build/consumer

  - package:
      name: triarch-build
    build:
      skip: backend != "cpu"
      noarch: python
      string: py_${{ tag }}
      script:
        file: build_plugin.sh
      python:
        entry_points:
          - triarch = triarch.cli:program
    requirements:
      host:
        - python ${{ python_min }}.*
        - pip
        - scikit-build-core >=0.11
      run:
        - python >=${{ python_min }}
        - lz4 >=4.0
        - msgpack-python >=1.0
        - packaging >=23.2
        - pyelftools >=0.29
        - scikit-build-core >=0.11
        - tomli >=1.2
        - zstandard >=0.19
    tests:
      - python:
          imports:
            - triarch.build
          pip_check: false
          python_version: ${{ python_min }}.*
      - requirements:
          run:
            - cmake >=3.25
            - ninja
        files:
          recipe:
            - tests/
        script:
          - ${{ traced }}
          - cmake -S tests/plugin_alone -B plugin-build -G Ninja
          - triarch flags --openmp --arch MI300X | grep -e --offload-arch=gfx942

  - package:
      name: conda-triarch
    build:
      skip: backend != "cpu"
      noarch: python
      string: py_${{ tag }}
      script:
        file: build_conda_plugin.sh
    requirements:
      host:
        - python ${{ python_min }}.*
      run:
        - python >=${{ python_min }}
        - conda >=23.1
    tests:
      - requirements:
          run:
            - python ${{ python_min }}.*
        script:
          - ${{ traced }}
          - CONDA_OVERRIDE_AMDGPU=0 python -m conda info | grep __amdgpu=0

  # nanobind has the stable ABI from Python 3.12 on, so that build serves every later Python too.
  - package:
      name: triarch-kernels
    build:
      skip: backend != "cpu"
      string: py${{ python | version_to_buildstring }}h${{ hash }}_${{ tag }}
      script:
        file: build_python.sh
      python:
        version_independent: ${{ match(python, ">=3.12") }}
      dynamic_linking:
        overlinking_behavior: error
    requirements:
      build:
        - ${{ compiler("cxx") }}
        - ${{ stdlib("c") }}
        - cmake >=3.25
        - ninja
      host:
        - python
        - if: match(python, ">=3.12")
          then: python-abi3
        - nanobind >=2.10
        - libtriarch ${{ same_source }}
      run:
        - python
        - libtriarch ${{ same_source }}
        - triarch-build ${{ same_source }}
      # The build of `triarch` chooses the module, and whoever names its cpu build wants none.
      ignore_run_exports:
        by_name:
          - libtriarch-auto
    tests:
      - files:
          recipe:
            - tests/
        script:
          - ${{ traced }}
          - python tests/use_kernels.py

  - package:
      name: libtriarch-${{ backend }}
    build:
      skip: backend == "cpu"
      string: ${{ arch_tag }}_h${{ hash }}_${{ tag }}
      script:
        file: build_library.sh
        env:
          TRIARCH_BACKEND: ${{ backend }}
          TRIARCH_PACKAGE_ARCH: ${{ architectures }}
          ROCM_PATH: ${{ env.get("ROCM_PATH", default="") }}
          ROCM_PREFIXES: ${{ env.get("ROCM_PREFIXES", default="") }}
          HIPCXX: ${{ env.get("HIPCXX", default="") }}
          HIP_DEVICE_LIB_PATH: ${{ env.get("HIP_DEVICE_LIB_PATH", default="") }}
          CMPLR_ROOT: ${{ env.get("CMPLR_ROOT", default="") }}
          SYCLCXX: ${{ env.get("SYCLCXX", default="") }}
          DPL_ROOT: ${{ env.get("DPL_ROOT", default="") }}
      dynamic_linking:
        overlinking_behavior: error
        missing_dso_allowlist:
          - if: hip_runtime == "system"
            then: libamdhip64.so.*
    requirements:
      build:
        - ${{ compiler("c") }}
        - ${{ compiler("cxx") }}
        - ${{ stdlib("c") }}
        - if: backend == "cuda"
          then: ${{ compiler("cuda") }}
        - cmake >=3.25
        - ninja
        - python 3.*
      host:
        - if: backend == "cuda"
          then:
            - cuda-version ${{ cuda_compiler_version }}.*
            - cuda-cudart-static
        - if: backend == "hip" and hip_runtime == "conda"
          then: hip-runtime-amd ${{ runtime_version }}.*
        - if: backend == "sycl"
          then: intel-sycl-rt ${{ runtime_version }}.*
      run:
        - libtriarch ${{ same_source }}
        - if: backend == "hip" and hip_runtime == "conda"
          then: ${{ pin_compatible("hip-runtime-amd", upper_bound="x") }}
        - if: backend == "sycl"
          then: ${{ pin_compatible("intel-sycl-rt", upper_bound="x") }}
      ignore_run_exports:
        from_package:
          - python
    tests:
      - requirements:
          run:
            - triarch-build ${{ same_source }}
        files:
          recipe:
            - tests/
        script:
          # A test inherits no variable, and must find the machine's own runtime as its users will.
          env:
            ROCM_PATH: ${{ env.get("ROCM_PATH", default="") if hip_runtime == "system" else "" }}
            BUILDERS_LIBRARIES: ${{ env.get("LD_LIBRARY_PATH", default="") if hip_runtime == "system" else "" }}
          content:
            - ${{ traced }}
            - if: hip_runtime == "system"
              then: export LD_LIBRARY_PATH=${BUILDERS_LIBRARIES:+$BUILDERS_LIBRARIES:}$ROCM_PATH/lib:$ROCM_PATH/lib64
            - python tests/check_module.py ${{ backend }} ${{ architectures }}

  # `libtriarch-auto` and `triarch`. The builds of each differ only in the module that they bring. Each
  # asks for the virtual package of its vendor, and the highest build number that can be installed
  # wins. A build that suits the card beats one that only suits the vendor, whose module then says what
  # it was built for.
  - package:
      name: ${{ chooser }}
    build:
      noarch: generic
      number: ${{ (rank | int) + ((arch_rank | int) if suits == "card" else 0) }}
      string: ${{ backend }}${{ "_" ~ arch_tag if suits == "card" else "" }}_h${{ hash }}_${{ tag }}
      script:
        - "true"
    requirements:
      run:
        - libtriarch ${{ same_source }}
        - if: chooser == "triarch"
          then:
            - triarch-build ${{ same_source }}
            - triarch-kernels ${{ same_source }}
        - if: backend == "cuda"
          then: __cuda
        - if: backend == "hip"
          then: __amdgpu
        - if: backend == "sycl"
          then: __intel_gpu
        - if: backend != "cpu" and suits == "vendor"
          then: libtriarch-${{ backend }} ${{ same_source }}
        - if: suits == "card"
          then:
            - libtriarch-${{ backend }} ==${{ version }} ${{ arch_tag }}_h*_${{ source_tag }}_*
            - ${{ arch_gate }}
    tests:
      # The other builds need a virtual package, which the builder may not have or know of.
      - if: backend == "cpu"
        then:
          files:
            recipe:
              - tests/
          script:
            - ${{ traced }}
            - test -e $PREFIX/lib/libtriarch.so.0
            - if: chooser == "triarch"
              then: python tests/use_kernels.py

# Whoever publishes the packages names their home and their maintainer, in the environment.
about:
  homepage: ${{ env.get("RECIPE_HOMEPAGE", default="about:blank") }}
  license: BSD-3-Clause
  license_file: LICENSE
  summary: One build for NVIDIA, AMD and Intel GPUs, and fast kernels for all of them

extra:
  feedstock-name: triarch
  recipe-maintainers:
    - ${{ env.get("RECIPE_MAINTAINER", default="") }}
