"""libtriarch from a fresh copy of the sources: built by a preset, tested, installed and moved."""

import shutil

import pytest
from support import hip_module
from support.programs import EMULATOR, ROOT, holds, run, sample
from support.selection import in_matrix
from support.trees import (
    Tree,
    build_preset,
    cached,
    checkout,
    gfx90a_by_clang_18,
    libtriarch_tree,
    sm_90_and_gfx942,
)

pytestmark = pytest.mark.slow


def install_and_move(tree, tmp_path):
    run("cmake", "--install", tree, "--prefix", tmp_path / "first")
    shutil.rmtree(tree.parents[1])
    return (tmp_path / "first").rename(tmp_path / "moved here")


def consumer(installed, tmp_path):
    tree = Tree(ROOT / "tests/projects/consumer", tmp_path / "consumer")
    tree.configure(f"-DCMAKE_PREFIX_PATH={installed}", "-DTRIARCH_PYTHON=/none", package=None)
    tree.build()
    return tree.folder / "consumer"


def assert_only_triarch_is_exported(installed):
    for library in installed.glob("lib*/libtriarch*.so"):
        symbols = run("nm", "-D", "--defined-only", "-j", library).stdout.split()
        assert symbols and all(symbol.startswith("triarch_") for symbol in symbols)


def assert_fortran_gets_its_sums(installed, tmp_path):
    tree = Tree(ROOT / "examples/fortran", tmp_path / "fortran")
    tree.configure(f"-DCMAKE_PREFIX_PATH={installed}", package=None)
    tree.build()
    assert run(tree.folder / "assembly").stdout.splitlines() == [
        "faces by cell: 2 4 3 1 5 6",
        "added once: 6 -2 3 -1 12 -3",
        "added twice: 12 -4 6 -2 24 -6",
        "as energies: 12 -3 6 -2 24 -3",
    ]


def assert_the_examples_run(installed, backend, env, tmp_path):
    assert_fortran_gets_its_sums(installed, tmp_path)
    transport = Tree(ROOT / "examples/transport", tmp_path / "transport", env)
    transport.configure(f"-DCMAKE_PREFIX_PATH={installed}", package=None)
    transport.build()
    assert f"particles pass on {backend}" in run(transport.folder / "transport").text
    folder = shutil.copytree(ROOT / "examples/pkg-config", tmp_path / "c")
    # Make cannot take the space in the tree's name.
    (tmp_path / "link").symlink_to(installed)
    run("make", "-C", folder, env={"PKG_CONFIG_PATH": next(tmp_path.glob("link/lib*/pkgconfig"))})
    assert run(folder / "ranks").text == f"highest first: 2 0 1, on {backend}"


def offload_example(installed, env, tmp_path):
    tree = Tree(ROOT / "examples/offload", tmp_path / "offload", env)
    tree.configure(f"-DCMAKE_PREFIX_PATH={installed}", "-DCMAKE_BUILD_TYPE=Release", package=None)
    tree.build(env=env)
    return tree.folder / "offload"


def test_the_auto_workflow_on_a_login_node(tmp_path):
    source = checkout(tmp_path / "triarch")
    env = {"TRIARCH_MACHINE": sample("login-node"), "PYTHONPATH": ""}
    output = run(
        "cmake", "--workflow", "--preset", "auto", cwd=source, env={**cached(), **env}
    ).text
    assert "backend: cpu (no GPU was found)" in output and "matches std::stable_sort" in output
    assert "2000000 material, E" in output and "2000000 cell, surface" in output
    Tree(source, source / "build/auto").assert_up_to_date()

    installed = install_and_move(source / "build/auto", tmp_path)
    assert_only_triarch_is_exported(installed)
    assert run(consumer(installed, tmp_path)).text == "7 2.5 -1 on cpu"
    assert_the_examples_run(installed, "cpu", env, tmp_path)
    assert run(offload_example(installed, env, tmp_path)).text.endswith("pass on the host")
    example = Tree(ROOT / "tests/projects/queue", tmp_path / "example", env)
    example.configure(f"-DCMAKE_PREFIX_PATH={installed}", package=None)
    example.build()
    assert "sorted" in run(example.folder / "queue_demo").text


@pytest.mark.parametrize("openmp", [True, in_matrix(False)], ids=["openmp", "threads"])
def test_the_cpu_backend_under_sanitizers(openmp, tmp_path):
    """The sanitizers get -O1, as they are slow to compile at -O3."""
    sanitizers = "-O1 -fsanitize=address,undefined -fno-sanitize-recover=all"
    tree = libtriarch_tree(tmp_path)
    tree.configure(
        "-DTRIARCH_BACKEND=cpu",
        "-DTRIARCH_BUILD_TESTS=ON",
        "-DTRIARCH_BUILD_BENCHMARKS=OFF",
        f"-DCMAKE_DISABLE_FIND_PACKAGE_OpenMP={not openmp}",
        "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror",
        f"-DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG {sanitizers if openmp else '-O3'}",
    )
    tree.build()
    env = {
        "OMP_NUM_THREADS": 3,
        "ASAN_OPTIONS": "allocator_may_return_null=1",
    }
    output = run("ctest", "--test-dir", tree.folder, "--output-on-failure", env=env).text
    assert "100% tests passed" in output and "out of 8" in output


def build_module(backend, env, architectures, sort_library, tmp_path, tests=True):
    tree = build_preset("auto", env, tmp_path, f"-DTRIARCH_BUILD_TESTS={tests}")
    module = tree / f"lib/libtriarch_{backend}.so"
    assert holds(module) == holds(tree / "benchmarks/triarch_sort_queue") == architectures
    assert sort_library in (tree / "benchmarks/triarch_sort_queue").read_bytes()
    return tree


def install_and_use(tree, backend, can_run, tmp_path):
    if can_run(backend):
        run("ctest", "--test-dir", tree, "--output-on-failure", "-j3")
    else:
        assert "GPU can be used" in run(tree / "benchmarks/triarch_sort_queue", status=1).stderr
    installed = install_and_move(tree, tmp_path)
    assert_only_triarch_is_exported(installed)
    where = backend if can_run(backend) else "cpu"
    assert run(consumer(installed, tmp_path)).text == f"7 2.5 -1 on {where}"
    return installed


@sm_90_and_gfx942
def test_the_cuda_module(toolchain, can_run, openmp_compilers, tmp_path):
    env = {**toolchain("cuda"), "TRIARCH_MACHINE": sample("h100")}
    tree = build_module("cuda", env, ["sm_90"], b"DeviceMergeSort", tmp_path)
    installed = install_and_use(tree, "cuda", can_run, tmp_path)
    program = offload_example(installed, {**env, **openmp_compilers("gcc")}, tmp_path)
    assert b".target sm_80" in program.read_bytes()


@pytest.mark.matrix
def test_the_cuda_module_for_volta(toolchain, tmp_path):
    env = {**toolchain("cuda12"), "TRIARCH_MACHINE": sample("v100")}
    build_module("cuda", env, ["sm_70"], b"DeviceMergeSort", tmp_path, tests=False)


@pytest.mark.matrix
@pytest.mark.parametrize(
    ("clang", "machines", "architectures"),
    [
        pytest.param(18, "mi250x", ["gfx90a"], marks=gfx90a_by_clang_18),
        (20, "mi250x mi300a ryzen-igpu-and-rx7900", ["gfx90a", "gfx942", "gfx1100"]),
    ],
)
def test_the_hip_module_with_rocm_6(
    clang, machines, architectures, with_clang, can_run, openmp_compilers, tmp_path
):
    env = {**with_clang(clang), "TRIARCH_MACHINE": ";".join(map(sample, machines.split()))}
    instinct = [arch for arch in architectures if arch != "gfx1100"]  # which the emulator runs
    tree = build_module("hip", env, architectures, b"rocprim", tmp_path)
    hip_module.assert_built_by(tree, clang)
    if clang != 18:  # which spills a few registers
        hip_module.assert_no_kernel_spills(tree / "lib/libtriarch_hip.so", *instinct)
    for arch in instinct:
        hip_module.assert_every_kernel_runs(tree, arch, "--hip=6.4")
    installed = install_and_use(tree, "hip", can_run, tmp_path)
    program = offload_example(installed, {**env, **openmp_compilers("clang")}, tmp_path)
    assert holds(program) == architectures


@pytest.mark.matrix
def test_a_module_for_each_vendor(toolchain, tmp_path):
    env = {**toolchain("cuda"), **toolchain("hip7"), "TRIARCH_ARCH": "gfx942,sm_90"}
    tree = build_preset("auto", env, tmp_path, "-DTRIARCH_BUILD_BENCHMARKS=OFF", targets=["all"])
    assert "no effect" not in run("cmake", tree, env=env).text
    installed = install_and_move(tree, tmp_path)
    modules = sorted(installed.glob("lib*/libtriarch_*.so"))
    assert [holds(module) for module in modules] == [["sm_90"], ["gfx942"]]
    assert run(EMULATOR, consumer(installed, tmp_path)).text.startswith("7 2.5 -1")


@pytest.fixture
def sycl_installed(sycl_tree, tmp_path):
    """With the build tree out of reach, as `install_and_move` leaves it."""
    run("cmake", "--install", sycl_tree, "--prefix", tmp_path / "first")
    aside = sycl_tree.parents[1].rename(tmp_path / "aside")
    yield (tmp_path / "first").rename(tmp_path / "moved here")
    aside.rename(sycl_tree.parents[1])


@pytest.mark.xdist_group("kernels")
def test_the_sycl_module_runs_on_the_cpus_device(sycl_tree):
    output = run("ctest", "--test-dir", sycl_tree, "-V", "-j2").text
    assert "sycl: 7 of 7 cases hold" in output and "oneapi::dpl::sort" in output
    assert all(f"matched at {lanes} lanes" in output for lanes in (16, 32, 64))
    assert "scattered at 64 lanes" in output


@pytest.mark.xdist_group("kernels")
def test_the_installed_sycl_module(sycl_installed, toolchain, tmp_path):
    installed = sycl_installed
    assert_only_triarch_is_exported(installed)
    program = consumer(installed, tmp_path)
    assert run(program).text == "7 2.5 -1 on sycl"
    assert_the_examples_run(
        installed, "sycl", {**toolchain("sycl"), "TRIARCH_ARCH": "spir64"}, tmp_path
    )
    assert run(program, env={"ONEAPI_DEVICE_SELECTOR": "opencl:fpga"}).text == "7 2.5 -1 on cpu"
    (module,) = installed.glob("lib*/libtriarch_sycl.so")
    module.write_text("cut short")
    assert "libtriarch_sycl.so does not load" in run(program, status=1).text
    module.unlink()
    assert run(program).text == "7 2.5 -1 on cpu"


@pytest.mark.matrix
def test_the_sycl_module_ahead_of_time_for_a_snapshot(toolchain, tmp_path):
    env = {**toolchain("sycl"), "TRIARCH_MACHINE": sample("intel-max-1550")}
    tree = build_preset("auto", env, tmp_path, "-DTRIARCH_BUILD_BENCHMARKS=OFF")
    assert holds(tree / "lib/libtriarch_sycl.so") == ["pvc"]
    source = tree.parents[1]
    run("cmake", "--preset", "auto", "--fresh", "-DTRIARCH_BACKEND=cpu", cwd=source)
    assert not (tree / "lib/libtriarch_sycl.so").exists()


def test_a_module_of_an_earlier_configuration_is_removed(tmp_path):
    tree = libtriarch_tree(tmp_path, {"TRIARCH_BACKEND": "cpu"})
    stale = tree.folder / "lib/libtriarch_sycl.so"
    stale.parent.mkdir(parents=True)
    stale.touch()
    tree.configure()
    assert not stale.exists()
