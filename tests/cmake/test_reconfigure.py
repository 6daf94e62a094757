"""An existing build tree follows a change or refuses it, and never links stale device code."""

import shutil

import pytest
from support.programs import holds, sample
from support.selection import in_matrix
from support.trees import LIBRARY, USE, Tree, project

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("generator", [in_matrix("Ninja"), "Unix Makefiles"])
@pytest.mark.parametrize(
    ("backend", "before", "after"),
    [in_matrix("cuda", "sm_80", "sm_90"), ("hip", "gfx90a", "gfx942"), ("sycl", "spir64", "pvc")],
)
def test_a_new_architecture_rebuilds(backend, before, after, generator, toolchain, tmp_path):
    tree = Tree(project(tmp_path / "p"), tmp_path / "b", toolchain(backend), generator=generator)
    for arch in (before, after):
        tree.configure(env={"TRIARCH_ARCH": arch})
        tree.build()
        assert holds(tree.file("libk.so")) == [arch]


@pytest.mark.parametrize("generator", ["Ninja", in_matrix("Unix Makefiles")])
def test_a_new_backend_is_refused_with_a_fix_that_works(generator, toolchain, tmp_path):
    env = {**toolchain("cuda"), **toolchain("hip")}
    tree = Tree(project(tmp_path / "p"), tmp_path / "b", env, generator=generator)
    tree.configure("-DTRIARCH_ARCH=sm_90")
    tree.build()
    error = tree.configure("-DTRIARCH_ARCH=gfx942", status=1).text
    assert "backend is cuda, and it cannot change to hip" in error and "cmake --fresh" in error
    tree.build(status="failure")
    tree.configure("--fresh", "-DTRIARCH_ARCH=gfx942")
    tree.build()
    assert holds(tree.file("libk.so")) == ["gfx942"]


def test_a_new_compiler_is_refused(toolchain, prefix, tmp_path):
    tree = Tree(project(tmp_path / "p"), tmp_path / "b", toolchain("cuda"))
    tree.configure("-DTRIARCH_ARCH=sm_90")
    other = f"-DCMAKE_CUDA_COMPILER={prefix('cuda12')}/bin/nvcc"
    assert "this build tree's compiler is" in tree.configure(other, status=1).text


def test_a_build_in_another_shell_keeps_the_environments_request(toolchain, tmp_path):
    tree = Tree(project(tmp_path / "p"), tmp_path / "b", toolchain("hip"))
    tree.configure(env={"TRIARCH_ARCH": "gfx942"})
    (tree.source / "CMakeLists.txt").touch()
    assert "gfx942 (from TRIARCH_ARCH in an earlier configure's environment)" in tree.build().text


def test_a_relative_snapshot_is_followed_when_it_changes(toolchain, tmp_path):
    tree = Tree(project(tmp_path / "p"), tmp_path / "b", toolchain("cuda"))
    shutil.copy(sample("h100"), tmp_path / "node.json")
    options = {"cwd": tmp_path, "env": {"PWD": tmp_path}}
    assert "<cuda sm_90>" in tree.configure("-DTRIARCH_MACHINE=node.json", **options).text
    shutil.copy(sample("a100-and-h100"), tmp_path / "node.json")
    tree.build()
    assert holds(tree.file("libk.so")) == ["sm_80", "sm_90"]


@pytest.mark.parametrize(
    ("language", "machine", "found", "asked"),
    [("CUDA", "h100", "<cuda sm_90>", "86"), ("HIP", "mi300a", "<hip gfx942>", "gfx908")],
)
def test_cmakes_default_architecture_is_no_request(
    language, machine, found, asked, toolchain, prefix, tmp_path
):
    env = {"TRIARCH_MACHINE": sample(machine), **toolchain(language.lower())}
    if language == "HIP":
        env["HIPCXX"] = f"{prefix('hip')}/bin/clang++"
    tree = Tree(project(tmp_path / "p", languages=f"CXX {language}"), tmp_path / "b", env)
    for _ in range(2):
        assert found in tree.configure().text
    assert f"{asked}>" in tree.configure(f"-DCMAKE_{language}_ARCHITECTURES={asked}").text


def test_cudaarchs_does_not_turn_into_an_option(toolchain, tmp_path):
    tree = Tree(project(tmp_path / "p"), tmp_path / "b", toolchain("cuda"))
    env = {"CUDAARCHS": "80", "TRIARCH_BACKEND": "cuda"}
    assert "<cuda sm_80>" in tree.configure(env=env).text
    assert "<cuda sm_90>" in tree.configure(env={"TRIARCH_ARCH": "sm_90"}).text


@pytest.mark.parametrize("name", [in_matrix("hip"), "hip7"])
def test_rocms_own_packages_get_the_same_architectures(name, toolchain, prefix, tmp_path):
    body = USE + 'find_package(hip REQUIRED)\nmessage(STATUS "[${GPU_TARGETS}]")\n' + LIBRARY
    env = {**toolchain(name), "CMAKE_PREFIX_PATH": prefix(name)}
    tree = Tree(project(tmp_path / "p", body), tmp_path / "b", env)
    for arch in ("gfx90a", "gfx942"):
        assert f"[{arch}]" in tree.configure(env={"TRIARCH_ARCH": arch}).text


@pytest.mark.parametrize("name", [in_matrix("hip"), "hip7"])
def test_gpu_targets_count_after_rocms_package_has_seen_them(name, toolchain, prefix, tmp_path):
    env = {
        **toolchain(name),
        "CMAKE_PREFIX_PATH": prefix(name),
        "TRIARCH_MACHINE": sample("mi300a"),
    }
    tree = Tree(project(tmp_path / "p", "find_package(hip REQUIRED)\n" + USE), tmp_path / "b", env)
    assert "<hip gfx908>" in tree.configure("-DGPU_TARGETS=gfx908").text
    assert "<hip gfx908>" in tree.configure().text


def test_cmakes_variable_after_the_plan_is_refused(toolchain, tmp_path):
    body = USE + "set(CMAKE_CUDA_ARCHITECTURES 80)\n" + LIBRARY
    tree = Tree(project(tmp_path / "p", body), tmp_path / "b", toolchain("cuda"))
    assert "after Triarch had chosen" in tree.configure("-DTRIARCH_ARCH=sm_90", status=1).text
