"""Sources in one vendor's spelling, built unchanged for the other."""

import math
import re

import pytest
from support.programs import EMULATOR, ROOT, run
from support.selection import in_matrix
from support.trees import USE, project

from triarch._dialect.table import read_table

pytestmark = pytest.mark.slow

KNOWN = sorted(math.sin(0.3 * x) + 0.1 * y for x in range(24) for y in range(24))
SOLVED = f"576 cells are right, and their median is {KNOWN[288]:.4f}"


@pytest.fixture
def with_maths(prefix):
    """The machine's own CUDA may be the compiler alone."""
    return lambda name: [f"-DCUDAToolkit_ROOT={prefix('cuda')}"] if name == "cuda" else []


@pytest.mark.parametrize("name", [in_matrix("cuda"), "hip7"])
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
  const unsigned long long below = odd & ((1ull << threadIdx.x % warpSize) - 1);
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


@pytest.mark.parametrize("name", [in_matrix("hip"), "hip7"])
def test_a_source_with_no_headers_and_a_host_in_c(name, tree_for, tmp_path):
    body = "triarch_add_executable(app SOURCES bare.cu main.c DIALECT CUDA)\n"
    body += "target_compile_options(app PRIVATE -Wall -Werror)\n"
    source = project(tmp_path / "my p", USE + body, "C CXX", bare_cu=BARE, main_c=HOST_C)
    tree = tree_for(name, source, "my build")
    tree.configure("-DCMAKE_BUILD_TYPE=Release")
    tree.build()
    assert run(EMULATOR, tree.folder / "app").text == "32: 496 16 15 2 11"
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


@pytest.mark.parametrize("name", ["hip", "hip7"])
def test_common_idioms_give_nvidias_answers(name, tree_for):
    tree = tree_for(name, ROOT / "tests/projects/answers")
    tree.configure("-DCMAKE_BUILD_TYPE=Release")
    tree.build()
    said = "".join(run(EMULATOR, tree.folder / each).stdout for each in ("numbers", "warps", "cub"))
    assert (said.count("same"), said.count("WRONG")) == (41, 0), said


WARP_SUM = """
#include <hip/hip_runtime.h>
__global__ void sum(float* values) {
  float total = values[threadIdx.x];
  for (int step = 16; step; step /= 2) total += SHUFFLE;
  values[threadIdx.x] = total;
}
int main() {
  float* values;
  if (hipMallocManaged(&values, 64 * sizeof(float)) != hipSuccess) return 1;
  for (int n = 0; n < 64; ++n) values[n] = n + 1;
  sum<<<1, 64>>>(values);
  return hipDeviceSynchronize() != hipSuccess || values[0] != 528 || values[32] != 1552;
}
"""


@pytest.mark.parametrize("name", [in_matrix("hip"), "hip7"])
@pytest.mark.parametrize("shuffle", ["__shfl_down", "__shfl_xor"])
def test_a_warps_sum_is_about_as_short_as_hips(shuffle, name, tree_for, tmp_path):
    files = {
        "cuda_cu": WARP_SUM.replace("SHUFFLE", f"{shuffle}_sync(0xffffffff, total, step)"),
        "hip_cu": WARP_SUM.replace("SHUFFLE", f"{shuffle}(total, step, 32)"),
    }
    body = "triarch_add_executable(cuda SOURCES cuda.cu DIALECT CUDA)\n"
    body += "triarch_add_executable(hip SOURCES hip.cu)\n"
    tree = tree_for(name, project(tmp_path / "p", USE + body, **files))
    tree.configure("-DCMAKE_BUILD_TYPE=Release")
    tree.build()

    def instructions(program):
        run(EMULATOR, f"--log={tmp_path / program}", tree.folder / program)
        return int(re.search(r"instructions (\d+)", (tmp_path / program).read_text())[1])

    assert instructions("cuda") <= 1.2 * instructions("hip")


REAL_WAVES = """
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <triarch/wave.hpp>
__global__ void count(int* out) {
  const triarch::wave::peers same(threadIdx.x % 2);
  out[0] = triarch::wave::size(), out[1] = same.count(), out[2] = __popcll(__ballot(1));
}
int main() {
  thrust::device_vector<int> out(3);
  count<<<1, 64>>>(out.data().get());
  thrust::host_vector<int> keys(20000);
  for (int n = 0; n < 20000; ++n) keys[n] = n * 7919 % 20000;
  thrust::device_vector<int> sums = keys;
  thrust::sort(sums.begin(), sums.end());
  thrust::inclusive_scan(sums.begin(), sums.end(), sums.begin());
  keys = sums;
  int wrong = 0;
  for (int n = 0; n < 20000; ++n) wrong += keys[n] != n * (n + 1) / 2;
  printf("%d %d %d %d", int(out[0]), int(out[1]), int(out[2]), wrong);
}
"""


@pytest.mark.parametrize(("name", "runtime"), [in_matrix("hip", "6.4"), ("hip7", "7.2")])
def test_rocprim_and_triarchs_own_headers_keep_the_whole_wave(name, runtime, tree_for, tmp_path):
    body = "triarch_add_executable(app SOURCES app.cu DIALECT CUDA)\n"
    body += "target_link_libraries(app PRIVATE triarch::sort)\n"
    tree = tree_for(name, project(tmp_path / "p", USE + body, app_cu=REAL_WAVES))
    tree.configure("-DCMAKE_BUILD_TYPE=Release")
    tree.build()
    assert run(EMULATOR, f"--hip={runtime}", tree.folder / "app").text == "64 32 32 0"


HOST_HALVES = """
#include <cuda_bf16.h>
#include <cuda_runtime.h>
extern "C" cudaError_t fail_in_c(void);
int main() {
  const __half sum = __float2half(2049.f) + __half(0.5), tiny = __float2half_ru(1e-9f);
  const cudaError_t failed = fail_in_c();
  int device;
  return cudaGetDevice(&device) || cudaGetLastError() != failed || float(sum) != 2048 ||
         __half_as_ushort(tiny) != 1 || int(__float2bfloat16(259.f)) != 260 ||
         alignof(double4) != 16 || cudaCreateChannelDesc<short2>().y != 16;
}
"""
FAILS_IN_C = """
#include <cuComplex.h>
#include <cuda_fp16.h>
_Static_assert(_Alignof(float4) == 16 && sizeof(__half2_raw) == 4, "as in CUDA");
cudaError_t fail_in_c(void) { return cudaSetDevice(cuCabsf(make_cuComplex(3e30f, 4e30f)) / 1e28f); }
"""


@pytest.mark.parametrize(("name", "runtime"), [("hip", "6.4"), ("hip7", "7.2")])
def test_host_sources_in_c_and_cpp_14(name, runtime, tree_for, tmp_path):
    body = "add_executable(app main.cpp fail.c)\ntriarch_target_sources(app DIALECT CUDA)\n"
    body += "target_compile_options(app PRIVATE -Wall -Wextra -Wpedantic -Werror)\n"
    files = {"main_cpp": HOST_HALVES, "fail_c": FAILS_IN_C}
    tree = tree_for(name, project(tmp_path / "p", USE + body, "C CXX", **files))
    tree.configure("-DCMAKE_CXX_STANDARD=14")
    tree.build()
    run(EMULATOR, f"--hip={runtime}", tree.folder / "app")


# Each statement, and words of its error.
NO_EQUAL = {
    "cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 1);": "undeclared identifier",
    "cuInit(0);": "undeclared identifier",
    "__barrier_sync(1);": "AMD's cards have no numbered barriers",
    "__cluster_barrier_wait();": "AMD's cards have no clusters of blocks",
    "*p = __isConstant(p);": "AMD's cards have no address space for constants",
    "*p = cudaBoundaryModeClamp;": "AMD's cards have no surfaces that clamp",
    "*p = __lanemask_lt();": "undeclared identifier",
    'asm("mov.u32 %0, %%laneid;" : "=r"(*p));': "inline PTX, which only NVIDIA's cards can run",
    "k<<<1, 1>>>(p);": "AMD's cards have no dynamic parallelism",
    "*p = tex1Dfetch<int>(0, 1);": "have no texture units",
    "}\n#include <mma.h>\nvoid f() { using namespace nvcuda::wmma; "
    "fragment<accumulator, 16, 16, 16, float> sum;": "AMD's cards have no tensor cores",
    "}\n#include <cuda/barrier>\nvoid f() {": "run in lockstep, so one cannot wait",
}


def test_what_has_no_true_equal_does_not_compile(tree_for, tmp_path):
    files = {
        f"k{i}_cu": f"__global__ void k(int* p) {{ {line} }}" for i, line in enumerate(NO_EQUAL)
    }
    names = " ".join(files).replace("_", ".")
    body = f"triarch_add_library(k STATIC SOURCES {names} DIALECT CUDA)\n"
    tree = tree_for("hip7", project(tmp_path / "p", USE + body, **files))
    tree.configure()
    failures = tree.build("--", "-k0", status="failure").stdout.split("FAILED: ")[1:]
    said = {int(re.search(r"k(\d+)\.cu", text)[1]): text for text in failures}
    assert all(words in said[i] for i, words in enumerate(NO_EQUAL.values()))


@pytest.mark.parametrize(
    ("name", "source", "dialect"),
    [
        ("hip7", "#include <cuda_runtime.h>", "CUDA"),
        ("hip7", "__global__ void k(int* p) { *p = threadIdx.x; }", "CUDA"),
        ("hip7", "void f() { mistake(); }", None),
        ("cuda", "#include <hip/hip_runtime.h>", "HIP"),
    ],
)
def test_a_source_that_lacks_only_its_dialect_gets_a_hint(
    name, source, dialect, tree_for, tmp_path
):
    body = "triarch_add_library(k STATIC SOURCES k.cu SEPARABLE)\n"
    tree = tree_for(name, project(tmp_path / "p", USE + body, k_cu=source))
    tree.configure()
    said = tree.build(status="failure").text
    assert f"Give DIALECT {dialect} to k" in said if dialect else "DIALECT" not in said


def test_a_logical_warp_of_64_does_not_compile_on_nvidia(tree_for, tmp_path):
    kinds = "Reduce<int Scan<int Exchange<int,4 MergeSort<int,4".split()
    kinds += ["Load<int,4,hipcub::WARP_LOAD_DIRECT", "Store<int,4,hipcub::WARP_STORE_DIRECT"]
    source = "#include <hipcub/warp/warp_reduce.hpp>\n"
    source += "".join(f"static_assert(sizeof(hipcub::Warp{kind}, 64>));\n" for kind in kinds)
    body = "triarch_add_library(k STATIC SOURCES k.hip DIALECT HIP)\n"
    for name in ("cuda", "cuda12"):
        tree = tree_for(name, project(tmp_path / "p", USE + body, k_hip=source), name)
        tree.configure()
        assert tree.build(status="failure").text.count('with "Triarch: a warp has 32 lanes') == 6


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


@pytest.mark.parametrize("name", ["cuda", in_matrix("cuda12"), "hip7"])
def test_hip_sources(name, tree_for, prints, tmp_path):
    body = "triarch_add_executable(app SOURCES app.hip DIALECT HIP)\n"
    body += "target_link_libraries(app PRIVATE triarch::sort)\n"
    tree = tree_for(name, project(tmp_path / "p", USE + body, app_hip=IN_HIP))
    tree.configure("-DCMAKE_BUILD_TYPE=Release")
    tree.build()
    prints(tree, tree.folder / "app", "202")


CHOICES = """
#include <hip/hip_runtime.h>
#include <hipcub/thread/thread_operators.hpp>
int main() {
  const hipcub::Max most;
  printf("%g %g %g %g", most(NAN, 1.f), most(1.f, NAN), most(1, 2.5), hipcub::Min()(3, 2.5));
}
"""


@pytest.mark.parametrize("name", ["cuda", "hip7"])
def test_hipcubs_maximum_keeps_a_first_nan_on_both_vendors(name, tree_for, tmp_path):
    body = "triarch_add_executable(app SOURCES app.hip DIALECT HIP)\n"
    tree = tree_for(name, project(tmp_path / "p", USE + body, app_hip=CHOICES))
    tree.configure()
    tree.build()
    under = [EMULATOR] if name == "hip7" else []
    assert run(*under, tree.folder / "app").text == "nan 1 2.5 2.5"


CHANGED_IN_CUDA_13 = """
#include <hip/hip_bfloat16.h>
#include <hip/hip_runtime.h>
hip_bfloat16 one(1.0f);
int use(hipGraph_t graph, hipGraphNode_t* nodes, hipGraphNodeParams* parameters, size_t* count,
        hipStreamCaptureStatus* status, const hipGraphNode_t** last, hipMemLocation place) {
  return hipGraphAddDependencies(graph, nodes, nodes + 1, 1) |
         hipGraphRemoveDependencies(graph, nodes, nodes + 1, 1) |
         hipGraphGetEdges(graph, nodes, nodes, count) |
         hipGraphNodeGetDependencies(*nodes, nodes, count) |
         hipGraphNodeGetDependentNodes(*nodes, nodes, count) |
         hipGraphAddNode(nodes, graph, nodes + 1, 1, parameters) |
         hipStreamGetCaptureInfo_v2(0, status, nullptr, &graph, last, count) |
         hipStreamUpdateCaptureDependencies(0, nodes, 1, 0) | hipMemPrefetchAsync(count, 1, 0) |
         hipMemPrefetchAsync_v2(count, 1, place, 0, 0) | hipDeviceAttributeMemoryBusWidth |
         hipMemAdvise_v2(count, 1, hipMemAdviseSetReadMostly, place);
}
"""


@pytest.mark.parametrize("name", ["cuda", "cuda12", "hip7"])
def test_hips_calls_that_cuda_13_has_changed(name, tree_for, tmp_path):
    body = "triarch_add_library(k STATIC SOURCES k.hip DIALECT HIP)\n"
    tree = tree_for(name, project(tmp_path / "p", USE + body, k_hip=CHANGED_IN_CUDA_13))
    tree.configure()
    tree.build()
    assert "GraphGetEdges" in run("nm", "-u", tree.folder / "libk.a").text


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
HIP_HEADERS = {header.cuda: header.hip for header in reversed(read_table())}
HIP_NAMES = {
    row.cuda: row.hip for header in read_table() for row in reversed(header.names) if row.hip
}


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
    # HIP has functions of these names. One takes other arguments, and one ignores an argument.
    assert not {"cudaGraphExecUpdate", "cusolverDnSgesvdaStridedBatched"} & set(HIP_NAMES)


@pytest.mark.parametrize(
    ("name", "dialect", "words"),
    [
        ("cpu", "OPENCL", "DIALECT is 'OPENCL'. Give CUDA or HIP."),
        ("cpu", "", "DIALECT is ''. Give CUDA or HIP."),
    ],
)
def test_a_dialect_that_cannot_be_had(name, dialect, words, tree_for, tmp_path):
    body = f"triarch_add_executable(app SOURCES k.cpp DIALECT {dialect})\n"
    tree = tree_for(name, project(tmp_path / "p", USE + body))
    assert words in tree.configure(status="failure").text
