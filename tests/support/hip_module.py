"""Checks of a build tree that holds libtriarch_hip.so, and its tests."""

from support.programs import EMULATOR, run, triarch_json


def kernels(module, arch):
    return [k for k in triarch_json("inspect", module)["kernels"] if k["arch"] == arch]


def assert_built_by(tree, clang):
    comments = run("readelf", "--string-dump=.comment", tree / "lib/libtriarch_hip.so").text
    assert f"clang version {clang}." in comments


def assert_no_kernel_spills(module, *architectures):
    for arch in architectures:
        every = kernels(module, arch)
        for part in ("EnergyJob", "AddRows<double, 9u>", "SumPiece", "finish_buckets", "ArrayPass"):
            assert any(part in k["name"] for k in every)
        assert [k["name"] for k in every if k["spills"] != 0 or k["stack_bytes"] != 0] == []


def emulate(tree, *command):
    """The lines of the emulator's log."""
    log = tree / "emulator.log"
    log.write_text("")
    run(EMULATOR, f"--log={log}", *command)
    return set(log.read_text().splitlines())


def assert_the_queue_sorts(tree, *options):
    done = run(EMULATOR, *options, tree / "benchmarks/triarch_sort_queue", 100_000)
    assert "on hip (emulator)" in done.text and "every result matches" in done.text


def assert_every_kernel_runs(tree, arch, *options):
    """The queue sort is left to a smaller size, as it repeats itself to take times."""
    options = (*options, f"--arch={arch}")
    ran = emulate(tree, *options, tree / "tests/library/triarch_test_scatter")
    if arch == "gfx90a":
        assert_the_hardware_adds(ran)
    ctest = ["ctest", "--test-dir", tree, "--output-on-failure", "-j2"]
    ran |= emulate(tree, *options, *ctest, "-E", "^(sort_queue|scatter)$")
    every = kernels(tree / "lib/libtriarch_hip.so", arch)
    idle = [k["name"] for k in every if f"kernel {k['symbol']}" not in ran]
    assert all("EachItem<128u" in name for name in idle), idle  # which is for waves of 32
    assert_the_queue_sorts(tree, *options)


def assert_the_hardware_adds(log_of_scatter):
    assert {"atomic global_atomic_add_f32", "atomic global_atomic_add_f64"} <= log_of_scatter
    assert "atomic global_atomic_cmpswap_x2" not in log_of_scatter


def assert_atomics_suit_the_memory_on_gfx90a(tree):
    """The hardware's in device memory. hip_memory checks the sums in memory of each other kind."""
    programs = tree / "tests/library"
    emulate(tree, "--arch=gfx90a", programs / "triarch_test_hip_memory")
    assert_the_hardware_adds(emulate(tree, "--arch=gfx90a", programs / "triarch_test_scatter"))
