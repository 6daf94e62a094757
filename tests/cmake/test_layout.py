"""CMake, Python and the installers agree on where Triarch's parts are."""

import json
import os
import re
import sys

import pytest
import tomllib
from support.programs import ROOT, run
from support.trees import Tree, project

LAYOUTS = json.loads((ROOT / "cmake/detail/layout.json").read_text())
HEADERS = """find_package(Triarch REQUIRED)
get_target_property(headers triarch::device INTERFACE_INCLUDE_DIRECTORIES)
message(STATUS "headers: ${headers}")
"""


def test_pyproject_copies_each_part_to_where_the_layout_has_it():
    project_file = tomllib.loads((ROOT / "pyproject.toml").read_text())
    expected = {"triarch/cmake": "cmake"}
    for part, place in LAYOUTS["checkout"].items():
        in_wheel = os.path.normpath(f"triarch/cmake/{LAYOUTS['wheel'][part]}")
        expected[in_wheel] = os.path.normpath(f"cmake/{place}")
    assert project_file["tool"]["scikit-build"]["wheel"]["packages"] == expected


@pytest.mark.parametrize(("libraries", "headers"), [("lib", "include"), ("lib/deep", "in c/v1")])
def test_an_installed_tree_that_was_moved(libraries, headers, tmp_path):
    folders = [f"-DCMAKE_INSTALL_LIBDIR={libraries}", f"-DCMAKE_INSTALL_INCLUDEDIR={headers}"]
    Tree(ROOT, tmp_path / "b").configure("-DTRIARCH_BUILD_KERNELS=OFF", *folders, package=None)
    run("cmake", "--install", tmp_path / "b", "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    package, alone = prefix / libraries / "cmake/Triarch", {"PYTHONPATH": ""}

    user = Tree(project(tmp_path / "p", HEADERS + "triarch_enable_gpu()\n"), tmp_path / "u", alone)
    assert str(prefix / headers) in user.configure("-DTRIARCH_BACKEND=cpu", package=package).text
    command = [sys.executable, "-S", "-m", "triarch"]
    env = {"PYTHONPATH": package / "python", "TRIARCH_BACKEND": "cpu"}
    assert run(*command, "--cmake-dir", env=env).text == str(package)
    flags = json.loads(run(*command, "flags", "--json", "--profile=fast-math", env=env).stdout)
    assert f"-I{prefix / headers}" in flags["compile"]


@pytest.mark.slow
def test_two_vendors_modules_go_to_one_folder_under_usr(toolchain, tmp_path):
    tree = Tree(ROOT, tmp_path, {**toolchain("cuda"), **toolchain("hip")})
    options = ["-DCMAKE_INSTALL_PREFIX=/usr", "-DTRIARCH_BUILD_BENCHMARKS=OFF"]
    said = tree.configure("-DTRIARCH_ARCH=sm_90,gfx942", *options, package=None).text
    assert "no effect" not in said and "not used" not in said  # each toolkit serves one module
    scripts = (tmp_path / folder / "cmake_install.cmake" for folder in (".", "hip"))
    folders = [re.findall(r'DESTINATION "(.*)" TYPE MODULE', s.read_text()) for s in scripts]
    assert len(folders[0]) == 1 and folders[0] == folders[1]
