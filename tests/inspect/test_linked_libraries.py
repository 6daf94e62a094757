"""`inspect --check` on a program whose device code is in its shared libraries."""

import os
import shutil

import pytest
from support.programs import run, sample, triarch, triarch_json
from support.trees import USE, Tree, project

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("inspect")]

BODY = """
triarch_add_library(k SHARED SOURCES k.cu DIALECT CUDA)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE k)
"""
MAIN = """
#include <cstdio>
[[gnu::constructor]] static void mark() { std::fopen("ran", "w"); }
int main() {}
"""


@pytest.fixture(scope="module")
def tree(toolchain, tmp_path_factory):
    folder = tmp_path_factory.mktemp("linked")
    files = {
        "k_cu": "__global__ void k() {} void go() { k<<<1, 1>>>(); }",
        "main_cpp": "void go(); int main() { go(); }",
    }
    env = {**toolchain("cuda"), "TRIARCH_ARCH": "sm_90"}
    made = Tree(project(folder / "p", USE + BODY, **files), folder / "b", env)
    made.configure()
    made.build()
    return made.folder


@pytest.fixture
def app(tree, tmp_path):
    """Makes a program that needs a library with code for sm_90, through one that has none."""

    def needing(name):
        (tmp_path / "main.cpp").write_text(MAIN)
        shutil.copy(tree / "libk.so", tmp_path / "libk.so")
        common = ["c++", "-fPIC", "main.cpp", "-Wl,--no-as-needed,-rpath,$ORIGIN", "-L."]
        run(*common, "-shared", "-o", name, cwd=tmp_path)
        run(*common, "-shared", f"-l:{name}", "-o", "libouter.so", cwd=tmp_path)
        run(*common, "-louter", "-o", "app", cwd=tmp_path)
        shutil.copy(tree / "libk.so", tmp_path / name)
        return tmp_path / "app"

    return needing


def check(path, machine, status, **options):
    snapshot = ["--machine", sample(machine)] if machine else []
    return triarch("inspect", "--check", path, *snapshot, status=status, **options).text


def test_a_program_whose_own_library_is_for_another_gpu(tree):
    assert f"It loads {tree}/libk.so. It has code for" in check(tree / "app", "h100", 0)
    assert "libk.so. It is built for" in check(tree / "app", "v100", 1)
    assert "no usable NVIDIA GPU" in check(tree / "app", "mi300a", 1)
    found = triarch_json("inspect", tree / "app", "--machine", sample("v100"))
    (own,) = (library for library in found["libraries"] if library["name"] == "libk.so")
    assert own["path"] == str(tree / "libk.so") and "sm_90" in own["architectures"]
    assert (found["runs"], found["architectures"]) == (False, [])


@pytest.mark.parametrize("name", ["libdeep.so", "librocket.so.1"])
def test_a_library_of_a_library_is_checked_and_nothing_is_run(name, app, tmp_path):
    program = app(name)
    check(program, "h100", 0, cwd=tmp_path)
    assert name in check(program, "v100", 1, cwd=tmp_path)
    assert name in check(tmp_path / "libouter.so", "v100", 1, cwd=tmp_path)
    assert not (tmp_path / "ran").exists()


def test_a_library_that_is_missing_or_damaged(app, tmp_path):
    program, moved = app("libdeep.so"), tmp_path / "moved/libdeep.so"
    moved.parent.mkdir()
    (tmp_path / "libdeep.so").rename(moved)
    assert "libouter.so needs libdeep.so, which the loader does not" in check(program, "h100", 1)
    assert "so that is not inspected" in check(tmp_path / "libouter.so", "h100", 0)
    env = {"LD_LIBRARY_PATH": moved.parent}
    check(program, "h100", 0, env=env)
    os.truncate(moved, moved.stat().st_size - 100)
    assert "libdeep.so, which cannot be inspected" in check(program, "h100", 1, env=env)
    # The loader stops at the first file of that name, though a good one comes later.
    shutil.copy(tmp_path / "libk.so", tmp_path / "libdeep.so")
    moved.write_text("INPUT(libdeep.so.1)")
    assert "libdeep.so" in run(program, env=env, cwd=tmp_path, status=127).stderr
    assert "not a Linux binary" in check(program, "h100", 1, env=env)


def test_a_vendors_library_may_be_only_on_the_other_machine_or_too_large(app, tmp_path):
    name = "libcublas.so.99"
    program = app(name)
    os.truncate(tmp_path / name, 33 << 20)
    assert f"The vendor's {name} is not inspected" in check(program, "v100", 0)
    (tmp_path / name).unlink()
    assert "so that is not inspected" in check(program, "h100", 0)
    assert "LD_LIBRARY_PATH" in check(program, None, 1)


def test_the_module_that_libtriarch_would_load(app, tmp_path):
    program = app("libtriarch.so.0")
    (tmp_path / "libtriarch.so.0").rename(tmp_path / "libtriarch_cuda.so")
    run("c++", "-shared", "-fPIC", "main.cpp", "-o", "libtriarch.so.0", cwd=tmp_path)
    assert "libtriarch_cuda.so. It is built for" in check(program, "v100", 1)
    check(program, "h100", 0)
    check(program, "mi300a", 0)
