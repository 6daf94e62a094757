import re

import pytest
from support.programs import ROOT, run, triarch_json

SOURCE = """
#include "algorithms/sort/keys.hpp"
using namespace triarch::impl;
__global__ void load(Key key, EncodedKey* codes) {
  codes[threadIdx.x] = load_code(key, threadIdx.x);
}
"""


@pytest.mark.slow
@pytest.mark.parametrize("tools", ["cuda11", "cuda"])
def test_aligned_keys_are_loaded_whole_and_others_by_the_byte(tools, toolchain, tmp_path):
    """nvcc is apt to keep only one of the two ways."""
    flags = triarch_json("flags", "--arch=sm_90", env=toolchain(tools))
    source, ptx = tmp_path / "load.cu", tmp_path / "load.ptx"
    source.write_text(SOURCE)
    words = [word for word in flags["compile"] if "arch=" not in word and word != "-gencode"]
    run(*flags["compiler"], *words, "-arch=sm_90", f"-I{ROOT}/csrc", "-ptx", source, "-o", ptx)
    widths = sorted(map(int, re.findall(r"ld\.global\.[ub]([0-9]+)", ptx.read_text())))
    assert widths == [8] * (1 + 2 + 4 + 8) + [16, 32, 64]
