"""The vendor's libraries, such as triarch::blas: from the plan's toolkit, and only where linked."""

import pytest
from support.programs import EMULATOR, run
from support.selection import in_matrix
from support.trees import USE, Tree, project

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
        ("cpu", "triarch::blas triarch::fft triarch::rand triarch::sparse triarch::solver", "cpu"),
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
#include <oneapi/mkl/lapack.hpp>
#include <oneapi/mkl/spblas.hpp>
int main() {
  sycl::queue queue;
  float* x = sycl::malloc_shared<float>(3, queue);
  x[0] = 3, x[1] = 4;
  oneapi::mkl::blas::column_major::nrm2(queue, 2, x, 1, x + 2).wait();
  // The Cholesky factor of a matrix of one element is its root.
  const auto size = oneapi::mkl::lapack::potrf_scratchpad_size<float>(queue, {}, 1, 1);
  float* scratch = sycl::malloc_shared<float>(size + 1, queue);
  oneapi::mkl::lapack::potrf(queue, {}, 1, x + 1, 1, scratch, size).wait();
  oneapi::mkl::sparse::matrix_handle_t matrix = nullptr;
  oneapi::mkl::sparse::init_matrix_handle(&matrix);
  std::printf("%g %g %d", x[2], x[1], matrix != nullptr);
}
"""


def test_onemkl(tree_for, prints, tmp_path):
    body = "triarch_add_executable(app SOURCES main.cpp)\n"
    body += "target_link_libraries(app PRIVATE triarch::blas triarch::fft triarch::rand)\n"
    body += "target_link_libraries(app PRIVATE triarch::sparse triarch::solver)\n"
    tree = tree_for("sycl", project(tmp_path / "p", USE + body, main_cpp=MKL))
    tree.configure()
    tree.build()
    prints(tree, tree.folder / "app", "5 2 1")


SPARSE = """
#include <cusolverDn.h>
#include <cusparse.h>
bool start(cusparseHandle_t* sparse, cusolverDnHandle_t* dense) {
  return cusparseCreate(sparse) == CUSPARSE_STATUS_SUCCESS && !cusolverDnCreate(dense);
}
"""


@pytest.mark.parametrize(("name", "vendor"), [("hip7", "hip"), in_matrix("cudalibs", "cu")])
def test_the_sparse_library_and_the_solver(name, vendor, toolchain, tmp_path):
    body = "add_library(k SHARED k.cpp)\ntriarch_target_sources(k DIALECT CUDA)\n"
    body += "target_link_libraries(k PRIVATE triarch::sparse triarch::solver -Wl,-z,defs)\n"
    env = {**toolchain(name), "TRIARCH_ARCH": "gfx942" if vendor == "hip" else "sm_90"}
    tree = Tree(project(tmp_path / "p", USE + body, k_cpp=SPARSE), tmp_path / "build", env)
    tree.configure()
    tree.build()
    used = run("nm", "-Du", tree.folder / "libk.so").text
    assert f"{vendor}sparseCreate" in used and f"{vendor}solverDnCreate" in used


@pytest.mark.parametrize(
    ("name", "library", "package"),
    [
        ("cuda12", "blas", "libcublas-dev-12-9"),
        ("cuda12", "rtc", "cuda-nvrtc-dev-12-9"),
        ("sycl", "driver", "Link it only on cuda and hip"),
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
