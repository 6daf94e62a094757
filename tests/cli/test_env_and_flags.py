"""Builds that never heard of Triarch get the same answer."""

import shutil
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.programs import ROOT, holds, run, sample, script, triarch, triarch_json
from support.trees import Tree, project

from triarch._backends import GPU_BACKENDS
from triarch._system.quoting import cmake_text
from triarch.cli import main

TRIARCH = f"{sys.executable} -m triarch"
CASES = [("cuda", "a100-and-h100", ["sm_80", "sm_90"]), ("hip", "mi300a", ["gfx942"])]


@pytest.mark.slow
@pytest.mark.parametrize(("backend", "machine", "architectures"), CASES)
@pytest.mark.parametrize(
    "configure",
    [
        f'eval "$({TRIARCH} env)" && cmake -B b $TRIARCH_CMAKE_ARGS',
        f"{TRIARCH} env --format cmake > gpu.cmake && cmake -B b -C gpu.cmake",
    ],
    ids=["sh", "cmake"],
)
def test_an_unmodified_cmake_project(
    configure, backend, machine, architectures, toolchain, tmp_path
):
    name = "k.cu" if backend == "cuda" else "k.hip"
    project(tmp_path, f"add_library(k {name})\n", backend.upper())
    header = "#include <hip/hip_runtime.h>\n" if backend == "hip" else ""
    (tmp_path / name).write_text(header + "__global__ void k(int* p) { *p = 1; }")
    env = {**toolchain(backend), "TRIARCH_MACHINE": sample(machine)}
    run("sh", "-c", f"{configure} && cmake --build b", cwd=tmp_path, env=env)
    assert holds(tmp_path / "b/libk.a") == architectures


@pytest.mark.slow
@pytest.mark.parametrize(
    ("backend", "arch"), [("cpu", ""), ("cuda", "sm_90"), ("hip", "gfx942"), ("sycl", "spir64")]
)
def test_a_makefile(backend, arch, toolchain, can_run, tmp_path):
    (tmp_path / "Makefile").write_text(
        f"flags = $(shell {TRIARCH} flags $(1))\nVPATH = {ROOT}/tests/projects/queue\n"
        "demo: main.o queue.o\n\t$(call flags,--linker) $^ $(call flags,--link) -o $@\n"
        "queue.o: queue.cpp\n\t$(call flags,--compiler) -O2 $(call flags) -c $< -o $@\n"
    )
    env = {**toolchain(backend), "TRIARCH_BACKEND": backend, "TRIARCH_ARCH": arch}
    run("make", cwd=tmp_path, env=env)
    assert holds(tmp_path / "demo") == arch.split()
    output = run(tmp_path / "demo", status=0 if can_run(backend) else 1).text
    assert ("sorted" if can_run(backend) else "GPU can be used") in output


@pytest.mark.parametrize(
    ("backend", "options", "expected"),
    [
        (
            "cuda",
            ["--arch=sm_90a"],
            {"TORCH_CUDA_ARCH_LIST": "9.0a+PTX", "KOKKOS_ARCH": "Hopper90"},
        ),
        (
            "cuda",
            ["--arch=8.0 10.0"],
            {
                "TORCH_CUDA_ARCH_LIST": "8.0;10.0+PTX",
                "CUDAARCHS": "80-real;100",
                "KOKKOS_ARCH": None,
            },
        ),
        (
            "hip",
            ["--machine", sample("mi300a")],
            {"PYTORCH_ROCM_ARCH": "gfx942", "KOKKOS_ARCH": "AMD_GFX942_APU"},
        ),
        (
            "sycl",
            ["--arch=pvc"],
            {
                "TORCH_XPU_ARCH_LIST": "pvc",
                "TRIARCH_CMAKE_ARGS": "-DKokkos_ENABLE_SYCL=ON -DKokkos_ARCH_INTEL_PVC=ON",
            },
        ),
    ],
)
def test_pytorchs_and_kokkoss_variables(backend, options, expected, toolchain):
    variables = triarch_json("env", *options, env=toolchain(backend))
    assert {name: variables.get(name) for name in expected} == expected


def test_a_fallback_to_the_cpu_is_said():
    for command in ("env", "flags"):
        assert "The backend is cpu" in triarch(command, "--machine", sample("login-node")).stderr


@pytest.mark.parametrize("command", ["plan", "env", "flags"])
@pytest.mark.parametrize("arch", ["sm_90", "gfx942", "pvc"])
def test_with_no_compiler_a_command_refuses(command, arch, monkeypatch, capsys):
    for backend in GPU_BACKENDS.values():
        monkeypatch.setattr(backend.toolchain, "programs", ("bin/absent",))
    assert main([command, "--arch", arch]) == 2
    output, errors = capsys.readouterr()
    assert not output and f"cannot build for {arch} (from --arch).\n  Found no absent." in errors


def test_a_path_stays_text_in_the_shell(toolchain, tmp_path):
    env = toolchain("cuda")
    odd = script(
        tmp_path / "a'b $(touch x); c" / "nvcc",
        f'exec {env["CUDA_HOME"]}/bin/nvcc "$@"',
    )
    exports = triarch("env", "--arch=90", env={"CUDACXX": odd}).stdout
    assert run("sh", "-c", exports + 'printf %s "$CUDACXX"', cwd=tmp_path).stdout == str(odd)
    assert not (tmp_path / "x").exists()


@settings(max_examples=60)
@given(st.text(']=["\\${};\n#)a'))
def test_any_text_stays_text_in_cmake(tmp_path_factory, text):
    folder = tmp_path_factory.getbasetemp()
    (folder / "text.cmake").write_text(f"file(WRITE text.txt {cmake_text(text)})")
    run("cmake", "-P", "text.cmake", cwd=folder)
    assert (folder / "text.txt").read_text() == text


@pytest.mark.parametrize(
    ("arch", "family", "flags"),
    [
        ("H100", "", "-fopenmp --offload-arch=sm_90"),
        ("80 90", "nvhpc", "-mp=gpu -gpu=cc80,cc90"),
        (
            "MI250X",
            "gcc",
            "-fopenmp -foffload=amdgcn-amdhsa -foffload-options=amdgcn-amdhsa=-march=gfx90a",
        ),
        (
            "pvc",
            "icx",
            "-fiopenmp -fopenmp-targets=spir64_gen -Xopenmp-target-backend '-device pvc'",
        ),
    ],
)
def test_openmp_flags_need_no_toolchain(arch, family, flags):
    assert triarch("flags", "--arch", arch, f"--openmp={family}").stdout.strip() == flags


@pytest.mark.parametrize(
    ("word", "meant"), [("942", "gfx942"), ("1100", "gfx1100"), ("gfx9420", "gfx942")]
)
def test_a_slip_is_refused_though_no_compiler_is_asked(word, meant):
    assert f"Did you mean {meant}?" in triarch("flags", "--openmp", "--arch", word, status=2).text


def test_an_openmp_compiler_that_cannot_offload_there():
    error = triarch("flags", "--arch=gfx942", "--openmp=nvhpc", status=2).text
    assert "nvhpc cannot offload to gfx942" in error and "clang or gcc" in error


def test_clang_takes_the_openmp_flags(prefix, tmp_path):
    (tmp_path / "k.c").write_text("void f(int* p) {\n#pragma omp target map(p[0:1])\n*p = 1; }")
    flags = triarch("flags", "--arch=MI300X", "--openmp").stdout.split()
    run(f"{prefix('hip')}/bin/clang", *flags, "-nogpulib", "-nogpuinc", "-c", "k.c", cwd=tmp_path)
    assert holds(tmp_path / "k.o") == ["gfx942"]


@pytest.mark.parametrize("openmp", [True, False])
def test_the_cpus_flags_are_those_of_the_cmake_build(openmp, tmp_path):
    refusal = "" if openmp else 'case "$*" in *openmp*) exit 1;; esac; '
    env = {"CXX": script(tmp_path / "g++", refusal + 'exec g++ "$@"'), "TRIARCH_BACKEND": "cpu"}
    tree = Tree(project(tmp_path / "p"), tmp_path / "b", env)
    tree.configure("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    built = set(tree.file("compile_commands.json").read_text().split())
    flags, threads = triarch_json("flags", env=env), {"-fopenmp", "-pthread"}
    assert threads & built == threads & set(flags["compile"]) == set(flags["link"])
    assert ("-fopenmp" in built) == openmp


def test_a_compiler_with_a_launcher_is_several_words(prefix):
    env = {"CXX": f"{prefix('ccache')}/bin/ccache g++ -m64", "TRIARCH_BACKEND": "cpu"}
    words = [f"{prefix('ccache')}/bin/ccache", shutil.which("g++"), "-m64"]
    assert triarch("flags", "--compiler", env=env).stdout.split() == words
