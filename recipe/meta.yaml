{% set version = load_file_regex(load_file="../src/triarch/__init__.py", regex_pattern='__version__ = "(.*)"', from_recipe_dir=True).group(1) %}
{% set same_source = version ~ " *_" ~ source_tag ~ "_*" %}
{% set rank = {"cpu": 0, "sycl": 1000, "hip": 2000, "cuda": 3000}[backend] %}
{% set vendor = {"sycl": "__intel_gpu", "hip": "__amdgpu", "cuda": "__cuda"} %}

package:
  name: triarch-split
  version: {{ version }}

# Not the whole checkout, which may hold build trees and the channel itself.
source:
{% for folder in ["cmake", "csrc", "presets", "src", "templates"] %}
  - path: ../{{ folder }}
    folder: {{ folder }}
{% endfor %}
{% for file in ["CMakeLists.txt", "LICENSE", "README.md", "pyproject.toml"] %}
  - path: ../{{ file }}
{% endfor %}

outputs:
  - name: libtriarch
    script: build_library.sh
    build:
      skip: true  # [backend != "cpu"]
      string: h{{ PKG_HASH }}_{{ source_tag }}_0
      script_env:
        - TRIARCH_BACKEND={{ backend }}
      run_exports:
        - {{ pin_subpackage("libtriarch", max_pin="x.x") }}
      ignore_run_exports_from:
        - python
    requirements:
      build:
        - {{ compiler("c") }}
        - {{ compiler("cxx") }}
        - {{ stdlib("c") }}
        - cmake >=3.25
        - ninja
        - python 3.*
      host:
        - libgomp
    test:
      requires:
        - {{ compiler("c") }}
        - cmake >=3.25
        - ninja
        - pkg-config
      files:
        - tests/
      commands:
        - $CC tests/consumer.c $(pkg-config --cflags --libs triarch) $LDFLAGS -o consumer && ./consumer
        - cmake -S tests -B consumer-build -G Ninja && ninja -C consumer-build && consumer-build/consumer

  - name: triarch-build
    script: build_plugin.sh
    build:
      skip: true  # [backend != "cpu"]
      noarch: python
      string: py_{{ source_tag }}_0
      entry_points:
        - triarch = triarch.cli:program
    requirements:
      host:
        - python >=3.9
        - pip
        - scikit-build-core >=0.11
      run:
        - python >=3.9
        - lz4 >=4.0
        - msgpack-python >=1.0
        - pyelftools >=0.29
        - scikit-build-core >=0.11
        - tomli >=1.2
        - zstandard >=0.19
    test:
      requires:
        - cmake >=3.25
        - ninja
      files:
        - tests/
      imports:
        - triarch.build
      commands:
        - cmake -S tests/plugin_alone -B plugin-build -G Ninja
        - triarch flags --openmp --arch MI300X | grep -e --offload-arch=gfx942

  - name: conda-triarch
    script: build_conda_plugin.sh
    build:
      skip: true  # [backend != "cpu"]
      noarch: python
      string: py_{{ source_tag }}_0
    requirements:
      host:
        - python >=3.9
      run:
        - python >=3.9
        - conda >=23.1
    test:
      commands:
        - CONDA_OVERRIDE_AMDGPU=0 python -m conda info | grep __amdgpu=0

  - name: triarch-kernels
    script: build_python.sh
    build:
      skip: true  # [backend != "cpu"]
      string: py{{ CONDA_PY }}h{{ PKG_HASH }}_{{ source_tag }}_0
    requirements:
      build:
        - {{ compiler("cxx") }}
        - {{ stdlib("c") }}
        - cmake >=3.25
        - ninja
      host:
        - python
        - nanobind >=2.10
        - {{ pin_subpackage("libtriarch", exact=True) }}
      run:
        - python
        - {{ pin_subpackage("libtriarch", exact=True) }}
        - {{ pin_subpackage("triarch-build", exact=True) }}
    test:
      files:
        - tests/
      commands:
        - python tests/use_kernels.py

  - name: libtriarch-{{ backend }}
    script: build_library.sh
    build:
      skip: true  # [backend == "cpu"]
      string: {{ arch_tag }}_h{{ PKG_HASH }}_{{ source_tag }}_0
      script_env:
        - TRIARCH_BACKEND={{ backend }}
        - TRIARCH_PACKAGE_ARCH={{ architectures }}
        - ROCM_PATH  # [backend == "hip"]
        - ROCM_PREFIXES  # [backend == "hip"]
        - HIPCXX  # [backend == "hip"]
        - HIP_DEVICE_LIB_PATH  # [backend == "hip"]
        - CMPLR_ROOT  # [backend == "sycl"]
        - SYCLCXX  # [backend == "sycl"]
        - DPL_ROOT  # [backend == "sycl"]
      missing_dso_whitelist:  # [hip_runtime == "system"]
        - "*/libamdhip64.so.{{ runtime_version }}"  # [hip_runtime == "system"]
      ignore_run_exports_from:
        - python
    requirements:
      build:
        - {{ compiler("c") }}
        - {{ compiler("cxx") }}
        - {{ compiler("cuda") }}  # [backend == "cuda"]
        - {{ stdlib("c") }}
        - cmake >=3.25
        - ninja
        - python 3.*
      host:
        - cuda-version {{ cuda_compiler_version }}.*  # [backend == "cuda"]
        - cuda-cudart-static  # [backend == "cuda"]
        - hip-runtime-amd {{ runtime_version }}.*  # [backend == "hip" and hip_runtime == "conda"]
        - intel-sycl-rt {{ runtime_version }}.*  # [backend == "sycl"]
      run:
        - libtriarch {{ same_source }}
        - {{ pin_compatible("hip-runtime-amd", max_pin="x") }}  # [backend == "hip" and hip_runtime == "conda"]
        - {{ pin_compatible("intel-sycl-rt", max_pin="x") }}  # [backend == "sycl"]
    test:
      requires:
        - triarch-build {{ same_source }}
      files:
        - tests/
      commands:
        - export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$ROCM_PATH/lib:$ROCM_PATH/lib64  # [hip_runtime == "system"]
        - python tests/check_module.py {{ backend }} {{ architectures }}

# The builds of `triarch` differ only in what they bring. Each asks for the virtual package of its
# vendor, and the highest build number that can be installed wins. A build that suits the card beats
# one that only suits the vendor, whose module then says what it was built for.
  - name: triarch
    build:
      noarch: generic
      number: {{ rank + (arch_rank | int) * (suits == "card") }}
      string: {{ backend }}{{ "_" ~ arch_tag if suits == "card" else "" }}_h{{ PKG_HASH }}_{{ source_tag }}_0
    requirements:
      run:
        - triarch-build {{ same_source }}
        - triarch-kernels {{ same_source }}
        - {{ vendor.get(backend) }}  # [backend != "cpu"]
        - libtriarch-{{ backend }} {{ same_source }}  # [backend != "cpu" and suits == "vendor"]
        - libtriarch-{{ backend }} {{ version }} {{ arch_tag }}_h*_{{ source_tag }}_*  # [suits == "card"]
        - {{ arch_gate }}  # [suits == "card"]
    test:
      files:
        - tests/
      commands:
        - python tests/use_kernels.py

about:
  license: BSD-3-Clause
  license_file: LICENSE
  summary: One build for NVIDIA, AMD and Intel GPUs, and fast kernels for all of them
