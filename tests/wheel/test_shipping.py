"""Wheels that are built here and installed somewhere else."""

import json
import re
import sys
import zipfile

import pytest
from support.programs import EMULATOR, ROOT, run, sample, triarch
from support.trees import USE as ENABLE
from support.trees import cached, project
from support.wheels import ALONE, USE, group, install

SUMS = "[12.0, 24.0]"


def build(source, *settings, env=None, **options):
    """With this checkout as the backend, and no environment to make."""
    command = [
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        "--skip-dependency-check",
    ]
    # ccache would make the sources' paths relative, and hide any that a wheel gives away.
    env = {**cached(), "CCACHE_BASEDIR": "", **(env or {})}
    done = run(*command, *(f"-C{setting}" for setting in settings), source, env=env, **options)
    return done, sorted(source.glob("dist/*"))


def on(machine, **more):
    return {**ALONE, "PATH": "/usr/bin:/bin", "TRIARCH_MACHINE": sample(machine), **more}


@group
def test_one_wheel_for_nvidia_amd_and_no_gpu(example, toolchain, can_run, tmp_path):
    env = {**toolchain("cuda"), **toolchain("hip7"), "TRIARCH_ARCH": "sm_90, gfx942"}
    _, (wheel,) = build(example, "triarch.local-version=sm90.gfx942", env=env)
    assert wheel.name.startswith("saxpy-1.0+sm90.gfx942-")
    triarch("inspect", "--require", "H100,gfx942", wheel)
    assert "no code for gfx90a" in triarch("inspect", "--require=gfx90a", wheel, status=1).text
    with zipfile.ZipFile(wheel) as file:
        files = {name: file.read(name) for name in file.namelist()}
    info = "saxpy-1.0+sm90.gfx942.dist-info"
    builds = json.loads(files[f"{info}/triarch.json"])["builds"]
    assert [plan["backend"] for plan in builds] == ["cuda", "hip", "cpu"]
    assert files["_triarch_saxpy/LICENSE"] == (ROOT / "LICENSE").read_bytes()
    assert not [name for name in files if name.endswith(".pth")]
    builders = "|".join(re.escape(str(path)) for path in (env["ROCM_PATH"], ROOT, tmp_path))
    assert not [name for name, data in files.items() if re.search(builders.encode(), data)]

    python = install(tmp_path, "--target", tmp_path / "target", wheel)

    def used(machine, *launcher, code=USE, status=0, **more):
        env = on(machine, PYTHONPATH=tmp_path / "target", **more)
        return run(*launcher, python, "-S", "-c", code, env=env, status=status).text

    assert used("login-node") == used("h100", TRIARCH_BACKEND="cpu") == f"{SUMS} cpu"
    assert used("mi300a", EMULATOR) == f"{SUMS} hip"
    assert used("h100", code="import saxpy; print(saxpy.backend)") == "cuda"
    if can_run("cuda"):
        assert used("h100") == f"{SUMS} cuda"
    said = used("mi250x")
    assert said.startswith(f"{SUMS} cpu") and "built for gfx942, which does not run on" in said
    assert "TRIARCH_BACKEND=cpu runs it on the CPU" in used("mi300a", status=1)
    assert "has builds for cuda, hip, cpu" in used("h100", status=1, TRIARCH_BACKEND="sycl")


LIBRARY = """
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
triarch_add_library(k SHARED SOURCES k.cpp)
Python_add_library(ask MODULE WITH_SOABI ask.cpp)
target_link_libraries(ask PRIVATE k)
set_property(TARGET ask PROPERTY INSTALL_RPATH $ORIGIN/lib)
install(TARGETS ask DESTINATION p)
install(TARGETS k DESTINATION p/lib)
"""
K = """
#include <triarch/device.hpp>
void fill(int* p) { triarch::for_each(9, [=] TRIARCH_HOST_DEVICE(std::size_t i) { p[i] = 1; }); }
extern "C" const char* backend() { return triarch::device_backend; }
"""
ASK = """
#include <Python.h>
extern "C" const char* backend();
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "ask"};
PyMODINIT_FUNC PyInit_ask() {
  PyObject* module = PyModule_Create(&definition);
  PyModule_AddStringConstant(module, "backend", backend());
  return module;
}
"""
TOML = """
[build-system]
requires = []
build-backend = "triarch.build"
[project]
name = "p"
version = "1"
"""


def package(tmp_path, body, init=""):
    source = project(tmp_path / "p", ENABLE + body, k_cpp=K, ask_cpp=ASK, pyproject_toml=TOML)
    (source / "p").mkdir()
    (source / "p/__init__.py").write_text(init)
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    return source


@pytest.mark.slow
def test_a_projects_own_shared_library_for_amd_and_intel(toolchain, tmp_path):
    roots = {**toolchain("hip"), **toolchain("sycl")}
    _, (wheel,) = build(package(tmp_path, LIBRARY), "triarch.arch=gfx90a;spir64", env=roots)
    python = install(tmp_path, wheel)
    for library in tmp_path.glob("venv/lib/*/site-packages/p/**/*.so"):
        assert not [root for root in roots.values() if root.encode() in library.read_bytes()]
    code = "from p import ask; print(ask.backend)"
    for machine, backend in (("mi250x", "hip"), ("intel-max-1550", "sycl"), ("login-node", "cpu")):
        assert run(python, "-c", code, env=on(machine, **roots)).text == backend


VARIANTS = """
[variant]
default-priorities.namespace = ["nvidia", "amd"]
providers.nvidia.static-properties.sm_arch = ["90_real"]
providers.amd.static-properties.gfx_arch = ["gfx90a"]
variants.both = { nvidia.sm_arch = ["90_real"], amd.gfx_arch = ["gfx90a"] }
"""


@pytest.mark.slow
def test_a_variant_label_is_held_to_its_properties(toolchain, tmp_path):
    source, env = package(tmp_path, LIBRARY), {**toolchain("cuda"), **toolchain("hip")}
    (source / "pyproject.toml").write_text(TOML + VARIANTS)
    label = ["experimental=true", "variant-label=both"]
    for request, card in (("triarch.backend=cpu", "sm_90"), ("triarch.arch=sm_80", "gfx90a")):
        done, left = build(source, *label, request, env=env, status=1)
        assert f"the variant both is for {card}" in done.text and not left
    _, (wheel,) = build(
        source, *label, "triarch.arch=sm_90,gfx90a", "triarch.local-version=site", env=env
    )
    assert wheel.name.startswith("p-1+site-") and wheel.name.endswith("-both.whl")
    described = json.loads(zipfile.ZipFile(wheel).read("p-1+site.dist-info/variant.json"))
    assert list(described["variants"]) == ["both"]
    triarch("inspect", "--require=sm_90,gfx90a", wheel)


@pytest.mark.slow
def test_auditwheel_leaves_the_runtime_out(toolchain, tmp_path):
    env = {**toolchain("cuda"), **toolchain("hip7")}
    _, (wheel,) = build(package(tmp_path, LIBRARY), "triarch.arch=sm_90,gfx942", env=env)
    (documented,) = re.findall(
        r'command = "(auditwheel .*)"', (ROOT / "docs/packaging.md").read_text()
    )
    run("sh", "-c", documented.format(dest_dir=tmp_path / "repaired", wheel=wheel))
    (repaired,) = tmp_path.glob("repaired/*manylinux*.whl")
    assert not [name for name in zipfile.ZipFile(repaired).namelist() if "amdhip" in name]
    triarch("inspect", "--require=sm_90,gfx942", repaired)
    python, code = install(tmp_path, repaired), "from p import ask; print(ask.backend)"
    assert run(EMULATOR, python, "-c", code, env=on("mi300a")).text == "hip"
    assert run(python, "-c", code, env=on("h100")).text == "cuda"
    assert run(python, "-c", code, env=on("login-node")).text == "cpu"


BY_CTYPES = '''#!/usr/bin/env python
"""Its docstring."""
from __future__ import annotations
import ctypes, os
library = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "libk.so"))
'''
NO_EXTENSION = "triarch_add_library(k SHARED SOURCES k.cpp)\ninstall(TARGETS k DESTINATION p)\n"


@pytest.mark.slow
def test_a_wheel_that_loads_its_library_itself(toolchain, tmp_path):
    source, rocm = package(tmp_path, NO_EXTENSION, BY_CTYPES), toolchain("hip")
    both = {**toolchain("cuda"), **rocm}
    done, left = build(source, "triarch.arch=sm_90,gfx90a", env=both, status=1)
    assert "this one has none" in done.text and not left
    _, (wheel,) = build(source, "triarch.arch=gfx90a", env=rocm)
    python, code = install(tmp_path, wheel), "import p; print(p.__doc__)"
    assert run(python, "-c", code, env=on("mi250x", **rocm)).text == "Its docstring."
    assert "cannot run here" in run(python, "-c", code, env=on("h100"), status=1).text


@pytest.mark.slow
def test_a_wheel_without_its_device_code_is_not_written(toolchain, tmp_path):
    source = package(tmp_path, "triarch_add_library(k SHARED SOURCES k.cpp)\n")
    done, left = build(source, "triarch.arch=sm_90", env=toolchain("cuda"), status=1)
    assert "has no code for sm_90, which it is built for" in done.text and not left


@group
def test_a_cached_cpu_wheel_does_not_pass_for_a_gpus(example, toolchain, tmp_path):
    python = tmp_path / "venv/bin/python"
    uv = [sys.executable, "-m", "uv", "pip", "install", "--python", python, example]
    env = {**ALONE, "UV_CACHE_DIR": tmp_path / "cache", "TRIARCH_MACHINE": sample("login-node")}
    run(*uv, env=env)
    assert run(python, "-c", USE, env=on("login-node")).text == f"{SUMS} cpu"
    said = run(python, "-c", USE, env=on("h100")).text
    assert "built for the CPU, and this machine has NVIDIA H100" in said
    assert "--no-cache-dir -Ctriarch.arch=sm_90" in said
    assert run(python, "-c", USE, env=on("h100", TRIARCH_BACKEND="cpu")).text == f"{SUMS} cpu"

    run(*uv, env={**env, **toolchain("cuda"), "TRIARCH_ARCH": "sm_90"})
    assert run(python, "-c", "import saxpy; print(saxpy.backend)", env=on("h100")).text == "cuda"
