"""Declared grids in real builds, read back from the code objects."""

import re
import shutil
import sys

import pytest
from support.programs import EMULATOR, ROOT, run, script, triarch_json
from support.selection import in_matrix
from support.trees import USE, Tree, oldest_cmake, project

from triarch._backends.common import elf
from triarch._backends.hip.binary import ELF_MACHINE
from triarch._grids.names import instance_name

pytestmark = pytest.mark.slow

KERNEL = "__global__ void"
MIXED = f"""
#include <hip/hip_runtime.h>
namespace sim {{
template <class T> {KERNEL} scale(T*) {{}}
template {KERNEL} scale(float*);
template {KERNEL} scale(double*);
namespace {{ {KERNEL} hidden() {{}} }}
void use() {{ hidden<<<1, 1>>>(); }}
}}
extern "C" {KERNEL} tail() {{}}
"""
SINGLE = f"#include <hip/hip_runtime.h>\n{KERNEL} alone() {{}}\n"
TEST = "enable_testing()\ntriarch_add_grid_test(k)\n"


def grids(path):
    kernels = triarch_json("inspect", path)["kernels"]
    return {instance_name(kernel["symbol"]): kernel["uniform"] for kernel in kernels}


def nonuniform(path):
    return {name for name, uniform in grids(path).items() if uniform is False}


@pytest.fixture(params=[in_matrix("hip"), "hip7"])
def rocm(request, toolchain):
    return toolchain(request.param)


@pytest.fixture
def make(rocm, tmp_path):
    def tree(body, **options):
        home = tmp_path / "my home"
        source = project(home / "p", USE + body, mixed_hip=MIXED, single_hip=SINGLE)
        env = {**rocm, "TRIARCH_ARCH": "gfx90a", "CMAKE_BUILD_TYPE": "Release"}
        return Tree(source, home / "b", {**env, "TRIARCH_PYTHON": sys.executable}, **options)

    return tree


def ctest(tree, **options):
    return run("ctest", "--test-dir", tree.folder, "-V", **options).text


def test_the_example_by_its_notes_its_instructions_and_its_launches(rocm, prefix, tmp_path):
    env = {**rocm, "TRIARCH_ARCH": "gfx90a;gfx942", "TRIARCH_PYTHON": sys.executable}
    tree = Tree(ROOT / "examples/grids", tmp_path / "b", env)
    tree.configure()
    tree.build()
    assert "2 kernels are as declared, for gfx90a gfx942" in ctest(tree)

    # With LLVM's own tools, not with inspect.
    program, llvm = tree.folder / "field_demo", f"{prefix('hip7')}/llvm/bin/llvm-"
    ((_, fatbin),) = elf.sections(elf.in_memory(program.read_bytes()), (".hip_fatbin",))
    objects = list(elf.embedded(fatbin, [ELF_MACHINE]))
    assert len(objects) == 2
    for code in objects:
        (tmp_path / "k.co").write_bytes(code)
        notes = run(llvm + "readelf", "--notes", tmp_path / "k.co").stdout.split("- .agpr_count")
        marked = [".uniform_work_group_size: 1" in note for note in notes if ".symbol" in note]
        listing = run(llvm + "objdump", "-d", tmp_path / "k.co").stdout
        bodies = dict(re.findall(r"(?s)<_ZN5field[0-9]+(scale\w*?)If\w+>:\n(.*?s_endpgm)", listing))
        counts = [len(bodies[name].splitlines()) for name in ("scale_tail", "scale")]
        print(re.search(r"--(gfx\w+)", notes[-1])[1], marked, counts)
        assert marked == [False, True] and counts[0] > counts[1]

    kernels = triarch_json("inspect", program)["kernels"]
    assert all(k["wave_size"] == 64 and k["registers"] and k["spills"] == 0 for k in kernels)
    for arch in ("gfx90a", "gfx942"):
        sums = run(EMULATOR, f"--arch={arch}", program).stdout
        assert sums == "1024 values sum to 2048\n1000 values sum to 2072\n"


def test_a_partial_block_for_a_uniform_kernel_is_refused_by_name(rocm, tmp_path):
    source = shutil.copytree(ROOT / "examples/grids", tmp_path / "p")
    lists = (source / "CMakeLists.txt").read_text()
    (source / "CMakeLists.txt").write_text(lists.replace("NONUNIFORM_KERNELS", "UNIFORM_KERNELS"))
    tree = Tree(source, tmp_path / "b", {**rocm, "TRIARCH_ARCH": "gfx942"})
    tree.configure()
    tree.build()
    error = run(EMULATOR, tree.folder / "field_demo", status=1).stderr
    assert "field::scale_tail<float>" in error and "in dimension x the global size 1000" in error


@pytest.mark.parametrize(
    ("cmake", "generator"), [("new", "Ninja"), in_matrix("old", "Unix Makefiles")]
)
def test_a_changed_declaration_rebuilds(make, cmake, generator, missing, tmp_path):
    cmake = "cmake" if cmake == "new" else oldest_cmake() or missing("needs CMake 3.25")
    body = "triarch_add_library(k SHARED SOURCES mixed.hip single.hip ${GRIDS})\n"
    tree = make(body, cmake=cmake, generator=generator)
    log = tmp_path / "log"
    launcher = script(tmp_path / "launch it", f'echo "$@" >> "{log}"; exec "$@"')

    def build(declaration):
        log.write_text("")
        words = ";".join(declaration.split())
        tree.configure(f"-DGRIDS={words}", f"-DCMAKE_HIP_COMPILER_LAUNCHER={launcher}")
        tree.build()
        return nonuniform(tree.file("libk.so"))

    def is_launched():
        return "run_module.py grids" in tree.build("--clean-first", "-v").text

    assert build("NONUNIFORM_KERNELS sim::scale") == {"sim::scale<float>", "sim::scale<double>"}
    (single,) = (line for line in log.read_text().splitlines() if "single.hip" in line)
    assert "-foffload-uniform-block" in single and "csv" not in single
    tree.assert_up_to_date()
    assert build("DEFAULT_GRID NONUNIFORM UNIFORM_KERNELS sim::hidden sim::scale<float> tail") == {
        "sim::scale<double>",
        "alone",
    }
    assert is_launched()
    assert len(build("DEFAULT_GRID NONUNIFORM")) == 5
    assert build("") == set() and "uniform-block" not in log.read_text()
    assert not is_launched()


@pytest.mark.parametrize("kind", ["STATIC", "OBJECT"])
def test_an_unknown_name_stops_the_build_of_an_existing_target(make, kind):
    body = f"add_library(k {kind} mixed.hip)\ntriarch_target_grids(k UNIFORM_KERNELS sim::scael)\n"
    tree = make(body)
    tree.configure()
    for _ in range(2):
        assert (
            "sim::scael matches none. Did you mean sim::scale?" in tree.build(status="failure").text
        )


def test_only_the_targets_own_kernels_are_held_to_its_declaration(make):
    tree = make(
        "triarch_add_library(other STATIC SOURCES single.hip)\n"
        "triarch_add_library(k SHARED SOURCES mixed.hip DEFAULT_GRID NONUNIFORM)\n"
        'target_link_libraries(k PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,other>")\n' + TEST
    )
    tree.configure()
    tree.build()
    assert grids(tree.file("libk.so"))["alone"] and "4 kernels are as declared" in ctest(tree)


def test_without_optimisation_a_mixed_file_takes_the_safe_side(make):
    declaration = "DEFAULT_GRID UNIFORM NONUNIFORM_KERNELS tail"
    tree = make(f"triarch_add_library(k SHARED SOURCES mixed.hip {declaration})\n" + TEST)
    tree.configure("-DCMAKE_BUILD_TYPE=Debug")
    assert "built for any grid, which is safe: sim::hidden, sim::scale" in tree.build().text
    assert len(nonuniform(tree.file("libk.so"))) == 4
    failure = ctest(tree, status="failure")
    assert "sim::hidden is declared uniform, and for gfx90a it is built for any grid" in failure


@pytest.mark.parametrize(
    ("lacks", "said", "count"),
    [
        ("forceattrs", "only for a whole file", 4),
        in_matrix("uniform-block", "clang 18 or newer", 0),
    ],
)
@pytest.mark.parametrize("rocm", ["hip"], indirect=True)
def test_a_compiler_that_cannot_do_it(make, prefix, lacks, said, count, tmp_path):
    """The real clang, behind a script that refuses the option as another version would."""
    refuse = f'case "$*" in *{lacks}*) echo "error: unknown argument" >&2; exit 1;; esac\n'
    clang = script(tmp_path / "bin/clang++", f'{refuse}exec "{prefix("hip")}/bin/clang++" "$@"')
    tree = make("triarch_add_library(k SHARED SOURCES mixed.hip NONUNIFORM_KERNELS tail)\n" + TEST)
    assert said in tree.configure(f"-DCMAKE_HIP_COMPILER={clang}").text
    tree.build()
    assert len(nonuniform(tree.file("libk.so"))) == count
    if not count:
        assert "tail is declared nonuniform, and for gfx90a it is uniform" in ctest(
            tree, status="failure"
        )


def test_on_the_cpu_the_same_cmake_changes_nothing(tmp_path):
    body = USE + "triarch_add_library(k SOURCES k.cpp ${GRIDS})\nif(GRIDS)\n" + TEST + "endif()\n"
    tree = Tree(project(tmp_path / "p", body), tmp_path / "b", {"TRIARCH_BACKEND": "cpu"})
    tree.configure()
    tree.build()
    tree.configure("-DGRIDS=DEFAULT_GRID;UNIFORM;NONUNIFORM_KERNELS;tail")
    tree.assert_up_to_date()
    assert "k_grids (Skipped)" in ctest(tree)


PARTIAL = """
#include <triarch/launch.hpp>
#include <cstdio>
__global__ void kernel() {}
int main() try {
  triarch::launch_global(kernel, {1000, 256});
} catch (const std::invalid_argument& error) {
  std::puts(error.what());
}
"""


def test_on_cuda_a_partial_block_is_refused(toolchain, tmp_path):
    """Before the runtime is asked, so with no GPU too."""
    body = "add_executable(p)\ntriarch_target_sources(p k.cpp)\n"
    body += "triarch_target_grids(p DEFAULT_GRID NONUNIFORM)\n"
    env = {**toolchain("cuda"), "TRIARCH_ARCH": "sm_90"}
    tree = Tree(project(tmp_path / "p", USE + body, k_cpp=PARTIAL), tmp_path / "b", env)
    tree.configure()
    assert "uniform-block" not in tree.build("-v").text
    assert "in dimension x the global size 1000 is no multiple" in run(tree.folder / "p").stdout


def test_on_cuda_the_example_runs_up_to_its_partial_block(toolchain, can_run, tmp_path):
    if not can_run("cuda"):
        pytest.skip("needs an NVIDIA GPU")
    tree = Tree(ROOT / "examples/grids", tmp_path, toolchain("cuda"))
    tree.configure()
    tree.build()
    done = run(tree.folder / "field_demo", status=1)
    assert done.stdout == "1024 values sum to 2048\n"
    assert "field::scale_tail<float>" in done.stderr and "in dimension x" in done.stderr
