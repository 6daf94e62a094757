"""Device code that uses functions and variables from other files."""

import re

import pytest
from support.programs import EMULATOR, run, script, triarch_json
from support.selection import in_matrix
from support.trees import USE, oldest_cmake, project

pytestmark = pytest.mark.slow

HEADER = """
#include <triarch/device.hpp>
#ifdef TRIARCH_BACKEND_IS_SYCL
#define EXTERNAL SYCL_EXTERNAL
#else
#define EXTERNAL TRIARCH_HOST_DEVICE
#endif
EXTERNAL int thrice(int);
"""
THRICE = '#include "k.hpp"\nEXTERNAL int thrice(int x) { return 3 * x; }\n'
CALLER = """
#include "k.hpp"
extern "C" int NAME(int x) {
  triarch::device_buffer<int> buffer(1);
  int* p = buffer.data();
  triarch::for_each(1, [=] TRIARCH_HOST_DEVICE(std::size_t) { *p = thrice(x); });
  triarch::copy(p, p + 1, &x);
  return x;
}
"""
MAIN = """
#include <cstdio>
extern "C" int first(int), second(int);
int main() { std::printf("%d %d", first(2), second(5)); }
"""
FORTRAN = """
program main
  use iso_c_binding
  interface
    integer(c_int) function first(x) bind(c)
      import
      integer(c_int), value :: x
    end function
  end interface
  print '(i0)', first(4)
end program
"""
FILES = {
    "k_hpp": HEADER,
    "thrice_cpp": THRICE,
    "first_cpp": CALLER.replace("NAME", "first"),
    "second_cpp": CALLER.replace("NAME", "second"),
    "third_cpp": CALLER.replace("NAME", "third"),
    "both_cpp": 'extern "C" int third(int);\nint both() { return third(1); }',
    "main_cpp": MAIN,
    "main_f90": FORTRAN,
}
# The same device code ends up in a shared library, and in the program that loads that.
EVERY_KIND = """
triarch_add_library(functions STATIC SOURCES thrice.cpp third.cpp SEPARABLE)
triarch_add_library(kernels STATIC SOURCES first.cpp SEPARABLE)
target_link_libraries(kernels PRIVATE functions)
triarch_add_library(plugin SHARED SOURCES second.cpp both.cpp SEPARABLE)
target_link_libraries(plugin PUBLIC functions)
add_executable(app main.cpp)
target_link_libraries(app kernels plugin)
add_executable(fortran main.f90)
set_property(TARGET fortran PROPERTY LINKER_LANGUAGE Fortran)
target_link_libraries(fortran kernels)
"""


@pytest.mark.parametrize(
    ("name", "generator"),
    [("cuda", "Ninja"), ("hip7", "Unix Makefiles"), ("sycl", "Ninja"), ("cpu", "Ninja")],
)
def test_libraries_and_programs_that_the_host_compilers_link(
    name, generator, tree_for, prints, tmp_path
):
    source = project(tmp_path / "my code", USE + EVERY_KIND, "CXX Fortran", **FILES)
    tree = tree_for(name, source, "my build", generator=generator)
    tree.configure("-DCMAKE_BUILD_TYPE=Release")
    tree.build()
    prints(tree, tree.folder / "app", "6 15")
    prints(tree, tree.folder / "fortran", "12")
    tree.assert_up_to_date()
    # Either would otherwise register the other's device code, and miss its own.
    shared = run("nm", "-D", tree.folder / "app", tree.folder / "libplugin.so").text
    assert not re.search("__fatbinwrap|__cudaRegisterLinkedBinary|__hip_fatbin", shared)

    (source / "thrice.cpp").write_text(THRICE.replace("3 *", "4 *"))
    tree.build()
    prints(tree, tree.folder / "app", "8 20")


ONE_PROGRAM = """
add_executable(app main.cpp)
triarch_target_sources(app thrice.cpp first.cpp second.cpp)
"""
OWN_FLAGS = """
target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:HIP>:-fgpu-rdc>)
target_link_options(app PRIVATE -fgpu-rdc --hip-link)
"""
PROPERTY = "set_property(TARGET app PROPERTY CUDA_SEPARABLE_COMPILATION ON)\n"


@pytest.mark.parametrize(
    ("name", "lines", "option"),
    [
        ("hip", OWN_FLAGS, "-DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON"),
        in_matrix("hip7", "", "-DCMAKE_HIP_FLAGS=-fgpu-rdc"),
        ("hip7", PROPERTY, "-DTRIARCH_PROFILE=fast-math"),
        in_matrix("cuda", PROPERTY, ""),
        ("cuda", 'string(APPEND CMAKE_CUDA_FLAGS " -rdc=true")\n', ""),
    ],
    ids=["options", "flags", "property on hip", "property", "nvcc's flag"],
)
def test_a_projects_own_way_of_asking(name, lines, option, tree_for, prints, tmp_path):
    source = project(tmp_path / "p", USE + ONE_PROGRAM + lines, **FILES)
    tree = tree_for(name, source, cmake=(name == "hip" and oldest_cmake()) or "cmake")
    tree.configure("-DCMAKE_BUILD_TYPE=Release", *filter(None, [option]))
    tree.build()
    prints(tree, tree.folder / "app", "6 15")


@pytest.mark.parametrize("name", ["cuda", "hip7", "sycl"])
def test_a_missing_device_function_fails_the_build_and_names_the_keyword(name, tree_for, tmp_path):
    body = """
    triarch_add_library(plain SHARED SOURCES first.cpp)
    triarch_add_library(functions STATIC SOURCES thrice.cpp)
    triarch_add_library(half SHARED SOURCES second.cpp SEPARABLE)
    target_link_libraries(half PRIVATE functions)
    """
    tree = tree_for(name, project(tmp_path / "p", USE + body, **FILES))
    tree.configure("-DCMAKE_CXX_FLAGS=-w", "-DCMAKE_SYCL_FLAGS=-w")
    assert "give SEPARABLE to plain" in tree.build("-t", "plain", status="failure").text
    said = tree.build("-t", "half", status="failure").text
    assert "Give SEPARABLE to the library" in said


@pytest.mark.parametrize("name", [in_matrix("cuda"), in_matrix("hip7"), "sycl"])
def test_an_installed_static_library(name, tree_for, prints, tmp_path):
    body = """
    triarch_add_library(parts OBJECT SOURCES thrice.cpp first.cpp second.cpp SEPARABLE)
    add_library(k STATIC $<TARGET_OBJECTS:parts>)
    install(TARGETS k EXPORT k)
    install(EXPORT k FILE k.cmake NAMESPACE k:: DESTINATION cmake)
    """
    library = tree_for(name, project(tmp_path / "k", USE + body, **FILES), "library")
    library.configure("-DCMAKE_BUILD_TYPE=Release")
    library.build()
    run("cmake", "--install", library.folder, "--prefix", tmp_path / "prefix")

    uses = f"include({tmp_path}/prefix/cmake/k.cmake)\nadd_executable(app main.cpp)\n"
    uses += "target_link_libraries(app k::k)\n"
    unplanned = project(tmp_path / "a", "find_package(Triarch REQUIRED)\n" + uses, **FILES)
    said = tree_for(name, unplanned, "unplanned").configure(status="failure").text
    assert "Call triarch_enable_gpu()" in said and "app links triarch::separable" in said
    tree = tree_for(
        name, project(tmp_path / "b", USE + uses, **FILES), generator="Ninja Multi-Config"
    )
    tree.configure()
    tree.build()
    prints(tree, tree.folder / "Release/app", "6 15")

    if name == "sycl":
        by_hand = ["g++", unplanned / "main.cpp", library.folder / "libk.a", "-o", tmp_path / "x"]
        assert "separable_code_needs_a_device_link" in run(*by_hand, status="failure").text


GRIDS = """
#include <hip/hip_runtime.h>
#include <cstdio>
extern __device__ int offset;
__device__ int index();
__global__ void whole(int* p) { p[index()] = offset; }
__global__ void partial(int* p) { p[index()] += offset; }
int main() {
  int *p, value = 0;
  (void)hipMalloc(&p, 64 * sizeof(int));
  whole<<<1, 64>>>(p);
  partial<<<1, 64>>>(p);
  (void)hipMemcpy(&value, p + 63, sizeof value, hipMemcpyDeviceToHost);
  std::printf("%d", value);
}
"""
INDEX = """
#include <hip/hip_runtime.h>
__device__ int offset = 21;
__device__ int index() { return blockIdx.x * blockDim.x + threadIdx.x; }
"""


def test_grids_kernel_by_kernel_and_a_projects_link_launcher(tree_for, tmp_path):
    log = script(tmp_path / "log", f'echo "$1" >> {tmp_path}/linkers; exec "$@"')
    body = f"""
    set_property(GLOBAL PROPERTY RULE_LAUNCH_LINK {log})
    enable_testing()
    triarch_add_executable(app SOURCES grids.hip index.hip SEPARABLE
                           UNIFORM_KERNELS whole NONUNIFORM_KERNELS partial)
    triarch_add_grid_test(app)
    """
    source = project(tmp_path / "p", USE + body, grids_hip=GRIDS, index_hip=INDEX)
    tree = tree_for("hip7", source)
    tree.configure("-DCMAKE_BUILD_TYPE=Release")
    tree.build()
    assert run(EMULATOR, tree.folder / "app").text == "42"
    assert "100% tests passed" in run("ctest", "--test-dir", tree.folder).text
    kernels = triarch_json("inspect", tree.folder / "app")["kernels"]
    assert {k["name"]: k["uniform"] for k in kernels} == {
        "whole(int*)": True,
        "partial(int*)": False,
    }
    assert (tmp_path / "linkers").read_text().strip().endswith("c++")

    project(source, USE + body.replace("executable(app", "library(app STATIC"))
    assert "no machine code to test until it is linked" in tree.configure(status="failure").text


def test_objects_for_different_architectures_are_refused(tree_for, tmp_path):
    body = """
    triarch_add_library(functions STATIC SOURCES thrice.cpp SEPARABLE)
    set_property(TARGET functions PROPERTY HIP_ARCHITECTURES gfx90a)
    triarch_add_library(k SHARED SOURCES first.cpp SEPARABLE)
    target_link_libraries(k PRIVATE functions)
    """
    tree = tree_for("hip7", project(tmp_path / "p", USE + body, **FILES))
    tree.configure()
    assert "are for gfx90a, and some for gfx942" in tree.build(status="failure").text
