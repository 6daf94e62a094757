"""The toolkit's nvcc, called by hand."""

import re

import pytest
from support.programs import EMULATOR, ROOT, holds, run, script

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("toolkit")]


@pytest.fixture
def nvcc(shell, tmp_path):
    """Runs it in the test's folder. File names have _ for the dot."""

    def call(*words, status=0, before=(), **files):
        for name, text in files.items():
            (tmp_path / name.replace("_", ".")).write_text(text)
        env = {**shell, "XDG_CACHE_HOME": tmp_path / "cache"}
        done = run(*before, shell["NVCC"], *words, cwd=tmp_path, env=env, status=status)
        assert "Traceback" not in done.stderr
        return done

    return call


def test_it_says_whose_it_is(nvcc):
    first, *_, last = nvcc("--version").stdout.splitlines()
    assert first.startswith("Triarch") and "gfx942" in first
    assert last == "Cuda compilation tools, release 12.0, V12.0.0"


def test_a_compile_loads_no_backend(nvcc, shell):
    """Which is what keeps it quick."""
    main = f"{shell['CUDA_HOME']}/libexec/nvcc.py"
    said = run("python3", "-Ximporttime", main, "--dryrun", "-c", "k.cu", "-Xcompiler=-Wall").text
    assert "_toolkit.compiling" in said and "_backends" not in said and "clang++" in said


# The product is not exact, so a fused sum differs. The host tells whether it was optimised.
FUSED = """
#include <cstdio>
__global__ void k(float* x) { *x = (*x * *x - (1 + 0x1p-11f)) / *x; }
int main() {
  float* x;
  cudaMallocManaged(&x, sizeof *x);
  *x = 1 + 0x1p-12f;
  k<<<1, 1>>>(x);
  cudaDeviceSynchronize();
  printf("%s %s", *x ? "fused" : "rounded", TEXT);
#ifdef __OPTIMIZE__
  printf(" optimised");
#endif
}
"""


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--use_fast_math", "-Xcompiler=-funroll-loops,-fno-ipa-sra"], "fused a,b"),
        (["--fmad=false", "-O2", "-std=c++14"], "rounded a,b optimised"),
    ],
)
def test_options_keep_their_meaning(options, said, nvcc, tmp_path):
    nvcc('-DTEXT="a,b"', "k.cu", *options, k_cu=FUSED)
    assert run(EMULATOR, tmp_path / "a.out").text == said


QUIET = """
__global__ void k(float* p, int n, unsigned count) {
  const float side = sqrtf(p[1]);
#pragma unroll
  for (int i = 0; i < count; ++i) p[i] = p[p[0] > 1 && n || i];
}
extern "C" void f(float* p, long n) {
  cudaFree(p);
#pragma nv_diag_suppress 177
}
"""


def test_it_warns_of_nothing_that_nvcc_takes_in_silence(nvcc, prefix, tmp_path):
    words = ["-c", "k.cu", "-Werror", "all-warnings", "-Xcompiler", "-Wall,-Werror"]
    assert not nvcc(*words, k_cu=QUIET).text
    assert not run(f"{prefix('cuda')}/bin/nvcc", *words, cwd=tmp_path).text


def test_a_host_option_that_no_compiler_knows(nvcc):
    said = nvcc("-c", "k.cu", "-Xcompiler=-fnonsense", k_cu="", status=1).text
    assert "cannot take -fnonsense" in said


HALVES = """
#ifdef __CUDA_ARCH__
#include "device only.h"
#else
#include "host.h"
int answer() { return ANSWER; }
#endif
"""


def test_the_dependencies_are_those_of_both_halves(nvcc, tmp_path):
    files = {"k_cu": HALVES, "host_h": "#define ANSWER 1", "device only_h": ""}
    listed = nvcc("-MM", "-odir", "out", "k.cu", **files).text
    assert listed.startswith("out/k.o : k.cu ") and "stdlib.h" not in listed
    assert "host.h" in listed and r"device\ only.h" in listed
    nvcc("-c", "k.cu", "-MD", "-MP", "-MT", "goal", "-MF", "list")
    text = (tmp_path / "list").read_text()
    assert text.startswith("goal : k.cu") and "\nhost.h:\n" in text and "stdlib.h" in text


def test_ccache_keeps_an_object_until_either_half_changes(nvcc, prefix, tmp_path):
    ccache = ["env", f"CCACHE_DIR={tmp_path}/ccache", f"{prefix('ccache')}/bin/ccache"]
    objects = []
    for answer in (1, 1, 2):
        files = {"k_cu": HALVES, "host_h": f"#define ANSWER {answer}", "device only_h": ""}
        nvcc("-c", "k.cu", "-o", "k.o", before=ccache, **files)
        objects.append((tmp_path / "k.o").read_bytes())
    assert objects[0] == objects[1] != objects[2]
    assert "cache_miss 2" in run(*ccache, "--print-stats").text


OPENMP = """
#include <cstdio>
#include <omp.h>
#include <wrapped.h>
extern "C" int rank();
int main() {
  int sum = 0;
#pragma omp parallel num_threads(THREADS) reduction(+ : sum)
  sum += rank();
  printf("%d", sum);
}
"""


def test_openmp_and_a_compiler_that_is_a_wrapper(nvcc, tmp_path):
    """The .c file is GCC's, and must see the threads that clang's runtime has started."""
    (tmp_path / "mpi").mkdir()
    (tmp_path / "mpi/wrapped.h").write_text("")
    wrapper = script(tmp_path / "mpicxx", f'exec g++ -I{tmp_path}/mpi -DTHREADS=4 "$@"')
    files = {"k_cu": OPENMP, "r_c": "#include <omp.h>\nint rank() { return omp_get_thread_num(); }"}
    nvcc("-ccbin", wrapper, "-Xcompiler", "-fopenmp", "k.cu", "r.c", "-lgomp", **files)
    assert run(EMULATOR, tmp_path / "a.out").text == "6"


LOADER = """
#include <cuda.h>
#include <stdio.h>
int main(void) {
  CUmodule module;
  CUfunction kernel;
  CUdeviceptr memory;
  void* arguments[] = {&memory};
  int lanes = 0;
  return cuInit(0) || cuModuleLoad(&module, "k.fatbin") ||
         cuModuleGetFunction(&kernel, module, "k") || cuMemAlloc(&memory, 4) ||
         cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0) ||
         cuMemcpyDtoH(&lanes, memory, 4) || printf("%d", lanes) < 0;
}
"""


def test_a_fatbin_is_for_the_driver_api(nvcc, tmp_path):
    nvcc("-fatbin", "k.cu", k_cu='extern "C" __global__ void k(int* p) { *p = warpSize; }')
    nvcc("load.c", "-lcuda", "-Xcompiler", "-std=c99,-Wall,-Wpedantic,-Werror", load_c=LOADER)
    assert holds(tmp_path / "k.fatbin") == ["gfx942"]
    assert run(EMULATOR, tmp_path / "a.out", cwd=tmp_path).text == "32"


HELPERS = """
#define POINTER "l"
__device__ inline float load(const float* p) {
  float value;
  asm volatile ("ld.global.cg.f32 %0, [%1]; // )"
                : "=f"(value) : POINTER(p));
  return value;
}
__device__ inline void keep_order() { asm volatile("s_nop 7" ::: "memory"); }
"""


def test_inline_ptx_is_an_error_only_where_a_kernel_reaches_it(nvcc, tmp_path):
    kernel = '#include "ptx.h"\n__global__ void k(float* p) { keep_order(); %s }'
    assert not nvcc("-c", "-MMD", "k.cu", k_cu=kernel % "", ptx_h=HELPERS).text
    assert (tmp_path / "k.d").read_text().split()[-1] == "ptx.h"
    assert bytes.fromhex("070080bf") in (tmp_path / "k.o").read_bytes()  # the other statement
    assert "inline PTX" in nvcc("-c", "k.cu", k_cu=kernel % "*p = load(p);", status=1).text


def test_nvml_tells_of_the_cards(nvcc, tmp_path):
    nvcc(ROOT / "tests/conformance/libraries/cards.c", "-lnvidia-ml")
    assert run(EMULATOR, tmp_path / "a.out").text == "2 emulator 2100 Not Supported"


def test_a_command_that_names_nvidias_folders_still_gets_the_toolkits(nvcc, prefix, tmp_path):
    theirs = f"{prefix('cuda')}/targets/x86_64-linux"
    source = "#include <cuda.h>\nint main() { int n; return cuDeviceGetCount(&n) || n != 2; }"
    folders = [f"-I{theirs}/include", f"-L{theirs}/lib", f"-L{theirs}/lib/stubs"]
    nvcc(*folders, "main.cpp", "-lcuda", "-lcudart", "-lcublasLt", main_cpp=source)
    run(EMULATOR, tmp_path / "a.out")


OWN_CONSTANT = """
__constant__ int factor;
static __global__ void k(int* out) { *out = factor; }
extern "C" int NAME(int value) {
  int* out;
  cudaMallocManaged(&out, sizeof *out);
  cudaMemcpyToSymbol(factor, &value, sizeof value);
  k << <1, 1 >> > (out);
  cudaDeviceSynchronize();
  return *out;
}
"""


def test_two_libraries_keep_their_own_device_variables(nvcc, shell, tmp_path):
    """One is linked by nvcc, and one by g++ after -dlink. The launch has spaces, too."""
    for name in ("one", "two"):
        nvcc("-dc", "-Xcompiler=-fPIC", f"-DNAME={name}", "k.cu", f"-o={name}.o", k_cu=OWN_CONSTANT)
    nvcc("-shared", "one.o", "-o", "libone.so")
    nvcc("-dlink", "two.o")
    runtime = f"{shell['CUDA_HOME']}/lib64/libcudart.so"
    run("g++", "-shared", "two.o", "a_dlink.o", runtime, "-o", "libtwo.so", cwd=tmp_path)
    main = "int one(int), two(int);\nint main() { return one(1) + two(20); }"
    nvcc("main.c", "-L.", "-Xlinker", f"-lone,-rpath,{tmp_path}", "-ltwo", main_c=main)
    run(EMULATOR, tmp_path / "a.out", status=21)


POINTER = """
__device__ int* target;
__device__ int count;
__global__ void k() { *target = count; }
int main() {
  int *memory, seven = 7, copies[2];
  cudaMallocManaged(&memory, sizeof *memory);
  cudaMemcpyToSymbol(target, &memory, sizeof memory);
  cudaMemcpyToSymbolAsync(count, &seven, sizeof seven);
  k<<<1, 1>>>();
  cudaMemcpyFromSymbol(copies, count, sizeof seven);
  cudaMemcpyFromSymbolAsync(copies + 1, count, sizeof seven);
  cudaDeviceSynchronize();
  return *memory + copies[0] + copies[1];
}
"""


@pytest.mark.parametrize(
    "option", ["--default-stream=per-thread", "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"]
)
def test_a_default_stream_for_each_thread(option, nvcc, tmp_path):
    nvcc(option, "k.cu", k_cu=POINTER)
    run(EMULATOR, tmp_path / "a.out", status=21)
    assert re.findall(r"hipLaunchKernel\w*", run("nm", "-u", tmp_path / "a.out").text) == [
        "hipLaunchKernel_spt"
    ]


def test_definitions_are_read_as_the_real_nvcc_reads_them(nvcc, prefix, tmp_path):
    words = ["-E", "d.cpp", r"-DA=\"a\ b\,c\"", '-DB="x, y",C=1', r'-DD="\\n"']
    ours = nvcc(*words, d_cpp="A B C D").stdout.splitlines()[-1]
    assert ours == run(f"{prefix('cuda')}/bin/nvcc", *words, cwd=tmp_path).stdout.splitlines()[-1]
    assert ours == r'"a b,c" "x, y" 1 "\n"'


def test_relocatable_code_with_no_kernel_links(nvcc):
    nvcc("-rdc=true", "k.cu", k_cu="__device__ int f() { return 1; }\nint main() {}")


@pytest.mark.parametrize(
    ("body", "options", "words"),
    [
        ('asm("exit;\\n.reg .b32 t;");', ["-rdc=true", "-dlink"], "may be inline PTX"),
        ("__device__ void elsewhere(); elsewhere();", ["-c"], "compile both with -rdc=true"),
    ],
)
def test_an_error_gets_its_cause(body, options, words, nvcc):
    assert words in nvcc(*options, "k.cu", k_cu=f"__global__ void k() {{ {body} }}", status=1).text
