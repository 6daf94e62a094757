"""triarch::runtime, blas, fft, rand and sort: from the plan's toolkit, and only where linked."""

import pytest
from support.programs import EMULATOR, run
from support.selection import in_matrix
from support.trees import USE, project

pytestmark = pytest.mark.slow

HOST = """
#include <cstdio>
#if defined(__CUDACC__) || defined(__HIP__)
#error a device compiler
#elif defined(TRIARCH_BACKEND_IS_CUDA)
#include <cuda_runtime.h>
const char* said = cudaGetErrorName(cudaErrorInvalidValue);
#elif defined(TRIARCH_BACKEND_IS_HIP)
#include <hip/hip_runtime.h>
int count = 0;
const char* said = hipGetDeviceCount(&count) == hipSuccess ? "a device" : "none";
#elif defined(TRIARCH_BACKEND_IS_SYCL)
#include <sycl/platform.hpp>
const char* said = sycl::platform::get_platforms().empty() ? "none" : "a platform";
#elif defined(TRIARCH_BACKEND_IS_CPU)
const char* said = "cpu";
#endif
int main() { std::puts(said); }
"""


def linking(names):
    return f"{USE}add_executable(app main.cpp)\ntarget_link_libraries(app PRIVATE {names})\n"


@pytest.mark.parametrize(
    ("name", "names", "said"),
    [
        ("cuda", "triarch::runtime", "cudaErrorInvalidValue"),
        ("hip7", "triarch::runtime", "a device"),
        ("sycl", "triarch::runtime", "a platform"),
        ("cpu", "triarch::blas triarch::fft triarch::rand", "cpu"),
    ],
)
def test_a_host_source_gets_the_runtime(name, names, said, tree_for, tmp_path):
    tree = tree_for(name, project(tmp_path / "p", linking(names), main_cpp=HOST))
    tree.configure()
    tree.build()
    assert run(*([EMULATOR] if name == "hip7" else []), tree.folder / "app").text == said


def test_the_runtime_follows_cmakes_choice_of_a_shared_one(tree_for, tmp_path):
    tree = tree_for("cuda", project(tmp_path / "p", linking("triarch::runtime"), main_cpp=HOST))
    tree.configure("-DCMAKE_CUDA_RUNTIME_LIBRARY=Shared")
    tree.build()
    assert "libcudart.so" in run("readelf", "-d", tree.folder / "app").text


MKL = """
#include <cstdio>
#include <oneapi/mkl/blas.hpp>
int main() {
  sycl::queue queue;
  float* x = sycl::malloc_shared<float>(3, queue);
  x[0] = 3, x[1] = 4;
  oneapi::mkl::blas::column_major::nrm2(queue, 2, x, 1, x + 2).wait();
  std::printf("%g", x[2]);
}
"""


def test_onemkl(tree_for, prints, tmp_path):
    body = "triarch_add_executable(app SOURCES main.cpp)\n"
    body += "target_link_libraries(app PRIVATE triarch::blas triarch::fft triarch::rand)\n"
    tree = tree_for("sycl", project(tmp_path / "p", USE + body, main_cpp=MKL))
    tree.configure()
    tree.build()
    prints(tree, tree.folder / "app", "5")


@pytest.mark.parametrize(
    ("name", "library", "package"),
    [
        ("cuda12", "blas", "libcublas-dev-12-9"),
        in_matrix("hip", "fft", "hipfft-dev"),
        in_matrix("sycl2024", "rand", "intel-oneapi-mkl-devel-2024.2"),
    ],
)
def test_a_missing_one_names_its_package(name, library, package, prefix, tree_for, tmp_path):
    tree = tree_for(name, project(tmp_path / "p", linking(f"triarch::{library}"), main_cpp=HOST))
    # Another toolkit's must not stand in.
    others = ";".join(prefix(other) for other in ("cuda", "hip7") if name != "sycl2024")
    said = tree.configure(f"-DCMAKE_PREFIX_PATH={others}", status="failure").text
    assert f"triarch::{library} is not installed" in said and package in said


def test_a_missing_one_stops_only_what_links_it(tree_for, tmp_path):
    body = linking("triarch::runtime $<$<CONFIG:Debug>:triarch::fft>")
    body += "add_executable(extra EXCLUDE_FROM_ALL main.cpp)\n"
    body += "target_link_libraries(extra triarch::blas)\n"
    tree = tree_for("cuda12", project(tmp_path / "p", body, main_cpp=HOST))
    tree.configure("-DCMAKE_BUILD_TYPE=Release")
    tree.build()
    assert "libcublas-dev" in tree.build("-t", "extra", status="failure").text
    tree.configure("-DCMAKE_BUILD_TYPE=Debug")
    assert "libcufft-dev" in tree.build(status="failure").text
