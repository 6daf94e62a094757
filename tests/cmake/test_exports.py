"""A library that uses Triarch is installed, moved, and linked by a project that has no GPU code."""

import pytest
from support.programs import ROOT, run
from support.selection import in_matrix
from support.trees import Tree

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("backend", "arch", "shared"),
    [
        ("cpu", "", False),
        ("cuda", "sm_90", False),
        ("hip", "gfx90a", False),
        in_matrix("hip", "gfx90a", True),
        in_matrix("sycl", "spir64", False),
    ],
)
def test_an_exported_library(backend, arch, shared, toolchain, can_run, tmp_path):
    env = {**toolchain(backend), "TRIARCH_BACKEND": backend, "TRIARCH_ARCH": arch}
    library = Tree(ROOT / "examples/library", tmp_path / "library", env)
    library.configure(f"-DBUILD_SHARED_LIBS={shared}", "-DCMAKE_BUILD_TYPE=Release")
    library.build()
    run("cmake", "--install", library.folder, "--prefix", tmp_path / "first")
    installed = (tmp_path / "first").rename(tmp_path / "moved here")

    consumer = Tree(ROOT / "examples/library/consumer", tmp_path / "consumer")
    consumer.configure(f"-DCMAKE_PREFIX_PATH={installed}", "-DTRIARCH_PYTHON=/none")
    consumer.build()
    if can_run(backend):
        assert run(consumer.folder / "consumer").text == "the median is 5"
    else:
        assert "GPU can be used" in run(consumer.folder / "consumer", status=1).text
