"""libtriarch on ROCm 7.2, built by its presets and run on the emulator."""

import sys

import pytest
from support import hip_module
from support.programs import EMULATOR, ROOT, holds, run
from support.trees import build_preset, sm_90_and_gfx942

pytestmark = pytest.mark.slow

TESTS = "-DTRIARCH_BUILD_TESTS=ON"
in_mi300s_tree = sm_90_and_gfx942


@pytest.fixture(scope="module")
def mi300(toolchain, tmp_path_factory):
    python = ["-DTRIARCH_BUILD_PYTHON=ON", f"-DPython_EXECUTABLE={sys.executable}"]
    return build_preset("mi300", toolchain("hip7"), tmp_path_factory.mktemp("mi"), TESTS, *python)


@in_mi300s_tree
def test_every_kernel_runs(mi300):
    assert holds(mi300 / "lib/libtriarch_hip.so") == ["gfx942"]
    hip_module.assert_no_kernel_spills(mi300 / "lib/libtriarch_hip.so", "gfx942")
    hip_module.assert_every_kernel_runs(mi300, "gfx942")


@in_mi300s_tree
@pytest.mark.parametrize("version", ["6.2", "7.0", "7.1"])
def test_where_the_runtimes_differ(mi300, version):
    program = mi300 / "tests/library/triarch_test_hip_memory"
    for case in (
        "a_graph_keeps_a_partial_block_or_it_is_refused",
        "an_earlier_error_of_the_callers_is_not_ours",
    ):
        run(EMULATOR, f"--hip={version}", program, env={"ONLY_CASE": case})


def python(tree, *arguments, under=()):
    program = ROOT / "tests/projects/hip_arrays/use_kernels.py"
    return run(EMULATOR, *under, sys.executable, program, tree, *arguments).text


@in_mi300s_tree
def test_python_works_on_device_memory(mi300):
    assert python(mi300) == "sorted and added on hip"


@in_mi300s_tree
def test_a_stream_of_another_runtime_is_waited_for_and_not_used(mi300, tmp_path):
    other = tmp_path / "libamdhip64-0a1b2c3d.so"
    run("cc", "-shared", "-fPIC", ROOT / "tests/projects/hip_arrays/other_runtime.c", "-o", other)
    assert python(mi300, other) == "sorted after the other runtime's work"


@in_mi300s_tree
def test_a_runtime_that_came_first_does_not_hide_the_devices_memory(mi300, tmp_path):
    """It is neither of the emulator's libraries, and knows no address."""
    source = tmp_path / "first.c"
    source.write_text(
        "static int fail(void) { return 1; }\n"
        'int hsa_amd_pointer_info(void) __attribute__((alias("fail")));\n'
        'int hsa_agent_get_info(void) __attribute__((alias("fail")));\n'
    )
    first = tmp_path / "libhsa-runtime64-0a1b2c3d.so"
    run("cc", "-shared", "-fPIC", source, "-o", first)
    in_front = ["sh", "-c", 'LD_PRELOAD=$0:$LD_PRELOAD exec "$@"', first]
    assert python(mi300, under=in_front) == "sorted and added on hip"


@pytest.mark.matrix
def test_mi350_with_rocthrust(toolchain, tmp_path):
    tree = build_preset("mi350", toolchain("hip7"), tmp_path, TESTS)
    assert holds(tree / "benchmarks/triarch_sort_queue") == ["gfx950"]
    hip_module.assert_the_queue_sorts(tree, "--arch=gfx950")
    run(EMULATOR, "--arch=gfx950", "ctest", "--test-dir", tree, "-E", "sort", "-j2")


@pytest.mark.matrix
@pytest.mark.parametrize(("clang", "arch"), [(22, "gfx1100;gfx90a"), (23, "gfx90a")])
def test_mi250_and_its_float_atomics(clang, arch, with_clang, tmp_path):
    """From clang 21 the compiler picks the hardware's for any memory, unless it is told.

    gfx1100 is there so that one build of the module has waves of 32.
    """
    names = ("wave", "array_sorts", "hip_memory", "scatter")
    targets = [f"triarch_test_{name}" for name in names]
    options = [TESTS, f"-DTRIARCH_ARCH={arch}"]
    tree = build_preset("mi250", with_clang(clang), tmp_path, *options, targets=targets)
    assert sorted(holds(tree / "lib/libtriarch_hip.so")) == arch.split(";")
    hip_module.assert_built_by(tree, clang)
    for program in targets[:2]:
        run(EMULATOR, "--arch=gfx90a", tree / "tests/library" / program)
    hip_module.assert_atomics_suit_the_memory_on_gfx90a(tree)
