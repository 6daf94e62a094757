"""The programs print on AMD what they printed on a real NVIDIA GPU."""

import functools

import pytest
import record
from results import differences, parse
from support.programs import EMULATOR, holds, run
from support.selection import in_matrix
from support.trees import Tree

pytestmark = pytest.mark.slow

RECORD = record.read()
# Each ROCm's version, and what is built with its headers. The emulator has no waves of 32.
ROCMS = {"hip": ("6.4", "gfx90a;gfx942"), "hip7": ("7.2", "gfx1201;gfx90a;gfx942")}
each_rocm = pytest.mark.parametrize(
    "rocm",
    [pytest.param(name, marks=pytest.mark.xdist_group(f"conformance-{name}")) for name in ROCMS],
)
each_card = pytest.mark.parametrize("arch", ["gfx90a", "gfx942"])
# The programs that have tests of their own.
APART = ("random", "generators", "narrow_division")
ALWAYS_STOP = ("failed_assert", "trap", "breakpoint", "grid_without_a_cooperative_launch")


@pytest.fixture(scope="session")
def built(toolchain, pytestconfig, tmp_path_factory):
    @functools.cache
    def build(rocm):
        env = {**toolchain(rocm), "TRIARCH_ARCH": ROCMS[rocm][1]}
        tree = Tree(record.PROGRAMS, tmp_path_factory.mktemp(rocm), env)
        # Only the newer toolchain has hipRAND.
        options = ["-DCMAKE_BUILD_TYPE=Release", f"-DWITH_RANDOM={rocm == 'hip7'}"]
        # Optimising the host's half takes much of the time, so only --matrix does it.
        if not pytestconfig.option.matrix:
            options.append("-DCMAKE_HIP_FLAGS_RELEASE=-O3 -DNDEBUG -Xarch_host -O0")
        tree.configure(*options)
        tree.build()
        return tree.folder

    return build


def emulate(rocm, arch, *command, **options):
    return run(EMULATOR, f"--arch={arch}", f"--hip={ROCMS[rocm][0]}", *command, **options)


def assert_as_recorded(name, output):
    lines = output.stdout.splitlines()
    # These compare a function with one of a wider type, so they need no record.
    for check, (*_, results) in parse(lines).items():
        if check.startswith(("near(", "hostnear(")):
            assert set(results[:96]) == {1}, check
    assert differences(RECORD["programs"][name], lines) == []


def test_the_cases_that_stop_on_nvidia():
    assert RECORD["cases"].keys() == {case for cases in record.CASES.values() for case in cases}
    for case in record.CASES["lockstep"]:
        assert (RECORD["cases"][case] == "stopped") == (case in ALWAYS_STOP)
    for case in record.CASES["beyond_a_warp"]:
        assert (RECORD["cases"][case] in ("stopped", "hung")) == (case != "rotated")


@each_rocm
@each_card
@pytest.mark.parametrize("name", [name for name in record.WITH_CHECKS if name not in APART])
def test_the_results(name, arch, rocm, built):
    assert_as_recorded(name, emulate(rocm, arch, built(rocm) / name))


@each_card
@pytest.mark.xdist_group("conformance-hip7")
def test_the_random_numbers(arch, built):
    assert_as_recorded("random", emulate("hip7", arch, built("hip7") / "random"))


@pytest.mark.xdist_group("conformance-hip7")
def test_curands_host_functions(built, prefix):
    """They run with the real hipRAND, which draws the Poisson numbers."""
    command = f"{prefix('hip7')}/bin/with-runtime", built("hip7") / "generators"
    assert_as_recorded("generators", emulate("hip7", "gfx942", *command))


@pytest.mark.parametrize("clang", [None, "clang23"])
def test_the_plan_tells_of_a_compiler_that_divides_wrongly(clang, prefix, tree_for):
    tree = tree_for("hip7", record.PROGRAMS)
    if clang:
        tree.env["HIPCXX"] = f"{prefix(clang)}/bin/clang++"
    said = tree.configure("-DCMAKE_BUILD_TYPE=Release").text
    tree.build("--target", "narrow_division")
    lines = run(EMULATOR, tree.folder / "narrow_division").stdout.splitlines()
    is_wrong = bool(differences(RECORD["programs"]["narrow_division"], lines))
    assert ("divide integers" in said) == is_wrong == (not clang)


@pytest.mark.xdist_group("conformance-hip7")
def test_they_compile_for_waves_of_32(built):
    assert all("gfx1201" in holds(built("hip7") / name) for name in record.CASES)


@each_rocm
@each_card
@pytest.mark.parametrize("case", record.CASES["lockstep"])
def test_what_amd_cannot_do_stops(case, arch, rocm, built):
    said = emulate(rocm, arch, built(rocm) / "lockstep", case, status=70).text
    assert "the kernel trapped" in said
    assert ("assertion `value != 33' failed" in said) == (case == "failed_assert")


@pytest.mark.matrix
def test_a_build_without_the_optimiser(tree_for):
    tree = tree_for("hip7", record.PROGRAMS)
    tree.configure("-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_HIP_FLAGS_DEBUG=-g -O0")
    tree.build("--target", "lockstep", "warps")
    stopped = run(EMULATOR, tree.folder / "lockstep", "constant_shifts", status=70)
    assert "the kernel trapped" in stopped.text
    assert_as_recorded("warps", run(EMULATOR, tree.folder / "warps"))


@pytest.mark.xdist_group("conformance-hip7")
@pytest.mark.parametrize("case", record.CASES["beyond_a_warp"])
def test_what_needs_64_lanes_runs_on_amd(case, built):
    assert emulate("hip7", "gfx942", built("hip7") / "beyond_a_warp", case).text != "stopped"


@pytest.mark.parametrize("clang", ["clang18", in_matrix("clang23")])
def test_the_oldest_and_the_newest_clang(clang, prefix, tree_for):
    tree = tree_for("hip" if clang == "clang18" else "hip7", record.PROGRAMS)
    tree.env["HIPCXX"] = f"{prefix(clang)}/bin/clang++"
    tree.configure("-DCMAKE_BUILD_TYPE=Release", "-DWITH_RANDOM=OFF")
    tree.build("--target", "warps", "memory", "maths")
    for name in ("warps", "memory", "maths"):
        assert_as_recorded(name, run(EMULATOR, tree.folder / name))


@pytest.mark.parametrize("name", ["cuda", in_matrix("cuda12")])
def test_hip_on_nvidia(name, tree_for, can_run):
    tree = tree_for(name, record.PROGRAMS)
    tree.configure("-DCMAKE_BUILD_TYPE=Release", "-DWITH_RANDOM=OFF")
    tree.build("--target", "in_hip", "beyond_a_warp")
    assert holds(tree.folder / "in_hip") == ["sm_90"]
    if can_run("cuda"):
        for case in record.CASES["beyond_a_warp"]:
            outcome = record.outcome_of(tree.folder / "beyond_a_warp", case)
            assert (outcome in ("stopped", "hung")) == (case != "rotated")
        assert_as_recorded("in_hip", run(tree.folder / "in_hip"))
