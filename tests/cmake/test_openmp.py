"""triarch::openmp, with Debian's GCC and clang."""

import os

import pytest
from support.programs import holds, run, sample, script
from support.selection import in_matrix
from support.trees import KERNEL, USE, Tree, project

pytestmark = pytest.mark.slow

IN_C = """
int NAME(void) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(tofrom : sum)
  for (int i = 0; i < 10; ++i) sum += i;
  return sum;
}
#ifndef _OPENMP
#error no OpenMP
#endif
"""
FORTRAN = """
program main
  use iso_c_binding
  interface
    integer(c_int) function in_c() bind(c)
      import
    end function
  end interface
  integer :: total = 0
!$omp target map(tofrom: total)
  !$ total = 100
!$omp end target
  print '(i0)', total + in_c()
end program
"""
FILES = {
    "c_c": IN_C.replace("NAME", "in_c"),
    "main_cpp": IN_C.replace("NAME", "in_cxx") + 'extern "C" int in_c();\n'
    "int main() { return in_c() + in_cxx() != 90; }",
    "main_f90": FORTRAN,
}
C_AND_CXX = """
add_library(sums STATIC c.c)
target_link_libraries(sums PRIVATE triarch::openmp)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE sums triarch::openmp)
"""
WITH_FORTRAN = """
enable_language(Fortran)
add_executable(fortran main.f90)
target_link_libraries(fortran PRIVATE sums triarch::openmp)
"""


def make(tmp_path, env, body=C_AND_CXX, **files):
    source = project(tmp_path / "p", USE + body, "C CXX", **{**FILES, **files})
    return Tree(source, tmp_path / "b", {"TRIARCH_MACHINE": sample("login-node"), **env})


def test_host_threads_on_the_cpu_backend(tmp_path):
    tree = make(tmp_path, {"TRIARCH_BACKEND": "cpu"}, C_AND_CXX + WITH_FORTRAN)
    tree.configure()
    tree.build()
    run(tree.folder / "app")
    assert run(tree.folder / "fortran").text == "145"


@pytest.mark.parametrize(
    ("arch", "mark"), [("sm_90", b".target sm_80"), in_matrix("gfx906", b"amdhsa.kernels")]
)
def test_gcc_in_three_languages(arch, mark, openmp_compilers, tmp_path):
    tree = make(
        tmp_path, {**openmp_compilers("gcc"), "TRIARCH_ARCH": arch}, C_AND_CXX + WITH_FORTRAN
    )
    said = tree.configure().text
    tree.build(env=tree.env)
    for program in ("app", "fortran"):
        assert mark in (tree.folder / program).read_bytes()
    if arch == "gfx906":
        assert "No device compiler is usable, so only triarch::openmp is" in said


@pytest.mark.parametrize(("name", "arch"), [in_matrix("cuda12", "sm_90"), ("hip", "gfx90a;gfx942")])
def test_clang(name, arch, openmp_compilers, toolchain, tmp_path):
    env = {**openmp_compilers("clang"), **toolchain(name), "TRIARCH_ARCH": arch}
    tree = make(tmp_path, env)
    tree.configure("-DCMAKE_BUILD_TYPE=Release")
    tree.build(env=tree.env)
    assert holds(tree.folder / "app") == arch.split(";")


@pytest.mark.parametrize("arch", [in_matrix("pvc"), "spir64"])
def test_intels_compilers(arch, prefix, toolchain, tmp_path):
    root = prefix("sycl")
    env = {"CC": f"{root}/bin/icx", "CXX": f"{root}/bin/icpx", **toolchain("sycl")}
    env["PATH"] = f"{os.environ['PATH']}:{root}/bin"  # for ocloc
    tree = make(tmp_path, {**env, "TRIARCH_ARCH": arch})
    tree.configure("-DCMAKE_BUILD_TYPE=Release")
    tree.build(env=env)
    if arch == "pvc":
        assert b".ze_info" in (tree.folder / "app").read_bytes()
        return
    device = {"LIBOMPTARGET_PLUGIN": "opencl", "LIBOMPTARGET_DEVICETYPE": "cpu"}
    device.update(OCL_ICD_VENDORS=f"{root}/etc/OpenCL/vendors", LD_LIBRARY_PATH=f"{root}/lib")
    run(tree.folder / "app", env={**device, "OMP_TARGET_OFFLOAD": "MANDATORY"})


def test_a_compiler_that_does_not_offload_is_told_what_to_install(openmp_compilers, tmp_path):
    said = make(tmp_path / "a", {**openmp_compilers("gcc"), "TRIARCH_ARCH": "gfx942"}).configure(
        status=1
    )
    assert "cannot build for gfx942" in said.text and "offload-amdgcn, of a version" in said.text

    # It takes the flags, and makes a program for the host alone.
    drop = 'for word; do shift; case $word in -foffload*) ;; *) set -- "$@" "$word";; esac; done'
    quiet = script(tmp_path / "g++", f'{drop}\nexec g++ -foffload=disable "$@"')
    said = make(tmp_path / "b", {"CXX": quiet, "TRIARCH_ARCH": "sm_90"}).configure(status=1).text
    assert "would run on the host" in said and "offload-nvptx" in said


def test_compilers_of_two_families_are_refused(openmp_compilers, toolchain, tmp_path):
    env = {**openmp_compilers("clang"), **toolchain("hip"), "CC": "gcc", "TRIARCH_ARCH": "gfx90a"}
    said = make(tmp_path, env).configure(status=1).text
    assert "The CXX compiler is clang, and the C compiler is gcc" in said


def test_a_device_source_with_target_regions_is_refused(openmp_compilers, toolchain, tmp_path):
    env = {**openmp_compilers("gcc"), **toolchain("cuda"), "TRIARCH_ARCH": "sm_90"}
    body = C_AND_CXX + "triarch_target_sources(app k.cpp)\n"
    tree = make(tmp_path, env, body, k_cpp=KERNEL + IN_C.replace("NAME", "in_device_source"))
    tree.configure()
    for _ in range(2):
        assert "Move it to a host source" in tree.build(env=tree.env, status="failure").text

    (tree.source / "k.cpp").write_text(KERNEL)
    tree.build(env=tree.env)
    assert holds(tree.folder / "app") == ["sm_90"]
    assert b".target sm_80" in (tree.folder / "app").read_bytes()


THREADS = """
#include <cstdio>
#define PRAGMA(text) _Pragma(#text)
int main() {
  int threads = 0, x = 1;
  PRAGMA(omp parallel num_threads(4) reduction(+ : threads))
  threads += 1;
  PRAGMA(omp target firstprivate(x))
  x = 2;
  std::printf("%d %d", threads, x);
}
"""


@pytest.mark.parametrize("name", ["cuda", "hip7", "sycl", "cpu"])
def test_a_device_source_gets_openmp_or_does_not_compile(name, tree_for, tmp_path):
    body = "find_package(OpenMP REQUIRED)\nadd_compile_options(-w)\n"
    body += "triarch_add_executable(app SOURCES main.cpp)\ntriarch_add_library(k SOURCES k.cpp)\n"
    body += "target_link_libraries(app OpenMP::OpenMP_CXX)\n"
    body += "target_link_libraries(k OpenMP::OpenMP_CXX)\n"
    tree = tree_for(name, project(tmp_path / "p", USE + body, main_cpp=THREADS))
    tree.configure("-DCMAKE_BUILD_TYPE=Release")
    tree.build("-t", "k")  # which has no pragma
    if name in ("cuda", "cpu"):
        tree.build()
        assert run(tree.folder / "app").text == "4 1"
    else:
        assert "Move it to a host source" in tree.build(status="failure").text


def test_gcc_beside_options_that_harden_the_host(openmp_compilers, toolchain, tmp_path):
    env = {**openmp_compilers("gcc"), **toolchain("cuda"), "TRIARCH_ARCH": "sm_90"}
    # As on Ubuntu, the compiler has a stack protector by default.
    env["CC"] = script(tmp_path / "gcc", f'exec {env["CC"]} -fstack-protector-strong "$@"')
    env["PATH"] = f"{env['CUDA_HOME']}/bin:{os.environ['PATH']}"  # for ptxas, which checks the code
    body = "add_library(sums SHARED c.c)\ntarget_link_libraries(sums PRIVATE triarch::openmp)\n"
    body += "target_compile_options(sums PRIVATE -fcf-protection=full ${MORE})\n"
    with_array = FILES["c_c"].replace("sum += i;", "{ volatile int a[9]; sum += a[i % 9] = i; }")
    tree = make(tmp_path, env, body, c_c=with_array)
    tree.configure()
    tree.build(env=tree.env)
    assert b".target sm_80" in tree.file("libsums.so").read_bytes()
    said = tree.configure("-DMORE=-fstack-protector-strong", status=1).text
    assert "It can without the project's options, which are: -fcf-protection=full -fstack" in said


def test_with_no_device_compiler_only_openmp_is_offered(openmp_compilers, tmp_path):
    env = {**openmp_compilers("gcc"), "TRIARCH_ARCH": "gfx906"}
    for i, line in enumerate(
        ("triarch_target_sources(app k.cpp)", "target_link_libraries(app PRIVATE triarch::runtime)")
    ):
        said = make(tmp_path / str(i), env, f"{C_AND_CXX}{line}\n").configure(status=1).text
        assert "ROCM_PATH" in said
