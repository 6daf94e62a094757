"""Sources in one vendor's spelling, built unchanged for the other."""

import math
import re

import pytest
from support.programs import EMULATOR, ROOT, holds, run
from support.trees import USE, project

from triarch._cmake.dialect import TABLE
from triarch._system.files import read_lines

pytestmark = pytest.mark.slow

KNOWN = sorted(math.sin(0.3 * x) + 0.1 * y for x in range(24) for y in range(24))
SOLVED = f"576 cells are right, and their median is {KNOWN[288]:.4f}"


@pytest.fixture
def with_maths(prefix):
    """The machine's own CUDA may be the compiler alone."""
    return lambda name: [f"-DCUDAToolkit_ROOT={prefix('cuda')}"] if name == "cuda" else []


@pytest.mark.parametrize("name", ["cuda", "hip7"])
def test_the_solver(name, with_maths, tree_for, prints):
    tree = tree_for(name, ROOT / "examples/solver")
    tree.configure("-DCMAKE_BUILD_TYPE=Release", *with_maths(name))
    if name == "hip7":
        # This hipBLAS has no rocBLAS under it, so it can be linked and not run.
        tree.configure("-DCMAKE_EXE_LINKER_FLAGS=-Wl,--allow-shlib-undefined")
        tree.build()
        assert "hipblasDdot" in run("nm", "-D", tree.folder / "solver").text
        tree.configure("-DSOLVER_USE_BLAS=OFF")
    tree.build()
    prints(tree, tree.folder / "solver", SOLVED)


# As nvcc allows, it includes nothing of the runtime.
BARE = """
#ifndef __CUDACC__
#error no nvcc
#endif
__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
  return 2;
#else
  return 1;
#endif
}
__global__ void vote(int* out) {
  const unsigned long long all = ~0ull;
  int sum = threadIdx.x;
  for (int step = warpSize / 2; step; step /= 2) sum += __shfl_down_sync(all, sum, step);
  const auto odd = __ballot_sync(__activemask(), threadIdx.x % 2);
  const unsigned long long below = odd & ((1ull << threadIdx.x) - 1);
  __syncwarp();
  const int last = __shfl_sync(all, __popcll(below), warpSize - 1);
  const int agreed = __all_sync(all, side() == 2) + __any_sync(all, threadIdx.x == 63);
  if (threadIdx.x == 0 && odd != 0) {
    out[0] = sum, out[1] = __popcll(odd), out[2] = last, out[3] = __ffsll(odd);
    out[4] = agreed + int(sqrtf(100.f));
  }
}
extern "C" void launch(int* out) { vote<<<1, 64>>>(out); }
"""
HOST_C = """
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
void launch(int*);
int main(void) {
  struct cudaDeviceProp device;
  int *out, *got;
  cudaGetDeviceProperties(&device, 0);
  cudaMalloc((void**)&out, 5 * sizeof(int));
  cudaMallocHost((void**)&got, 5 * sizeof(int));
  launch(out);
  enum cudaError status = cudaMemcpy(got, out, 5 * sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d: %d %d %d %d %d", device.warpSize, got[0], got[1], got[2], got[3], got[4]);
  return status != cudaSuccess || cudaFreeHost(got) != cudaSuccess;
}
"""


@pytest.mark.parametrize("name", ["hip", "hip7"])
def test_a_source_with_no_headers_and_a_host_in_c(name, tree_for, tmp_path):
    body = "triarch_add_executable(app SOURCES bare.cu main.c DIALECT CUDA)\n"
    body += "target_compile_options(app PRIVATE -Wall -Werror)\n"
    source = project(tmp_path / "my p", USE + body, "C CXX", bare_cu=BARE, main_c=HOST_C)
    tree = tree_for(name, source, "my build")
    tree.configure("-DCMAKE_BUILD_TYPE=Release")
    tree.build()
    assert run(EMULATOR, tree.folder / "app").text == "64: 2016 32 31 2 12"
    tree.configure()
    tree.assert_up_to_date()


def test_a_static_library_of_host_sources_brings_the_runtime(tree_for, tmp_path):
    body = "add_library(k STATIC k.cpp)\ntriarch_target_sources(k DIALECT HIP)\n"
    body += "add_executable(app main.cpp)\ntarget_link_libraries(app k)\n"
    files = {
        "k_cpp": "#include <hip/hip_runtime.h>\nauto name = hipGetErrorName(hipErrorInvalidValue);",
        "main_cpp": "#include <cstdio>\nextern const char* name;\nint main() { puts(name); }",
    }
    tree = tree_for("cuda", project(tmp_path / "p", USE + body, **files))
    tree.configure()
    tree.build()
    assert run(tree.folder / "app").text == "cudaErrorInvalidValue"


NARROW = [
    "*p = __shfl_down_sync(0xffffffff, *p, 1);",
    "*p = __shfl_xor_sync(0xffffffffUL, *p, 1);",
    "*p = __any_sync(mask, *p);",
    "__syncwarp(mask);",
    "unsigned active = __activemask(); *p = active;",
    "*p = __popc(__ballot_sync(~0ull, *p));",
    "*p = __popcll(__activemask() & ((1u << threadIdx.x) - 1));",
    "*p = __ballot(*p) == 0xffffffff;",
    "*p = static_cast<unsigned>(__ballot(*p));",
]
NO_EQUAL = [
    "cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 1);",
    "cuInit(0);",
]


def test_what_has_no_true_equal_does_not_compile(tree_for, tmp_path):
    kernels = [f"__global__ void k(int* p, unsigned mask) {{ {line} }}" for line in NARROW]
    texts = [*kernels, *(f"#include <cuda.h>\nvoid f() {{ {line} }}" for line in NO_EQUAL)]
    files = {f"k{i}_cu": text for i, text in enumerate(texts)}
    names = " ".join(files).replace("_", ".")
    body = f"triarch_add_library(k STATIC SOURCES {names} DIALECT CUDA)\n"
    tree = tree_for("hip7", project(tmp_path / "p", USE + body, **files))
    tree.configure()
    failures = tree.build("--", "-k0", status="failure").stdout.split("FAILED: ")[1:]
    said = {int(re.search(r"k(\d+)\.cu", text)[1]): text for text in failures}
    assert sorted(said) == list(range(len(texts)))
    assert all("this lane mask has 32 bits" in said[i] for i in range(len(NARROW)))

    # Where a wave has 32 lanes they are right, unless a flag widens it.
    project(
        tree.source,
        USE + "triarch_add_library(k SOURCES k.cu DIALECT CUDA)\n",
        k_cu=f"__global__ void k(int* p, unsigned mask) {{ {' '.join(NARROW)} }}",
    )
    tree.configure("-DTRIARCH_ARCH=gfx1100")
    tree.build()
    assert holds(tree.folder / "libk.a") == ["gfx1100"]
    tree.configure("-DCMAKE_HIP_FLAGS=-mwavefrontsize64")
    assert "wavefrontsize32" in tree.build(status="failure").text


IN_HIP = """
#include <hip/hip_runtime.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <hipcub/block/block_reduce.hpp>
__constant__ int start;
template <class T, int step>
__global__ void count(T* out) {
  __shared__ typename hipcub::BlockReduce<T, 64>::TempStorage storage;
  const T odd = __shfl_xor(T(hipThreadIdx_x % 2), 1) * (__ballot(1) != 0);
  const T sum = hipcub::BlockReduce<T, 64>(storage).Sum(odd * step);
  if (threadIdx.x == 0) out[blockIdx.x] = start + sum;
}
int main() {
  int *out, five = 5, lanes = 0;
  hipStream_t stream;
  if (hipStreamCreate(&stream) != hipSuccess || hipHostMalloc(&out, 2 * sizeof(int))) return 1;
  (void)hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0);
  (void)hipMemcpyToSymbol(HIP_SYMBOL(start), &five, sizeof five);
  hipLaunchKernelGGL(HIP_KERNEL_NAME(count<int, 3>), 2, 64, 0, stream, out);
  printf("%d", thrust::reduce(thrust::hip::par.on(stream), out, out + 2));
  return hipHostFree(out) != hipSuccess || lanes < 32;
}
"""


@pytest.mark.parametrize("name", ["cuda", "cuda12", "hip7"])
def test_hip_sources(name, tree_for, prints, tmp_path):
    body = "triarch_add_executable(app SOURCES app.hip DIALECT HIP)\n"
    body += "target_link_libraries(app PRIVATE triarch::sort)\n"
    tree = tree_for(name, project(tmp_path / "p", USE + body, app_hip=IN_HIP))
    tree.configure("-DCMAKE_BUILD_TYPE=Release")
    tree.build()
    prints(tree, tree.folder / "app", "202")


MATHS = """
#include <cooperative_groups.h>
#include <cuComplex.h>
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cufft.h>
#include <curand.h>
#include <curand_kernel.h>
#include <math_constants.h>
#include <thrust/complex.h>
__global__ void sample(cuDoubleComplex* out, __half* half) {
  curandStatePhilox4_32_10_t state;
  curand_init(1, cooperative_groups::this_thread_block().thread_rank(), 0, &state);
  const auto z = exp(thrust::complex<double>(0, CUDART_PI * curand_uniform(&state)));
  *out = cuCmul(*out, make_cuDoubleComplex(z.real(), z.imag() + curand_normal_double(&state)));
  *half = __shfl_down_sync(__activemask(), *half, 1);
}
bool use(cublasHandle_t blas, cufftHandle fft, curandGenerator_t random, cuDoubleComplex* z,
         float* x) {
  return cublasZscal(blas, 1, z, z, 1) == CUBLAS_STATUS_SUCCESS &&
         cufftExecZ2Z(fft, z, z, CUFFT_INVERSE) == CUFFT_SUCCESS &&
         curandGenerateUniform(random, x, 1) == CURAND_STATUS_SUCCESS;
}
"""
HIP_HEADERS = dict(row.split("\t")[1:] for row in read_lines(TABLE) if row.startswith("header"))
HIP_NAMES = dict(row.split("\t")[1:] for row in read_lines(TABLE)[::-1] if row.startswith("name"))


@pytest.mark.parametrize(("name", "dialect"), [("hip7", "CUDA"), ("cuda", "HIP")])
def test_the_maths_libraries(name, dialect, with_maths, tree_for, tmp_path):
    text = MATHS
    if dialect == "HIP":
        text = re.sub(r"[\w.]+\.h\b", lambda word: HIP_HEADERS.get(word[0], word[0]), text)
        text = re.sub(r"\w+", lambda word: HIP_NAMES.get(word[0], word[0]), text)
    body = f"triarch_add_library(k SHARED SOURCES k.cu DIALECT {dialect})\n"
    body += (
        "target_link_libraries(k PRIVATE triarch::sort triarch::blas triarch::fft triarch::rand)\n"
    )
    body += "target_link_options(k PRIVATE LINKER:-z,defs)\n"
    tree = tree_for(name, project(tmp_path / "p", USE + body, k_cu=text))
    tree.configure(*with_maths(name))
    tree.build()
    vendor = "hip" if name == "hip7" else "cu"
    used = run("nm", "-Du", tree.folder / "libk.so").text
    assert all(vendor + call in used for call in ("blasZscal", "fftExecZ2Z", "randGenerateUniform"))


def test_the_table_pairs_equals_and_nothing_else():
    assert HIP_NAMES["cudaDevAttrMultiProcessorCount"] == "hipDeviceAttributeMultiprocessorCount"
    assert HIP_NAMES["cublasSgemm_v2"] == HIP_NAMES["cublasSgemm"] == "hipblasSgemm"
    # HIP has functions of these names, which take other arguments.
    assert not {"cudaGraphExecUpdate", "cublasHgemm"} & set(HIP_NAMES)


@pytest.mark.parametrize(
    ("name", "dialect", "words"),
    [
        ("cpu", "CUDA", "needs the cuda or the hip backend, and this tree has cpu"),
        ("sycl", "HIP", "needs the cuda or the hip backend, and this tree has sycl"),
        ("cpu", "OPENCL", "DIALECT is 'OPENCL'. Give CUDA or HIP."),
        ("cpu", "", "DIALECT is ''. Give CUDA or HIP."),
    ],
)
def test_a_dialect_that_cannot_be_had(name, dialect, words, tree_for, tmp_path):
    body = f"triarch_add_executable(app SOURCES k.cpp DIALECT {dialect})\n"
    tree = tree_for(name, project(tmp_path / "p", USE + body))
    assert words in tree.configure(status="failure").text
