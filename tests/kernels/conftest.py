"""Builds triarch.kernels for the GPU, SYCL's CPU device or the CPU, and offers arrays for it."""

import copy
import ctypes
import importlib.util
import sys
from pathlib import Path

import numpy as np
import pytest
from support.programs import installed
from support.trees import libtriarch_tree

import triarch


@pytest.fixture(scope="session", autouse=True)
def _all_that_gpu_tests_need(pytestconfig, can_run):
    """Ends a run with --gpu at once, and not after the build with an error for each test."""
    if not pytestconfig.option.gpu:
        return
    problems = []
    if not can_run("cuda") and not can_run("hip"):
        problems.append("This machine has no usable NVIDIA or AMD GPU: see `triarch detect`.")
    if absent := [name for name in ("cupy", "torch") if not importlib.util.find_spec(name)]:
        problems.append(
            f"{sys.executable} lacks {' and '.join(absent)}: "
            "put a python3 that has CuPy and PyTorch first on PATH."
        )
    if problems:
        pytest.exit(" ".join(["--gpu cannot run.", *problems]), pytest.ExitCode.TESTS_FAILED)


@pytest.fixture(scope="session")
def built(request, pytestconfig, tmp_path_factory):
    if given := pytestconfig.getoption("--kernels-build"):
        return Path(given).resolve()
    if not pytestconfig.option.gpu and installed("sycl"):
        return request.getfixturevalue("sycl_tree")
    env = {"TRIARCH_REQUIRE_GPU": "ON"} if pytestconfig.option.gpu else {"TRIARCH_BACKEND": "cpu"}
    tree = libtriarch_tree(tmp_path_factory.mktemp("kernels"), env)
    tree.configure("-DTRIARCH_BUILD_PYTHON=ON", f"-DPython_EXECUTABLE={sys.executable}")
    tree.build("--target", "triarch_python")
    return tree.folder


@pytest.fixture(scope="session")
def kernels(built):
    triarch.__path__.append(str(built / "python/triarch"))
    return importlib.import_module("triarch.kernels")


def _on_gpu(name):
    return pytest.param(name, marks=pytest.mark.gpu)


class OnSycl:
    """An unknown library's array, in the memory of SYCL's CPU device, which the host can read."""

    def __init__(self, library, values):
        self.library, self.pointer = library, ctypes.c_void_p()
        size = ctypes.c_size_t(max(values.nbytes, 1))
        assert library.triarch_malloc(ctypes.byref(self.pointer), size, None) == 0
        memory = (ctypes.c_char * size.value).from_address(self.pointer.value)
        self.host = np.frombuffer(memory, values.dtype, values.size).reshape(values.shape)
        self.host[...] = values
        self.base = None

    def __del__(self):
        if self.base is None:
            self.library.triarch_free(self.pointer, None)

    def __getitem__(self, part):
        view = copy.copy(self)
        view.base, view.host = self, self.host[part]
        return view

    def __dlpack_device__(self):
        return 14, 0

    def __dlpack__(self, stream=None):
        return self.with_device(self.host.__dlpack__(), 14)

    @staticmethod
    def with_device(capsule, device_type):
        prototype = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        tensor = prototype(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        ctypes.c_int32.from_address(tensor + 8).value = device_type
        return capsule


class OnCuda:
    """An unknown library's array of any of NumPy's types and layouts, in CuPy's memory."""

    def __init__(self, memory, start, host):
        self.memory, self.start, self.host, self.dtype = memory, start, host, host.dtype
        address = memory.data.ptr + host.ctypes.data - start
        self.__cuda_array_interface__ = {**host.__array_interface__, "data": (address, False)}

    def __getitem__(self, part):
        return OnCuda(self.memory, self.start, self.host[part])


class Relabelled:
    def __init__(self, array, device_type):
        self.array, self.device_type = array, device_type

    def __dlpack_device__(self):
        return self.device_type, 0

    def __dlpack__(self, **_):
        return OnSycl.with_device(self.array.__dlpack__(), self.device_type)


@pytest.fixture
def relabelled():
    """Makes a host array claim another DLPack device."""
    return Relabelled


class Arrays:
    """put() copies from NumPy to the library, and get() back."""

    def __init__(self, name, put, get):
        self.name, self.put, self.get = name, put, get


def _from_sycl(array):
    if isinstance(array, OnSycl):
        return array.host.copy()
    return np.from_dlpack(Relabelled(array, 1)).copy()


@pytest.fixture(scope="session", params=["numpy", "sycl", _on_gpu("cupy"), _on_gpu("torch")])
def arrays(request, built):
    name = request.param
    if name == "numpy":
        return Arrays(name, np.array, np.array)
    if name == "sycl":
        if not (built / "lib/libtriarch_sycl.so").exists():
            pytest.skip("the kernels are built for another backend")
        library = ctypes.CDLL(str(built / "lib/libtriarch.so"))
        return Arrays(name, lambda a: OnSycl(library, np.asarray(a)), _from_sycl)
    module = importlib.import_module(name)
    if name == "cupy":
        return Arrays(name, module.array, module.asnumpy)
    return Arrays(name, lambda a: module.tensor(np.array(a)).cuda(), lambda a: a.cpu().numpy())


@pytest.fixture(scope="session", params=["host", _on_gpu("device")])
def described(request):
    """As `arrays`, for what DLPack cannot describe: times, records and their fields."""
    name = request.param
    if name == "host":
        return Arrays(name, np.array, np.array)
    cupy = importlib.import_module("cupy")

    def put(values):
        host = np.array(values)
        return OnCuda(cupy.array(np.frombuffer(host.tobytes(), "u1")), host.ctypes.data, host)

    def get(array):
        if not isinstance(array, OnCuda):
            return cupy.asarray(array).get()
        return np.frombuffer(array.memory.get().tobytes(), array.dtype).reshape(array.host.shape)

    return Arrays(name, put, get)
