"""The sort's last kernel reads its argument again and again, which it must do at any -O level."""

import re

import pytest
from support.programs import ROOT, run, triarch_json

SOURCE = """
#define TRIARCH_BUILT_FOR "gfx942"
#include "backends/cuda_hip/sample_sort/finish.hpp"
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "from_the_segment"),
    [("-O0", False), ("-O2 -fno-inline", False), ("-Og", True), ("-Os", True)],
)
def test_only_a_kernel_asks_where_its_arguments_are(options, from_the_segment, toolchain, tmp_path):
    """Any other function would be given a null pointer."""
    flags = triarch_json("flags", "--arch=gfx942", env=toolchain("hip7"))
    (tmp_path / "k.cpp").write_text(SOURCE)
    clang = [*flags["compiler"], *flags["compile"], *options.split(), "--cuda-device-only", "-S"]
    run(*clang, f"-I{ROOT}/csrc", "-emit-llvm", "k.cpp", "-o", "k.ll", cwd=tmp_path)
    functions = re.findall(r"(?ms)^define .*?^}", (tmp_path / "k.ll").read_text())
    asking = [f.partition("\n")[0] for f in functions if "amdgcn.kernarg.segment.ptr" in f]
    assert ["amdgpu_kernel" in head for head in asking] == [True] * from_the_segment

    to_machine_code = ["--target=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-nogpulib", "-S", "k.ll"]
    run(*flags["compiler"], *options.split(), *to_machine_code, "-o", "k.s", cwd=tmp_path)
    assert "finish_buckets" in (tmp_path / "k.s").read_text()
