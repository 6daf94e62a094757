"""The sorts' kernels, as a Debug build or a subproject with no build type compiles them."""

import re

import pytest
from support.programs import ROOT, run, triarch_json

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def clang(toolchain):
    flags = triarch_json("flags", "--arch=gfx942", env=toolchain("hip7"))
    own = [f"-I{ROOT}/csrc", '-DTRIARCH_BUILT_FOR="gfx942"', "--cuda-device-only", "-S", "-o", "-"]
    return [*flags["compiler"], *flags["compile"], *own]


@pytest.mark.parametrize(
    ("source", "kernel"),
    [
        ("sample_sort", "finish_buckets"),
        ("radix_arrays", "partition_arrays"),
        ("radix_block", "sort_in_one_block"),
        ("radix_records", "partition_tiles_of_records"),
        ("counting_sort", "write_values"),
    ],
)
def test_they_compile_without_optimisation(source, kernel, clang):
    assert kernel in run(*clang, "-O0", ROOT / f"csrc/backends/cuda_hip/{source}.cpp").stdout


@pytest.mark.parametrize(("options", "kernels"), [("-O2 -fno-inline", 0), ("-Og", 1)])
def test_only_a_kernel_asks_where_its_arguments_are(options, kernels, clang, tmp_path):
    """Any other function would be given a null pointer."""
    (tmp_path / "k.cpp").write_text('#include "backends/cuda_hip/sample_sort/finish.hpp"\n')
    code = run(*clang, *options.split(), "-emit-llvm", tmp_path / "k.cpp").stdout
    functions = re.findall(r"(?ms)^define .*?^}", code)
    asking = [f.partition("\n")[0] for f in functions if "amdgcn.kernarg.segment.ptr" in f]
    assert functions and ["amdgpu_kernel" in head for head in asking] == [True] * kernels
