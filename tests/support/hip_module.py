"""Checks of a build tree that holds libtriarch_hip.so, and its tests."""

import re

from support.programs import EMULATOR, run, triarch_json


def kernels(module, arch):
    return [k for k in triarch_json("inspect", module)["kernels"] if k["arch"] == arch]


def is_ours(kernel):
    return "triarch::impl" in kernel["name"] and "rocprim" not in kernel["name"]


def assert_no_kernel_of_ours_spills(module, *architectures):
    for arch in architectures:
        ours = list(filter(is_ours, kernels(module, arch)))
        for part in ("EnergyJob", "AddRows<double, 9u>", "SumPiece", "finish_buckets", "Unpack"):
            assert any(part in k["name"] for k in ours)
        assert [k["name"] for k in ours if k["spills"] != 0 or k["stack_bytes"] != 0] == []


def emulate(tree, *command):
    """The lines of the emulator's log."""
    log = tree / "emulator.log"
    log.write_text("")
    run(EMULATOR, f"--log={log}", *command)
    return set(log.read_text().splitlines())


def assert_the_queue_sorts(tree, *options):
    done = run(EMULATOR, *options, tree / "benchmarks/triarch_sort_queue", 100_000)
    assert "on hip (emulator)" in done.text and "every result matches" in done.text


def assert_every_kernel_runs(tree, *options):
    """On gfx942. The queue sort is left to a smaller size, as it repeats itself to take times."""
    ctest = ["ctest", "--test-dir", tree, "--output-on-failure", "-j2", "-E", "sort_queue"]
    ran = emulate(tree, *options, *ctest)
    every = kernels(tree / "lib/libtriarch_hip.so", "gfx942")
    idle = [k["name"] for k in every if is_ours(k) and f"kernel {k['symbol']}" not in ran]
    assert all("EachItem<128u" in name for name in idle), idle  # which is for waves of 32
    # Each of rocPRIM's methods, for words and for pairs.
    symbols = [k["symbol"] for k in every if f"kernel {k['symbol']}" in ran]
    for method in ("block_sort_config", "block_merge_config", "onesweep_config"):
        for types in (r"mNS\w*?10empty_type", "jj"):
            assert any(re.search(rf"{method}\w{{1,60}}?E{types}E", s) for s in symbols), (
                method,
                types,
            )
    assert_the_queue_sorts(tree, *options)


def assert_atomics_suit_the_memory_on_gfx90a(tree, *options):
    """The hardware's in device memory. hip_memory checks the sums in memory of each other kind."""
    on_gfx90a = [*options, "--arch=gfx90a"]
    emulate(tree, *on_gfx90a, tree / "tests/library/triarch_test_hip_memory")
    ran = emulate(tree, *on_gfx90a, tree / "tests/library/triarch_test_scatter")
    assert {"atomic global_atomic_add_f32", "atomic global_atomic_add_f64"} <= ran
    assert "atomic global_atomic_cmpswap_x2" not in ran
