"""With real compilers: the flags of a source's own language reach it, and mean the same there."""

import pytest
from support.programs import EMULATOR, run, triarch_json
from support.selection import in_matrix
from support.trees import KERNEL, LIBRARY, USE, Tree, project

pytestmark = pytest.mark.slow

REAL = """
#ifdef USE_DOUBLE
using real = double;
#else
using real = float;
#endif
void fill(real* data);
"""
FILL = """
#include <triarch/device.hpp>
#include "real.hpp"
#include "found.hpp"
static_assert(sizeof(real) == 8 && FOUND && FORCED && sizeof(TEXT) == 6);
void fill(real* data) {
  triarch::device_buffer<real> buffer(2);
  real* p = buffer.data();
  triarch::for_each(2, [=] TRIARCH_HOST_DEVICE(std::size_t i) { p[i] = PAIR::second_type(1.5); });
  triarch::copy(p, p + 2, data);
}
"""
MAIN = """
#include <cstdio>
#include "real.hpp"
int main() { real x[2] = {}; fill(x); std::printf("%g %g", x[0], x[1]); }
"""
FOR_CXX = """
add_executable(app main.cpp)
triarch_target_sources(app fill.cpp)
target_include_directories(app PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${PROJECT_SOURCE_DIR}/only>)
target_compile_definitions(app PRIVATE "PAIR=std::pair<int,real>")
target_compile_definitions(app PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:TEXT=\\"a b,c\\">")
target_precompile_headers(app PRIVATE forced.hpp)
add_subdirectory(only)
target_link_libraries(app PRIVATE fortran_user)
"""
# As MPI::MPI_Fortran has, in a folder of its own.
IMPORTED = """
add_library(MPI::Fortran INTERFACE IMPORTED)
set_property(TARGET MPI::Fortran PROPERTY INTERFACE_COMPILE_OPTIONS -ffree-form -Wlogical-op)
add_library(fortran_user INTERFACE)
target_link_libraries(fortran_user INTERFACE MPI::Fortran)
"""


@pytest.mark.parametrize("name", ["cuda", "hip7", "sycl", "cpu"])
def test_a_cpp_source_gets_all_that_cxx_does(name, tree_for, prints, tmp_path):
    files = {"real_hpp": REAL, "fill_cpp": FILL, "main_cpp": MAIN, "forced_hpp": "#define FORCED 1"}
    source = project(tmp_path / "p", USE + FOR_CXX, **files)
    (source / "only").mkdir()
    (source / "only/found.hpp").write_text("#define FOUND 1")
    (source / "only/CMakeLists.txt").write_text(IMPORTED)
    tree = tree_for(name, source)
    # Those that Fedora and conda build with, and more.
    flags = "-DUSE_DOUBLE -O2 -Wp,-D_GLIBCXX_ASSERTIONS -fstack-protector-strong -fcf-protection "
    flags += "-fstack-clash-protection -fno-plt -ftree-vectorize -pipe -Wl,--as-needed"
    tree.configure(env={"CXXFLAGS": flags})
    tree.build()
    prints(tree, tree.folder / "app", "1.5 1.5")


CUDA = """
#include <cstdio>
__global__ void kernel(float* p, float a) { p[0] = a * a - p[0]; p[1] = BLOCK + EXTRA; }
int main() {
  const float a = 1 + 0x1p-13f;
  float *p, host[2] = {1 + 0x1p-12f};
  cudaMalloc(&p, sizeof host);
  cudaMemcpy(p, host, sizeof host, cudaMemcpyHostToDevice);
  kernel<<<1, 1>>>(p, a);
  cudaMemcpy(host, p, sizeof host, cudaMemcpyDeviceToHost);
  std::printf("%g %g", host[0], host[1]);
}
"""


def test_nvccs_flags_mean_the_same_on_amd(tree_for, tmp_path):
    body = """
    set(cuda $<COMPILE_LANGUAGE:CUDA>)
    foreach(name fused apart)
      triarch_add_executable(${name} SOURCES k.cu DIALECT CUDA)
      target_compile_options(${name} PRIVATE "$<${cuda}:SHELL:-Xcompiler -DEXTRA=1>")
    endforeach()
    target_compile_options(apart PRIVATE $<${cuda}:--fmad=false --default-stream=per-thread>)
    target_compile_options(fused PRIVATE $<${cuda}:--use_fast_math -lineinfo>)
    """
    tree = tree_for("hip7", project(tmp_path / "p", USE + body, k_cu=CUDA))
    tree.configure("-DCMAKE_CUDA_FLAGS=-DBLOCK=128 -arch=sm_80 -Xptxas -v")
    tree.build()
    assert run(EMULATOR, tree.folder / "fused").text == "1.49012e-08 129"
    assert run(EMULATOR, tree.folder / "apart").text == "0 129"
    for name, is_per_thread in (("fused", False), ("apart", True)):
        assert ("hipLaunchKernel_spt" in run("nm", "-D", tree.folder / name).text) == is_per_thread
        # With no build type, as nvcc's kernels are optimised in any.
        (kernel,) = triarch_json("inspect", tree.folder / name)["kernels"]
        assert (kernel["spills"], kernel["stack_bytes"]) == (0, 0)


def test_clangs_flags_mean_the_same_on_nvidia(tree_for, tmp_path):
    body = "triarch_add_executable(app SOURCES k.hip DIALECT HIP)\n"
    source = "#include <hip/hip_runtime.h>\n" + CUDA.replace("cuda", "hip")
    tree = tree_for("cuda", project(tmp_path / "p", USE + body, k_hip=source))
    flags = "-DBLOCK=1 -DEXTRA=2 -ffp-contract=off --offload-arch=gfx90a -munsafe-fp-atomics"
    tree.configure("-DCMAKE_CUDA_FLAGS=--keep", env={"HIPFLAGS": flags})
    tree.build()
    listing = tree.file("k.ptx").read_text()
    assert "mul.rn.f32" in listing and "fma." not in listing


def test_an_option_that_nvcc_takes_and_does_not_heed_is_refused(tree_for, tmp_path):
    tree = tree_for("cuda", project(tmp_path / "p"))
    said = tree.configure("-DCMAKE_CXX_FLAGS=-Wall -funsigned-char", status="failure").text
    assert "cannot give '-funsigned-char', from CMAKE_CXX_FLAGS" in said


@pytest.mark.parametrize("name", ["hip7", "cpu"])
def test_each_cuda_file_of_a_target_is_compiled(name, tree_for, tmp_path):
    body = (
        "triarch_add_executable(app SOURCES main.cpp a.cu c.CU)\ntarget_sources(app PRIVATE b.cu)\n"
    )
    files = dict.fromkeys(("a_cu", "b_cu", "c_CU"), "extern int files; static int once = ++files;")
    main = '#include <cstdio>\nint files;\nint main() { std::printf("%d", files); }'
    tree = tree_for(name, project(tmp_path / "p", USE + body, main_cpp=main, **files))
    tree.configure()
    tree.build()
    assert run(*[EMULATOR][: name == "hip7"], tree.folder / "app").text == "3"


@pytest.mark.parametrize("name", ["cuda", in_matrix("cuda12")])
def test_a_host_source_includes_thrusts_types(name, tree_for, tmp_path):
    body = "add_executable(app main.cpp)\ntarget_link_libraries(app PRIVATE triarch::sort)\n"
    main = (
        "#include <thrust/complex.h>\nint main() { return abs(thrust::complex<float>(3, 4)) != 5; }"
    )
    tree = tree_for(name, project(tmp_path / "p", USE + body, main_cpp=main))
    tree.configure()
    tree.build()
    run(tree.folder / "app")


def test_a_projects_own_variables_are_not_taken_for_triarchs(tmp_path):
    names = "UNIFORM NONUNIFORM DIALECT SEPARABLE SOURCES PROFILE LANGUAGE BACKEND DEFAULTS"
    names += " arg_DIALECT value own earlier type folder name names declaration watched libraries"
    body = f'foreach(each {names})\nset(${{each}} ON CACHE STRING "")\nendforeach()\n' + USE
    body += LIBRARY + "triarch_target_grids(k DEFAULT_GRID UNIFORM)\n"
    body += "triarch_add_library(face INTERFACE SOURCES k.cpp)\nadd_library(user STATIC)\n"
    body += "target_link_libraries(user face)\n"
    plain = Tree(project(tmp_path / "p", body[body.index(USE) :]), tmp_path / "b")
    plain.configure("-DTRIARCH_BACKEND=cpu")
    expected = plain.file("commands.cmake").read_text()
    project(plain.source, body, k_cpp=KERNEL)
    plain.configure()
    assert plain.file("commands.cmake").read_text() == expected
