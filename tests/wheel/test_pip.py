"""The build backend, through pip and in environments of its own."""

import sys
import zipfile
from pathlib import Path

import pytest
from support.programs import EMULATOR, ROOT, holds, run, sample
from support.selection import in_matrix
from support.trees import (
    LIBRARY,
    NINJA_TREE,
    USE,
    Tree,
    cached_for_pip,
    checkout,
    gfx90a_by_clang_18,
    project,
    sm_90_and_gfx942,
)
from support.wheels import ALONE, each_place_of_rocm, pip

pytestmark = pytest.mark.slow


def environment(folder, *install, env):
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    pip("--python", folder / "bin/python", "install", *install, env={**cached_for_pip(), **env})
    return folder / "bin"


# As a C program does, with none of the wheel's Python.
LOADS = """
import ctypes, struct, sys
library = ctypes.CDLL(sys.argv[1] + "/../lib/libtriarch.so.0")
library.triarch_last_error.restype = ctypes.c_char_p
status = library.triarch_synchronize(struct.pack("NiiP", 24, int(sys.argv[2]), -1, 0))
print(library.triarch_last_error().decode())
sys.exit(status)
"""
HIP, SYCL, NO_DEVICE, MISSING_MODULE = 3, 4, 3, 4


@pytest.mark.matrix
@gfx90a_by_clang_18
def test_pip_install_makes_the_same_choice_and_installs_the_library(with_clang, tmp_path):
    env = {**with_clang(18), "TRIARCH_MACHINE": sample("mi250x")}
    programs = environment(tmp_path / "venv", checkout(tmp_path / "triarch"), env=env)
    package = run(programs / "triarch", "--cmake-dir", env=ALONE).stdout.strip()
    assert package.startswith(str(tmp_path / "venv"))
    assert holds(f"{package}/../lib/libtriarch_hip.so") == ["gfx90a"]
    code = "from triarch import kernels; print(list(kernels.argsort(b'cab')))"
    done = run(programs / "python", "-c", code, env={**ALONE, "TRIARCH_MACHINE": sample("h100")})
    assert done.stdout == "[1, 2, 0]\n" and "hip code of triarch cannot run here" in done.stderr
    loads = [programs / "python", "-c", LOADS, package, HIP]
    assert "libamdhip64.so.6" in run(*loads, env=ALONE, status=MISSING_MODULE).text
    newer = {**ALONE, "LD_PRELOAD": f"{env['ROCM_PATH']}/lib/libstdc++.so.6"}  # as this ROCm needs
    for launcher, place in each_place_of_rocm(env["ROCM_PATH"], tmp_path / "venv", tmp_path):
        run(*launcher, *loads, env={**newer, **place}, status=NO_DEVICE)
    for source, program, words in (
        ("tests/projects/consumer", "consumer", "7 2.5 -1"),
        ("tests/projects/queue", "queue_demo", "sorted"),
    ):
        tree = Tree(ROOT / source, tmp_path / program, {**ALONE, "TRIARCH_BACKEND": "cpu"})
        tree.configure(package=package)
        tree.build()
        assert words in run(tree.folder / program).text


@pytest.mark.matrix
def test_a_sycl_wheel_takes_its_runtime_from_intels_wheel(toolchain, tmp_path):
    env = {**toolchain("sycl"), "TRIARCH_ARCH": "spir64"}
    programs = environment(tmp_path / "venv", checkout(tmp_path / "triarch"), env=env)
    package = run(programs / "triarch", "--cmake-dir", env=ALONE).stdout.strip()
    module = Path(package, "../lib/libtriarch_sycl.so")
    assert env["CMPLR_ROOT"].encode() not in module.read_bytes()
    code = "from triarch import kernels; print(list(kernels.argsort(b'cab')))"
    sort = [programs / "python", "-c", code]
    intel = {**ALONE, "TRIARCH_MACHINE": sample("intel-max-1550")}
    loads = [programs / "python", "-c", LOADS, package, SYCL]
    done = run(*sort, env=intel)
    assert done.stdout == "[1, 2, 0]\n" and "Set CMPLR_ROOT" in done.stderr
    assert "libsycl.so" in run(*loads, env=ALONE, status=MISSING_MODULE).text

    pip("--python", programs / "python", "install", "intel-sycl-rt==2025.3.*")
    assert run(*sort, env=intel).text == "[1, 2, 0]"
    run(*loads, env=ALONE, status=NO_DEVICE)


EXTENSION = """
#include <Python.h>
#include <triarch/triarch.h>
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "least"};
PyMODINIT_FUNC PyInit_least() {
  int keys[] = {3, 1, 2}, values[] = {30, 10, 20};
  triarch_sort_pairs(keys, TRIARCH_INT32, values, sizeof(int), 3, 0, nullptr);
  PyObject* module = PyModule_Create(&definition);
  PyModule_AddIntConstant(module, "value", values[0]);
  return module;
}
"""
LINKS_KERNELS = """
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(Triarch REQUIRED COMPONENTS kernels)
Python_add_library(least MODULE WITH_SOABI k.cpp)
target_link_libraries(least PRIVATE triarch::kernels)
install(TARGETS least DESTINATION .)
"""


def assert_an_extension_takes_libtriarch_along(programs, cuda, tmp_path):
    toml = "[build-system]\nrequires = []\nbuild-backend = 'triarch.build'\n"
    toml += "[project]\nname = 'least'\nversion = '1'\n"
    source = project(tmp_path / "least", LINKS_KERNELS, k_cpp=EXTENSION, pyproject_toml=toml)
    build = ["--python", programs / "python", "wheel", "--no-build-isolation", source]
    pip(*build, "-w", tmp_path / "wheels")
    elsewhere = environment(tmp_path / "elsewhere", *tmp_path.glob("wheels/*.whl"), env={})
    code = "import least; print(least.value)"
    assert run(elsewhere / "python", "-c", code, env=ALONE).text == "10"

    project(source, LINKS_KERNELS + "triarch_enable_gpu()\n", k_cpp=EXTENSION)
    said = pip(*build, "-Ctriarch.arch=sm_80", "-w", tmp_path / "none", env=cuda, status=1).text
    assert "libtriarch.so.0, which has no code for sm_80" in said
    assert not list(tmp_path.glob("none/*"))


@sm_90_and_gfx942
def test_one_triarch_for_nvidia_and_rocm_7(toolchain, tmp_path):
    env = {**toolchain("hip7"), "TRIARCH_MACHINE": sample("mi300a")}
    both = {**env, **toolchain("cuda"), "TRIARCH_ARCH": "H100,MI300A"}
    both["SKBUILD_BUILD_DIR"] = Path(NINJA_TREE).parent  # each vendor gets a folder in it
    programs = environment(tmp_path / "venv", checkout(tmp_path / "triarch"), env=both)
    package = run(programs / "triarch", "--cmake-dir", env=ALONE).stdout.strip()
    modules = sorted(Path(package).parent.glob("lib/libtriarch_*.so"))
    assert [holds(module) for module in modules] == [["sm_90"], ["gfx942"]]
    assert env["ROCM_PATH"].encode() not in modules[1].read_bytes()
    code = "from triarch import kernels; print(list(kernels.argsort(b'cab')))"
    nowhere = {**ALONE, "TRIARCH_MACHINE": sample("login-node")}
    assert run(programs / "python", "-c", code, env=nowhere).text == "[1, 2, 0]"
    assert_an_extension_takes_libtriarch_along(programs, toolchain("cuda"), tmp_path)

    tree = Tree(ROOT / "examples/transport", tmp_path / "transport", {**ALONE, **env})
    tree.configure(package=package)
    tree.build()
    assert "particles pass on hip" in run(EMULATOR, "--arch=gfx942", tree.folder / "transport").text


@pytest.fixture(scope="module")
def pure_wheel(tmp_path_factory):
    """Built from the sdist."""
    folder = tmp_path_factory.mktemp("dist")
    options = ["--no-isolation", "-Ctriarch.kernels=off", "--outdir", folder]
    run(sys.executable, "-m", "build", *options, checkout(folder / "triarch"), env=ALONE)
    (wheel,) = folder.glob("*-py3-none-any.whl")
    return wheel


@pytest.mark.xdist_group("wheel")
def test_the_pure_wheel_holds_the_plugin_and_no_binary(pure_wheel):
    names = zipfile.ZipFile(pure_wheel).namelist()
    wanted = "cmake/TriarchConfig.cmake include/triarch/sort.hpp presets/amd.json"
    wanted += " _backends/hip/cards.tsv"
    assert {f"triarch/{name}" for name in wanted.split()} < set(names)
    assert not [name for name in names if ".so" in name]


@pytest.mark.xdist_group("wheel")
@pytest.mark.parametrize(
    ("backend", "option", "arch"),
    [
        in_matrix("triarch.build", "-Cbuild.verbose=false", "sm_80"),
        ("triarch.build", "-Ctriarch.arch=H100", "sm_90"),
        in_matrix("triarch.build", "-Ccmake.define.TRIARCH_ARCH=sm_89", "sm_89"),
        ("scikit_build_core.build", "-Ccmake.define.TRIARCH_ARCH=sm_86", "sm_86"),
    ],
)
def test_another_projects_wheel(backend, option, arch, pure_wheel, toolchain, tmp_path):
    source = project(
        tmp_path / "p",
        USE + LIBRARY + "install(TARGETS k DESTINATION p)\n",
        pyproject_toml=f"[build-system]\nrequires = ['triarch @ {pure_wheel.as_uri()}']\n"
        f"build-backend = '{backend}'\n[project]\nname = 'p'\nversion = '1'\n"
        "[tool.triarch]\narch = ['sm_80']\n",
    )
    setting = f"--config-settings={option[2:]}"
    pip("wheel", source, setting, "--wheel-dir", tmp_path, env=toolchain("cuda"))
    assert holds(next(tmp_path.glob("p-1-*.whl"))) == [arch]


@pytest.mark.parametrize(
    ("setting", "words"),
    {
        "triarch.arhc=90": "-Ctriarch.arhc is not a setting. Did you mean arch?",
        "triarch.arch=gfx924": "'gfx924' in -Ctriarch.arch is not an architecture",
        "triarch.kernels=maybe": "Set it to ON or OFF",
    }.items(),
)
def test_a_bad_setting_stops_the_build(setting, words, tmp_path):
    options = ["--no-build-isolation", "--no-deps", f"--config-settings={setting}"]
    error = pip("wheel", ROOT, *options, "--wheel-dir", tmp_path, status=1).text
    assert words in error and "Traceback" not in error


@pytest.mark.matrix
def test_an_editable_install(tmp_path):
    source = checkout(tmp_path / "triarch")
    programs = environment(tmp_path / "venv", "-e", source, env={"TRIARCH_BACKEND": "cpu"})
    package = run(programs / "triarch", "--cmake-dir", env=ALONE).stdout.strip()
    body = USE.replace("REQUIRED", "REQUIRED COMPONENTS kernels") + LIBRARY
    tree = Tree(project(tmp_path / "p", body), tmp_path / "b", {**ALONE, "TRIARCH_BACKEND": "cpu"})
    tree.configure(f"-DTRIARCH_PYTHON={programs / 'python'}", package=package)
    tree.build()


def test_a_fallback_to_the_cpu_reaches_the_terminal_through_pip(tmp_path):
    toml = "[build-system]\nrequires = []\nbuild-backend = 'triarch.build'\n"
    source = project(tmp_path / "p", USE, pyproject_toml=toml + "[project]\nname='p'\nversion='1'")
    in_terminal = "import pty, sys; sys.exit(pty.spawn(sys.argv[1:]))"
    command = [sys.executable, "-m", "pip", "wheel", "-q", "--no-build-isolation", source]
    env = {"TRIARCH_MACHINE": sample("login-node")}
    output = run(sys.executable, "-c", in_terminal, *command, env=env, cwd=tmp_path).text
    assert "Triarch: The backend is cpu: no GPU was found." in output
