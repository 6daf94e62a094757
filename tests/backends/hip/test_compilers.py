"""Each clang builds the library and the examples, and they run on the emulator."""

import sys

import pytest
from support.programs import EMULATOR, ROOT, run, triarch, triarch_json
from support.selection import in_matrix
from support.trees import Tree, libtriarch_tree

pytestmark = pytest.mark.slow


@pytest.fixture(params=[18, *map(in_matrix, range(19, 23)), 23])
def build(request, with_clang, tmp_path):
    clang = request.param
    env = {**with_clang(clang), "TRIARCH_ARCH": "gfx942", "TRIARCH_PYTHON": sys.executable}

    def built(folder, *options, targets=("all",)):
        if folder == ".":
            tree = libtriarch_tree(tmp_path, env)
        else:
            tree = Tree(ROOT / folder, tmp_path / "build", env)
        assert f"clang++ {clang}." in tree.configure(*options).text
        tree.build("--target", *targets)
        return tree.folder

    return built


@pytest.mark.matrix
@pytest.mark.parametrize("build", [18, 19, 21, 23], indirect=True)
def test_the_library(build):
    """clang 20 and 22 are left out, as other tests run all of the library's tests with them."""
    targets = ("triarch_test_wave", "triarch_test_array_sorts")
    tree = build(".", "-DTRIARCH_BUILD_TESTS=ON", targets=targets)
    for program in targets:
        run(EMULATOR, tree / "tests/library" / program)


def test_the_queue_example(build):
    assert (
        run(EMULATOR, build("tests/projects/queue") / "queue_demo").text
        == "sorted 100000 particles on hip"
    )


def test_grids_kernel_by_kernel(build):
    tree = build("examples/grids")
    assert "2 kernels are as declared" in run("ctest", "--test-dir", tree, "-V").text
    kernels = triarch_json("inspect", tree / "field_demo")["kernels"]
    assert sorted(kernel["uniform"] for kernel in kernels) == [False, True]
    assert run(EMULATOR, tree / "field_demo").text.endswith("1000 values sum to 2072")


@pytest.mark.parametrize(
    ("clang", "rocm", "words"),
    [
        ("clang18", "hip7", "HIP 7.2, which need clang 19 or newer"),
        ("clang23", "hip", "HIP 6.4, which need clang 21 or older"),
    ],
)
def test_a_clang_that_cannot_compile_the_headers(clang, rocm, words, prefix, toolchain):
    env = {**toolchain(rocm), "HIPCXX": f"{prefix(clang)}/bin/clang++"}
    assert words in triarch("plan", "--arch=gfx942", env=env, status=2).text
