# conda build recipe -c <Triarch's channel> -c conda-forge --variants '{backend: [cuda]}'
# For hip, set ROCM_PATH to a ROCm of the version in conda_build_config.yaml.
package:
  name: saxpy
  version: "1.0"

source:
  path: ..

build:
  number: 0
  string: {{ backend }}_py{{ CONDA_PY }}h{{ PKG_HASH }}_0
  # For cuda, compiler("cuda") names the architectures by itself, in CUDAARCHS.
  script: {{ PYTHON }} -m pip install . --no-deps --no-build-isolation -v
  script_env:                  # [backend == "hip"]
    - ROCM_PATH                # [backend == "hip"]
    - GPU_TARGETS=gfx90a;gfx942  # [backend == "hip"]

requirements:
  build:
    - {{ compiler("cxx") }}
    - {{ compiler("cuda") }}   # [backend == "cuda"]
    - {{ stdlib("c") }}
    - cmake >=3.25
    - ninja
  host:
    - python
    - pip
    - nanobind
    - triarch-build
    - cuda-version {{ cuda_compiler_version }}.*  # [backend == "cuda"]
    - cuda-cudart-static       # [backend == "cuda"]
    - hip-runtime-amd {{ rocm_version }}.*  # [backend == "hip"]
    - libgomp                  # [backend == "cpu"]
  run:
    - python
    - {{ pin_compatible("hip-runtime-amd", max_pin="x") }}  # [backend == "hip"]

test:
  requires:
    - triarch-build
  commands:
    - TRIARCH_IMPORT_CHECK=off python -c "import saxpy; assert saxpy.backend == '{{ backend }}'"
    - triarch inspect --require sm_80,sm_90 $SP_DIR/saxpy/_saxpy.*.so    # [backend == "cuda"]
    - triarch inspect --require gfx90a,gfx942 $SP_DIR/saxpy/_saxpy.*.so  # [backend == "hip"]

about:
  summary: A Python extension with a GPU kernel of its own
