# For rattler-build. It gives the packages of meta.yaml, from the same scripts and the same variants.
context:
  version: "0.1.0"
  build_number: 0
  tag: ${{ source_tag }}_${{ build_number }}
  same_source: ==${{ version }} *_${{ source_tag }}_*
  rank: ${{ 3000 if backend == "cuda" else 2000 if backend == "hip" else 1000 if backend == "sycl" else 0 }}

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
        - templates/**
        - src/**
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
      run_exports:
        - ${{ pin_subpackage("libtriarch", upper_bound="x.x") }}
      ignore_run_exports:
        from_package:
          - python
    tests:
      - requirements:
          run:
            - ${{ compiler("c") }}
            - cmake >=3.25
            - ninja
        files:
          recipe:
            - tests/
        script:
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
          - cmake -S tests/plugin_alone -B plugin-build -G Ninja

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
          - CONDA_OVERRIDE_AMDGPU=0 python -m conda info | grep __amdgpu=0

  - package:
      name: triarch-kernels
    build:
      skip: backend != "cpu"
      string: py${{ python | version_to_buildstring }}h${{ hash }}_${{ tag }}
      script:
        file: build_python.sh
    requirements:
      build:
        - ${{ compiler("cxx") }}
        - ${{ stdlib("c") }}
        - cmake >=3.25
        - ninja
      host:
        - python
        - nanobind >=2.10
        - ${{ pin_subpackage("libtriarch", exact=True) }}
      run:
        - python
        - ${{ pin_subpackage("libtriarch", exact=True) }}
        - ${{ pin_subpackage("triarch-build", exact=True) }}
    tests:
      - files:
          recipe:
            - tests/
        script:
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
          - python tests/check_module.py ${{ backend }} ${{ architectures }}

  # See meta.yaml for how its builds are ranked.
  - package:
      name: triarch
    build:
      noarch: generic
      number: ${{ (rank | int) + ((arch_rank | int) if suits == "card" else 0) }}
      string: ${{ backend }}${{ "_" ~ arch_tag if suits == "card" else "" }}_h${{ hash }}_${{ tag }}
      script:
        - "true"
    requirements:
      run:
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
      # The others need a virtual package, which the builder may not have or know of.
      - if: backend == "cpu"
        then:
          files:
            recipe:
              - tests/
          script:
            - python tests/use_kernels.py

# Whoever publishes the packages names their home and their maintainer, in the environment.
about:
  homepage: ${{ env.get("RECIPE_HOMEPAGE") }}
  license: BSD-3-Clause
  license_file: LICENSE
  summary: One build for NVIDIA, AMD and Intel GPUs, and fast kernels for all of them

extra:
  feedstock-name: triarch
  recipe-maintainers:
    - ${{ env.get("RECIPE_MAINTAINER", default="") }}
