"""The oldest toolchains build the queue example, and with --matrix libtriarch too."""

import pytest
from support.programs import ROOT, holds, run
from support.selection import in_matrix
from support.trees import Tree, libtriarch_tree, oldest_cmake

pytestmark = pytest.mark.slow

# The compiler's toolchain, that of oneDPL or nothing, and which CMake.
OLDEST = [("cuda11", "", "oldest"), ("sycl2024", "sycl2024", "oldest")]
OTHERS = [
    ("cuda120", "", "newest"),
    ("cuda12", "", "newest"),
    ("cuda", "", "oldest"),
    ("sycl2024", "sycl", "newest"),
    ("sycl", "sycl2024", "newest"),
    ("sycl", "sycl", "oldest"),
]


@pytest.mark.parametrize(("tools", "onedpl", "cmake"), [*OLDEST, *(in_matrix(*o) for o in OTHERS)])
def test_it_builds(tools, onedpl, cmake, toolchain, onedpl_of, missing, pytestconfig, tmp_path):
    arch, backend = ("spir64", "sycl") if onedpl else ("sm_90", "cuda")
    program = "cmake" if cmake == "newest" else oldest_cmake() or missing("needs CMake 3.25")
    env = {**toolchain(tools), "TRIARCH_ARCH": arch, "DPL_ROOT": onedpl and onedpl_of(onedpl)}
    example = Tree(ROOT / "tests/projects/queue", tmp_path / "queue", env, program)
    assert "Passed over" not in example.configure("-DCMAKE_BUILD_TYPE=Release").text
    example.build()
    assert holds(example.folder / "queue_demo") == [arch]
    # The OpenCL runtime of 2024.2 makes wrong code for a processor that it does not know.
    # Its cache does not tell that setting's code from another's.
    cpu = {"CL_CONFIG_CPU_TARGET_ARCH": "core-avx2", "SYCL_CACHE_PERSISTENT": 0}
    if onedpl:
        said = run(example.folder / "queue_demo", env=cpu).stdout
        assert said == "sorted 100000 particles on sycl\n"
    if pytestconfig.option.matrix:
        library = libtriarch_tree(tmp_path, env, program)
        library.configure("-DTRIARCH_BUILD_TESTS=ON")
        library.build("--target", "triarch_test_array_sorts")
        assert holds(library.folder / f"lib/libtriarch_{backend}.so") == [arch]
        if onedpl:
            assert "sycl: " in run(library.file("triarch_test_array_sorts"), env=cpu).text
