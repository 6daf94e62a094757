"""How a wheel's libraries are found and loaded, with PyTorch and without."""

import sys

import pytest
from support import pytorch
from support.programs import ROOT, run, sample
from support.trees import USE, project
from support.wheels import pip

from triarch._model.pytorch import PyTorch
from triarch._system.vendoring import copy_as
from triarch._wheel.pytorch_check import suits

TOML = '[build-system]\nrequires = [%s]\nbuild-backend = "triarch.build"\n[project]\nname = "p"\nversion = "1"\n'  # noqa: E501
EXTENSION = """
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
Python_add_library(ask MODULE WITH_SOABI ask.cpp)
install(TARGETS ask DESTINATION p)
file(WRITE ${CMAKE_SOURCE_DIR}/jobs "$ENV{CMAKE_BUILD_PARALLEL_LEVEL}")
"""
ASK = """
#include <Python.h>
extern "C" int answer() { return %s; }
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "ask"};
PyMODINIT_FUNC PyInit_ask() { return PyModule_Create(&definition); }
"""
BY_ITS_SPEC = """
import ctypes, importlib.machinery, importlib.util, p
found = importlib.util.find_spec("p.ask"), importlib.machinery.PathFinder.find_spec("ask", p.__path__)
print([ctypes.CDLL(spec.origin).answer() for spec in found])
"""  # noqa: E501


def package(tmp_path, body, source, requires=""):
    folder = project(tmp_path / "p", USE + body, ask_cpp=source, pyproject_toml=TOML % requires)
    (folder / "p").mkdir()
    (folder / "p/__init__.py").touch()
    return folder


def install(folder, *options, status=0, **variables):
    env = {"PYTHONPATH": ROOT / "src", **variables}
    target = ["--no-build-isolation", "--no-deps", "--target", folder.parent / "site"]
    return pip("install", "-v", *target, *options, folder, env=env, status=status).text


def python(code, *folders, status=0, **variables):
    env = {"PYTHONPATH": ":".join(map(str, folders)), "TRIARCH_BACKEND": "cpu", **variables}
    return run(sys.executable, "-c", code, env=env, status=status).text


@pytest.mark.slow
def test_a_library_that_is_found_by_its_spec(tmp_path):
    folder, site = package(tmp_path, EXTENSION, ASK % 42), tmp_path / "site"
    assert "MAX_JOBS is 'many'" in install(folder, MAX_JOBS="many", status=1)
    install(folder, "-Ctriarch.backend=cpu", MAX_JOBS="3")
    assert (folder / "jobs").read_text() == "3"
    assert python(BY_ITS_SPEC, site) == "[42, 42]"
    # The package can be imported, and its extension found, where that cannot be used.
    code = "import importlib.util; print(bool(importlib.util.find_spec('p.ask'))); import p.ask"
    said = python(code, site, TRIARCH_IMPORT_CHECK="perhaps", status=1)
    assert said.startswith("True") and "ImportError: TRIARCH_IMPORT_CHECK is 'perhaps'" in said


@pytest.mark.slow
def test_several_vendors_are_refused_before_anything_is_compiled(toolchain, tmp_path):
    library = "triarch_add_library(k SHARED SOURCES k.cpp)\n"
    for name, requires, cause in (("a", "", "this one has none"), ("b", '"torch"', "one vendor")):
        folder = package(tmp_path / name, library, "", requires)
        said = install(folder, "-Ctriarch.arch=sm_90,gfx942", status=1, **toolchain("cuda"))
        assert cause in said and "Building CUDA" not in said


@pytest.mark.slow
def test_an_extension_on_the_stable_abi(tmp_path):
    source = "#include <torch/csrc/inductor/aoti_torch/c/shim.h>" + ASK % "aoti_torch_dtype_int32()"
    body = EXTENSION + "target_link_libraries(ask PRIVATE triarch::torch)\n"
    folder, site = package(tmp_path, body, source, '"torch>=2"'), tmp_path / "site"
    install(folder, TRIARCH_MACHINE=sample("login-node"))
    assert "libtorch_python" not in run("readelf", "-d", *site.glob("p/ask*.so")).text
    code = "import ctypes, p.ask; print(ctypes.CDLL(p.ask.__file__).answer())"
    assert python(code, site) == "3"  # which imports it before PyTorch

    # Another version serves as long as it has the functions.
    other = pytorch.described(tmp_path / "other", "2.99.0") / "torch"
    (other / "__init__.py").write_text("")
    (other / "lib").mkdir()
    run("cc", "-shared", "-x", "c", "/dev/null", "-o", other / "lib/libtorch_python.so")
    assert "which lacks aoti_torch_dtype_int32" in python(code, site, other.parent, status=1)


BUILT = PyTorch("", "2.8.0+cu128", "cuda", "12.8")


@pytest.mark.parametrize(
    ("change", "for_classic", "for_stable"),
    [
        ({"version": "2.8.1+cu126", "toolkit": "12.6"}, True, True),
        ({"version": "2.9.0+cu128"}, False, True),
        ({"version": "2.8.0.dev20250601+cu128"}, False, True),
        ({"cxx11_abi": False}, False, True),
        ({"toolkit": "13.0"}, False, False),
        ({"backend": "hip"}, False, False),
    ],
)
def test_which_pytorch_suits(change, for_classic, for_stable):
    record, here = {"built": BUILT.as_json(), "uses_gpus": True}, BUILT._replace(**change)
    verdicts = [suits({**record, "is_stable": is_stable}, here) for is_stable in (False, True)]
    assert verdicts == [for_classic, for_stable]


def test_the_loader_takes_nothing_that_only_a_build_needs(tmp_path):
    files = copy_as("copied", "triarch._wheel.finder")
    assert not [name for name in files if name.endswith(("toolchain.py", "flags.py", "plan.py"))]
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    code = """
import sys, copied._wheel.finder, copied._wheel.loader
print([name for name in ("ctypes", "json", "pathlib", "subprocess") if name in sys.modules])
"""
    assert run(sys.executable, "-S", "-c", code, env={"PYTHONPATH": tmp_path}).text == "[]"
