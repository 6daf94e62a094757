import compileall
import os
import sys

import pytest
from hypothesis import settings
from support.programs import EMULATOR, ROOT, holds, installed, run
from support.rocm import link
from support.trees import Tree, build_preset

from triarch._backends.machines import load_machines
from triarch._model.machine import State
from triarch._planning.resolve import ALL_SETTINGS

pytest_plugins = ["support.selection"]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

_LONGEST = ("conda", "hip", "kernels", "library", "wheel")
_PREFIXES = ("TRIARCH_", "CUDA", "NVCC_", "HIP", "ROC", "HSA_", "ZE_", "SYCL")
_NAMES = (*ALL_SETTINGS, "CONDA_PREFIX", "CMAKE_ARGS", "CXX", "CONDA_BUILD", "CIBUILDWHEEL")


def pytest_addoption(parser):
    parser.addoption("--require-toolchains", action="store_true", help="fail in place of skipping")
    parser.addoption("--kernels-build", help="a tree with TRIARCH_BUILD_PYTHON=ON, for kernels/")
    parser.addoption("--conda-folder", help="keep the channel here, and use what it holds")


def pytest_configure(config):
    """The user's own request must not reach the tests.

    --gpu keeps the variables that lead to the machine's toolkit, its packages and the GPU that a
    job was given. Its build reads no binary, as that Python may lack pyelftools.
    """
    prefixes, names = ("TRIARCH_", ()) if config.option.gpu else (_PREFIXES, _NAMES)
    for name in list(os.environ):
        if (name.startswith(prefixes) or name in names) and name != "TRIARCH_TOOLCHAINS":
            del os.environ[name]
    if not config.option.gpu:
        os.environ["PYTHONPATH"] = str(ROOT / "src")
        os.environ["TRIARCH_CHECK_ARCH"] = "ON"  # so each build compares its binaries with its plan
    os.environ["SYCL_CACHE_PERSISTENT"] = "1"
    # An OpenMP thread that spins while it waits takes a core from the other workers.
    os.environ["OMP_WAIT_POLICY"] = "passive"
    # Under PYTHONDONTWRITEBYTECODE, each of CMake's calls would take twice as long.
    compileall.compile_dir(ROOT / "src", quiet=1)
    # Without it, conda may fetch the channel's index again for each of its solves.
    os.environ["CONDA_LOCAL_REPODATA_TTL"] = "3600"


def pytest_collection_modifyitems(items):
    """The longest first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.parent.name not in _LONGEST)
    items.sort(key=lambda item: not item.get_closest_marker("slow"))


@pytest.fixture(scope="session", autouse=True)
def _ccache(tmp_path_factory):
    """For this run alone, and shared by its workers. `trees.cached` turns it on for a build."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    os.environ.update(CCACHE_DIR=str(base / "ccache"), CCACHE_BASEDIR=str(base))
    os.environ.update(CCACHE_NOHASHDIR="1", CCACHE_DEPEND="1")
    # The sources of a checkout that was just copied would be too new to trust.
    os.environ["CCACHE_SLOPPINESS"] = "include_file_ctime,include_file_mtime"


@pytest.fixture(scope="session")
def missing(pytestconfig):
    """Ends a test that needs something that is not installed."""
    return pytest.fail if pytestconfig.getoption("--require-toolchains") else pytest.skip


@pytest.fixture(scope="session")
def prefix(missing):
    def find(name):
        return installed(name) or missing(f"needs `tools/toolchain {name}`")

    return find


@pytest.fixture(scope="session")
def toolchain(prefix):
    """The environment variables that make a toolchain the one that is found.

    A toolkit of the machine's own never stands in for one, as the next machine may lack it.
    """

    def variables(name):
        if name == "cpu":
            return {}
        roots = {"cud": "CUDA_HOME", "hip": "ROCM_PATH", "syc": "CMPLR_ROOT"}
        return {roots[name[:3]]: prefix(name)}

    return variables


@pytest.fixture(scope="session")
def with_clang(prefix, toolchain):
    """The variables for a clang and the ROCm that suits it. hip holds 20, and hip7 holds 22."""

    def variables(version):
        rocm = toolchain("hip" if version <= 20 else "hip7")
        if version in (20, 22):
            return rocm
        return {**rocm, "HIPCXX": f"{prefix(f'clang{version}')}/bin/clang++"}

    return variables


@pytest.fixture(scope="session")
def can_run():
    """Whether a backend has a device here. SYCL has the CPU's."""
    usable = {d.backend for d in load_machines([])[0].devices if d.state is State.USABLE}
    return lambda backend: backend in {"cpu", "sycl", *usable}


@pytest.fixture(scope="session")
def sycl_tree(toolchain, tmp_path_factory):
    """ccache cannot serve icpx, so the tests of the group `kernels` share this one build."""
    options = ["-DTRIARCH_BUILD_TESTS=ON", "-DTRIARCH_ARCH=spir64", "-DTRIARCH_BUILD_PYTHON=ON"]
    options.append(f"-DPython_EXECUTABLE={sys.executable}")
    return build_preset("sycl", toolchain("sycl"), tmp_path_factory.mktemp("sycl"), *options)


@pytest.fixture
def onedpl_of(prefix, tmp_path):
    """A prefix that holds a toolchain's oneDPL alone, as Intel's packages make one."""

    def alone(name):
        link(tmp_path / f"onedpl-{name}/include/oneapi/dpl", f"{prefix(name)}/include/oneapi/dpl")
        return str(tmp_path / f"onedpl-{name}")

    return alone


@pytest.fixture
def tree_for(toolchain, tmp_path):
    """A build tree for a toolchain, and for the architecture that `prints` can run."""

    def make(name, source, folder="build", **options):
        backend = name.rstrip("0123456789")
        arch = {"cuda": "sm_90", "hip": "gfx942", "sycl": "spir64", "cpu": ""}[backend]
        env = {**toolchain(name), "TRIARCH_BACKEND": backend, "TRIARCH_ARCH": arch}
        return Tree(source, tmp_path / folder, env, **options)

    return make


@pytest.fixture
def prints(can_run):
    """Checks a program's output, on the emulator for AMD. With no NVIDIA GPU, checks its code."""

    def check(tree, program, expected):
        backend = tree.env["TRIARCH_BACKEND"]
        if backend == "hip":
            assert run(EMULATOR, program).text == expected
        elif can_run(backend):
            assert run(program).text == expected
        else:
            assert holds(program) == [tree.env["TRIARCH_ARCH"]]

    return check


@pytest.fixture
def openmp_compilers(prefix):
    """The environment for Debian's "gcc" or "clang", whose parts expect to be under /usr."""

    def of(family):
        root = prefix("openmp")
        names = {"gcc": ("gcc-12", "g++-12", "gfortran-12"), "clang": ("clang-19", "clang++-19")}
        env = {key: f"{root}/bin/{name}" for key, name in zip(("CC", "CXX", "FC"), names[family])}
        if family == "gcc":
            return {**env, "LD_LIBRARY_PATH": f"{root}/lib/llvm-13/lib"}
        return {**env, "LIBRARY_PATH": f"{root}/lib/llvm-19/lib"}

    return of
