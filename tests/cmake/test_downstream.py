"""One source, built unchanged on every backend in a project whose compiler stays its own."""

import itertools
import json
import shutil

import pytest
from support.programs import ROOT, holds, run, sample, script
from support.selection import in_matrix
from support.trees import KERNEL, LIBRARY, USE, Tree, oldest_cmake, project

pytestmark = pytest.mark.slow

ARCH = {"cpu": [], "cuda": ["sm_90"], "hip": ["gfx90a"], "sycl": ["spir64"]}
NO_DEVICE = {"cuda": "no NVIDIA GPU can be used", "hip": "no AMD GPU can be used"}


def request(backend):
    return [f"-DTRIARCH_BACKEND={backend}", f"-DTRIARCH_ARCH={''.join(ARCH[backend])}"]


def assert_runs(program, backend, can_run, words):
    # Three threads, so that the host's merge sort has an odd part.
    done = run(program, status=0 if can_run(backend) else 1, env={"OMP_NUM_THREADS": 3})
    assert (f"{words} on {backend}" if can_run(backend) else NO_DEVICE[backend]) in done.text


@pytest.mark.parametrize("shared", [False, in_matrix(True)], ids=["static", "shared"])
@pytest.mark.parametrize("backend", ARCH)
def test_the_example(backend, shared, toolchain, can_run, tmp_path):
    tree = Tree(ROOT / "tests/projects/queue", tmp_path, toolchain(backend))
    options = [f"-DBUILD_SHARED_LIBS={shared}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    tree.configure(*request(backend), *options, "-DCMAKE_BUILD_TYPE=Release", env={"CXX": "g++"})
    log = tree.build("--verbose").stdout
    assert holds(tmp_path / f"libqueue.{'so' if shared else 'a'}") == ARCH[backend]
    assert_runs(tmp_path / "queue_demo", backend, can_run, "sorted 100000 particles")
    commands = json.loads((tmp_path / "compile_commands.json").read_text())
    (host,) = (entry["command"].split() for entry in commands if "main.cpp" in entry["file"])
    assert host[0] == shutil.which("g++")
    ours = [flag for flag in host if flag.startswith(("-f", "-x", "--", "-DTRIARCH"))]
    assert ours == [f"-DTRIARCH_BACKEND_IS_{backend.upper()}"]
    assert f"&& {host[0]} " in next(line for line in log.splitlines() if "-o queue_demo" in line)
    tree.assert_up_to_date()


@pytest.mark.parametrize("backend", ARCH)
def test_sort_by_key_from_a_c_program(backend, toolchain, can_run, tmp_path):
    tree = Tree(ROOT / "tests/projects/device_api", tmp_path, toolchain(backend))
    tree.configure(*request(backend), "-DCMAKE_BUILD_TYPE=Release")
    tree.build()
    assert_runs(tmp_path / "device_api", backend, can_run, "right")


def test_the_cpu_backend_without_openmp(can_run, tmp_path):
    tree = Tree(ROOT / "tests/projects/queue", tmp_path)
    tree.configure("-DTRIARCH_BACKEND=cpu", "-DCMAKE_DISABLE_FIND_PACKAGE_OpenMP=ON")
    assert "openmp" not in tree.build("--verbose").text
    assert_runs(tmp_path / "queue_demo", "cpu", can_run, "sorted 100000 particles")


@pytest.mark.parametrize(
    ("name", "machine", "arch"),
    [
        ("hip", "ryzen-igpu-and-rx7900", "gfx1100"),
        in_matrix("hip7", "mi355x", "gfx950"),
        ("cuda12", "v100", "sm_70"),
    ],
)
def test_the_example_for_a_snapshot(name, machine, arch, toolchain, tmp_path):
    tree = Tree(ROOT / "tests/projects/queue", tmp_path, toolchain(name))
    tree.configure(f"-DTRIARCH_MACHINE={sample(machine)}", "-DCMAKE_BUILD_TYPE=Release")
    tree.build()
    assert holds(tmp_path / "queue_demo") == [arch]


@pytest.fixture
def cmake(request, missing):
    return "cmake" if request.param == "newest" else oldest_cmake() or missing("needs CMake 3.25")


def generators():
    """Each generator meets the CPU and one GPU, with each CMake in turn. --matrix has the rest."""
    names = ["Ninja", "Ninja Multi-Config", "Unix Makefiles"]
    for number, case in enumerate(itertools.product(ARCH, names)):
        first, other = ("newest", "oldest")[:: 1 if number % 2 else -1]
        is_in_ci = number % 3 == number // 3 % 3 or case[0] == "cpu"
        yield from (
            (*case, first) if is_in_ci else in_matrix(*case, first),
            in_matrix(*case, other),
        )


@pytest.mark.parametrize(("backend", "generator", "cmake"), list(generators()), indirect=["cmake"])
def test_generators_with_a_space_and_a_launcher(backend, cmake, generator, toolchain, tmp_path):
    home = tmp_path / "my code"
    for folder in ("cmake", "presets", "src", "csrc/include"):
        shutil.copytree(ROOT / folder, home / "triarch copy" / folder)
    include = '#define HEADER "k.h"\n#include HEADER\n'  # which only the compiler can follow
    source = project(home / "project", k_cpp=include + KERNEL, k_h="")
    launcher = script(home / "launch it", f'echo "$@" >> "{home}/launched"; exec "$@"')
    language = "CXX" if backend == "cpu" else backend.upper()
    tree = Tree(source, home / "build tree", toolchain(backend), cmake, generator)
    options = [*request(backend), f"-DCMAKE_{language}_COMPILER_LAUNCHER={launcher}"]
    tree.configure(*options, package=home / "triarch copy/cmake", env={"PYTHONPATH": ""})
    tree.build()
    assert holds(tree.file("libk.so")) == ARCH[backend]
    assert "k.cpp" in (home / "launched").read_text()
    tree.assert_up_to_date()
    (source / "k.h").write_text("#error the header changed\n")
    assert "the header changed" in tree.build(status="failure").text


@pytest.mark.parametrize("cmake", ["oldest", in_matrix("newest")], indirect=True)
@pytest.mark.parametrize("backend", ["cpu", "hip", in_matrix("cuda"), in_matrix("sycl")])
def test_fetch_content_builds_only_what_is_used(backend, cmake, toolchain, tmp_path):
    fetch = (
        f'include(FetchContent)\nFetchContent_Declare(Triarch SOURCE_DIR "{ROOT}")\n'
        "FetchContent_MakeAvailable(Triarch)\ntriarch_enable_gpu()\n"
    )
    main = "add_executable(m m.cpp)\ntarget_link_libraries(m k)\n"
    body = fetch + LIBRARY.replace("SHARED", "STATIC") + main
    source = project(tmp_path / "p", body, m_cpp="void fill(int*); int main() { fill(0); }")
    tree = Tree(source, tmp_path / "b", toolchain(backend), cmake)
    assert tree.configure(*request(backend), package=None).stdout.count("-- Triarch:") == 1
    tree.build()
    assert holds(tree.folder / "m") == ARCH[backend]
    assert not list(tree.folder.rglob("libtriarch*"))


@pytest.mark.parametrize("backend", [in_matrix("hip"), "sycl"])
def test_a_fortran_program_in_a_subfolder(backend, toolchain, missing, tmp_path):
    if not shutil.which("gfortran"):
        missing("needs gfortran")
    body = USE + LIBRARY.replace("SHARED", "STATIC") + "add_subdirectory(app)\n"
    source = project(
        tmp_path / "p", body, "Fortran", k_cpp=KERNEL.replace("void", 'extern "C" void')
    )
    (source / "app").mkdir()
    (source / "app/CMakeLists.txt").write_text(
        "add_executable(m m.f90)\ntarget_link_libraries(m k)\n"
    )
    (source / "app/m.f90").write_text(
        "interface\nsubroutine fill(p) bind(c)\ninteger :: p(9)\nend\nend interface\n"
        "integer :: p(9)\nif (command_argument_count() > 0) call fill(p)\nprint *, 'linked'\nend\n"
    )
    tree = Tree(source, tmp_path / "b", toolchain(backend))
    tree.configure(*request(backend))
    tree.build()
    assert run(tree.folder / "app/m").text == "linked"
    assert holds(tree.folder / "app/m") == ARCH[backend]


def test_a_host_source_cannot_launch_a_kernel(toolchain, tmp_path):
    body = USE + LIBRARY + "target_sources(k PRIVATE host.cpp)\n"
    tree = Tree(project(tmp_path / "p", body, host_cpp=KERNEL), tmp_path / "b", toolchain("cuda"))
    tree.configure(*request("cuda"))
    assert "not compiled as device code" in tree.build(status="failure").text
