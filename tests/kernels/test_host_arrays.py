"""What is taken as an array on the host, and what the interpreter may do meanwhile."""

import array
import ctypes
import platform
import resource
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from support.programs import run

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("kernels")]


def test_plain_buffers(kernels):
    assert kernels.argsort(array.array("f", [3, 1, 2]), b"abc") == array.array("q", [1, 2, 0])
    out = (ctypes.c_double * 2)()
    kernels.scatter_add(out, memoryview(array.array("i", [1, 1])), array.array("d", [2, 3]))
    assert list(out) == [0, 5]


def test_strided_buffers_and_capsules(kernels):
    whole = array.array("i", [1, 9, 3, 8, 2])
    kernels.sort(memoryview(whole)[::-2])
    assert list(whole) == [3, 9, 2, 8, 1]
    assert list(kernels.argsort(OnlyDLPack(np.array(whole)[::-1]))) == [0, 2, 4, 1, 3]


def test_read_only_inputs_and_slices_are_used_where_they_lie(kernels):
    whole = np.zeros(6)
    index = np.frombuffer(np.array([0, 0, 1]).tobytes(), int)
    before = sys.getrefcount(whole), sys.getrefcount(index)
    kernels.scatter_add(whole[2:4], index, np.ones(3))
    assert whole.tolist() == [0, 0, 2, 1, 0, 0]
    assert (sys.getrefcount(whole), sys.getrefcount(index)) == before


class OnlyDLPack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


@pytest.mark.parametrize(
    ("out", "error", "words"),
    [
        (np.frombuffer(bytes(16)), ValueError, "out is read-only"),
        (OnlyDLPack(np.frombuffer(bytes(16))), ValueError, "out is read-only"),
        (np.zeros(4)[::2], ValueError, "out is not C-contiguous"),
        (np.zeros(2)[::-1], ValueError, "out is not C-contiguous"),
        (np.zeros((2, 2), order="F"), ValueError, "out is not C-contiguous"),
        (np.zeros(17, "u1")[1:].view("f8"), ValueError, "out is not aligned"),
        (np.zeros(2, ">f8"), TypeError, "byte order"),
        (OnlyDLPack(np.zeros(2, ">f8")), TypeError, "byte order"),
        ((ctypes.c_double.__ctype_be__ * 2)(), TypeError, "byte order"),
        (np.zeros(2, object), TypeError, "Python objects"),
        (np.ma.zeros(2), TypeError, "masked array"),
        ([0.0, 0.0], TypeError, "out is a list"),
        (None, TypeError, "out is a NoneType"),
    ],
)
def test_an_output_that_cannot_be_written_in_place(kernels, out, error, words):
    with pytest.raises(error, match=words):
        kernels.scatter_add(out, np.arange(2), np.ones(2))


def test_a_device_whose_module_is_missing(kernels, built, relabelled):
    backend, device = ("cuda", 2) if (built / "lib/libtriarch_hip.so").exists() else ("hip", 10)
    keys = np.array([2, 1])
    with pytest.raises(
        RuntimeError, match=f"needs the {backend} module.*TRIARCH_BACKEND={backend}"
    ):
        kernels.sort_pairs(relabelled(keys, device), relabelled(np.zeros(2), device))
    with pytest.raises(ValueError, match="DLPack's device type 8"):
        kernels.argsort(relabelled(keys, 8))
    assert keys.tolist() == [2, 1]


def test_the_backends_are_those_installed(kernels, built):
    modules = [path.stem.partition("_")[2] for path in built.glob("lib/libtriarch_*.so")]
    found = kernels.backends()
    assert list(found) == ["cpu", *sorted(modules)] and len(found["cpu"]) == 1
    assert found["cpu"][0] in Path("/proc/cpuinfo").read_text() + platform.machine()
    assert all(devices and all(devices) for devices in found.values())


def test_a_backend_that_does_not_load_has_no_devices(built, tmp_path):
    shutil.copy(built / "lib/libtriarch.so.0", tmp_path)
    (tmp_path / "libtriarch_hip.so").write_text("cut short")
    program = f"""
import ctypes, triarch
ctypes.CDLL("{tmp_path}/libtriarch.so.0")
triarch.__path__.append("{built}/python/triarch")
from triarch import kernels
print(*kernels.backends(), kernels.backends()["hip"])
"""
    done = run(sys.executable, "-c", program)
    assert done.stdout == "cpu hip []\n"
    assert "RuntimeWarning" in done.stderr and "libtriarch_hip.so does not load" in done.stderr


def test_too_little_memory(kernels):
    keys = np.arange(30_000_000, dtype="i4")[::-1].copy()
    values = keys.copy()
    kernels.release_scratch()
    limits = resource.getrlimit(resource.RLIMIT_AS)
    with open("/proc/self/statm") as file:
        used = int(file.read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + (200 << 20), limits[1]))
    try:
        with pytest.raises(MemoryError, match="cannot allocate"):
            kernels.sort_pairs(keys, values, bits=30)
    finally:
        resource.setrlimit(resource.RLIMIT_AS, limits)
    assert keys[0] == 29_999_999 and np.array_equal(keys, values)


WITH_LITTLE_MEMORY = """
import resource, sys
import numpy as np
import triarch
triarch.__path__.append(sys.argv[1] + "/python/triarch")
from triarch import kernels

keys = np.random.default_rng(0).random(3_000_000)
expected = np.sort(keys)
with open("/proc/self/statm") as file:
    used = int(file.read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (100 << 20), -1))
kernels.sort(keys)
print(np.array_equal(keys, expected))
"""


def test_threads_that_cannot_start_are_done_without(built):
    env = {"OMP_NUM_THREADS": 64, "OPENBLAS_NUM_THREADS": 1, "OMP_STACKSIZE": "16M"}
    assert run(sys.executable, "-c", WITH_LITTLE_MEMORY, built, env=env).text == "True"


@pytest.mark.parametrize("dtype", ["u1", "i2", "f4", "i8"])
def test_a_sort_of_keys_takes_no_more_scratch_than_they_fill(kernels, built, dtype):
    keys = np.random.default_rng(0).integers(0, 120, 2_000_000).astype(dtype)
    kernels.release_scratch()
    kernels.sort(keys[::2])
    kept = ctypes.c_size_t()
    ctypes.CDLL(str(built / "lib/libtriarch.so")).triarch_scratch_bytes(ctypes.byref(kept))
    assert kept.value <= 1.25 * keys.nbytes


def test_another_thread_runs_during_a_call(kernels):
    """The interpreter is told never to switch threads, so only the call can let the other run."""
    keys, out = np.random.default_rng(0).random(3_000_000), np.empty(3_000_000, int)
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: go.wait() and ran.append(True))
    interval = sys.getswitchinterval()
    other.start()
    sys.setswitchinterval(1000)
    try:
        go.set()
        kernels.argsort(keys, out=out)
        ran_meanwhile = bool(ran)
    finally:
        sys.setswitchinterval(interval)
    assert ran_meanwhile


def test_calls_from_many_threads(kernels, arrays):
    def work(seed):
        keys = np.random.default_rng(seed).integers(999, size=40_000 + 9000 * seed)
        order = arrays.get(kernels.argsort(arrays.put(keys)))
        return np.array_equal(order, np.argsort(keys, kind="stable"))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(12)))


def test_without_the_extension_the_import_says_how_to_get_it():
    error = run(sys.executable, "-c", "import triarch.kernels", status=1).text
    assert "ImportError: This Triarch is the build plugin alone" in error
