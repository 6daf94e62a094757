"""triarch::torch, and PyTorch's own CMake package beside Triarch's."""

import re
import sys

import pytest
from support import pytorch
from support.programs import EMULATOR, ROOT, run
from support.trees import USE, Tree, project

WITH_TORCH = USE.replace("REQUIRED", "REQUIRED COMPONENTS torch")
MODULE = "add_library(k MODULE k.cpp)\ntarget_link_libraries(k PRIVATE triarch::torch)\n"


@pytest.mark.parametrize(
    ("body", "fix"),
    [
        (USE + MODULE, "Write find_package(Triarch REQUIRED COMPONENTS torch) before"),
        (USE + WITH_TORCH, "Ask for the component torch before the first triarch_enable_gpu()"),
        (WITH_TORCH + "set(TORCH_INSTALL_PREFIX /another)\n", "Point Torch_DIR at"),
    ],
)
def test_what_cannot_work_is_refused(body, fix, tmp_path):
    env = {"PYTHONPATH": pytorch.described(tmp_path / "site"), "TRIARCH_BACKEND": "cpu"}
    assert fix in Tree(project(tmp_path, body), tmp_path / "b", env).configure(status=1).text


def test_the_component_is_of_the_projects_python(tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    tree = Tree(project(tmp_path, WITH_TORCH + MODULE), tmp_path / "b", {"TRIARCH_BACKEND": "cpu"})
    python = f"-DPython_EXECUTABLE={tmp_path}/venv/bin/python"
    assert "venv/bin/python has no PyTorch" in tree.configure(python, status=1).text
    site = pytorch.described(next(tmp_path.glob("venv/lib/*/site-packages")))
    assert f"PyTorch: 2.8.0: {site}/torch" in tree.configure(python).text


# A CUDA build of PyTorch includes these two from its package. Its wheel for the CPU has them too.
FIND_TORCH = """
set(CAFFE2_USE_CUDA 1)
list(APPEND CMAKE_MODULE_PATH ${TORCH}/share/cmake/Caffe2)
include(${TORCH}/share/cmake/Caffe2/public/utils.cmake)
include(${TORCH}/share/cmake/Caffe2/public/cuda.cmake)
"""


@pytest.mark.slow
@pytest.mark.parametrize("body", [FIND_TORCH + USE, USE + FIND_TORCH], ids=["before", "after"])
def test_torchs_package_leaves_the_architectures_alone(body, prefix, tree_for, tmp_path):
    tree = tree_for("cuda", project(tmp_path, body + "triarch_add_library(k SOURCES k.cpp)\n"))
    cuda = prefix("cuda")
    del tree.env["TRIARCH_ARCH"]
    said = tree.configure(
        "-DCMAKE_CUDA_ARCHITECTURES=90",
        f"-DTORCH={pytorch.installed()}",
        f"-DCMAKE_CUDA_COMPILER={cuda}/bin/nvcc",
        f"-DCUDA_TOOLKIT_ROOT_DIR={cuda}/targets/x86_64-linux",
        f"-DCUDA_NVCC_EXECUTABLE={cuda}/bin/nvcc",
        "-DCMAKE_CUDA_FLAGS=-gencode arch=compute_80,code=sm_80",
    )
    assert "Added CUDA NVCC flags" in said.text  # so Torch has chosen its own
    commands = run("ninja", "-C", tree.folder, "-t", "commands").text
    assert set(re.findall(r"sm_\d+", commands)) == {"sm_80", "sm_90"}


@pytest.mark.slow
def test_cuda_sources_that_use_aten_on_a_rocm_pytorch(tree_for, tmp_path):
    tree = tree_for("hip7", ROOT / "tests/projects/aten")
    tree.env["PYTHONPATH"] = pytorch.for_rocm(pytorch.installed(), tmp_path / "site", "7.2.0")
    tree.configure("-DCMAKE_BUILD_TYPE=Release")
    tree.build()
    # Two blocks each add 0 to 95, and the last lane of a warp has none to its right.
    assert run(EMULATOR, tree.folder / "sum").text == "9120 31 32"
    needed = run("nm", "--demangle", "--undefined-only", tree.file("context.cpp.o")).text
    assert "getCurrentCUDAStream" in needed and "warp_size" not in needed
