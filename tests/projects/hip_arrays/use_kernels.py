"""triarch.kernels on HIP's memory: use_kernels.py BUILD_TREE [OTHER_RUNTIME]."""

import ctypes
import importlib
import sys
from ctypes import byref, c_size_t, c_void_p

import numpy as np

import triarch

triarch.__path__.append(f"{sys.argv[1]}/python/triarch")
kernels = importlib.import_module("triarch.kernels")
hip = ctypes.CDLL("libamdhip64.so.7")
random = np.random.default_rng(0)
DEVICE, ANY_DIRECTION = 1, 4


class OnDevice:
    """As AMD's builds of CuPy and Numba describe an array."""

    def __init__(self, values):
        self.dtype, self.pointer = values.dtype, c_void_p()
        assert not hip.hipSetDevice(DEVICE)
        assert not hip.hipMalloc(byref(self.pointer), c_size_t(values.nbytes))
        assert not hip.hipSetDevice(0)
        copy(self.pointer.value, values.ctypes.data, values.nbytes)
        data = (self.pointer.value, False)
        self.__cuda_array_interface__ = {**values.__array_interface__, "data": data}


def copy(to, source, size):
    assert not hip.hipMemcpy(c_void_p(to), c_void_p(source), c_size_t(size), ANY_DIRECTION)


def read(array):
    interface = array.__cuda_array_interface__
    values = np.empty(interface["shape"], getattr(array, "dtype", interface["typestr"]))
    copy(values.ctypes.data, interface["data"][0], values.nbytes)
    return values


def sort_and_add(count):
    queue = np.zeros(count, [("material", "i4"), ("E", "f4"), ("id", "i8")])
    queue["material"], queue["E"] = random.integers(12, size=count), random.random(count)
    queue["id"] = range(count)
    records = OnDevice(queue)
    kernels.sort_records(records, "material", "E")
    assert (read(records) == queue[np.lexsort((queue["E"], queue["material"]))]).all()

    keys = queue["material"].copy()
    order = kernels.argsort(OnDevice(keys))
    assert order.__dlpack_device__() == (10, DEVICE), order.__dlpack_device__()
    assert (read(order) == np.argsort(keys, kind="stable")).all()
    sums = OnDevice(np.zeros(12))
    kernels.scatter_add(sums, OnDevice(keys), OnDevice(np.ones(count)))
    assert (read(sums) == np.bincount(keys)).all()


def sort_after_a_copy_in(other):
    values = random.permutation(1000)
    keys, positions = OnDevice(np.zeros_like(values)), OnDevice(np.arange(1000))
    other.queue_copy.restype = c_void_p
    what = keys.pointer, c_void_p(values.ctypes.data), c_size_t(values.nbytes)
    keys.__cuda_array_interface__["stream"] = other.queue_copy(DEVICE, hip.hipMemcpy, *what)
    kernels.sort_pairs(keys, positions)
    assert (read(positions) == np.argsort(values)).all()


if len(sys.argv) > 2:
    sort_and_add(100)  # while there is still one runtime
    sort_after_a_copy_in(ctypes.CDLL(sys.argv[2]))
    print("sorted after the other runtime's work")
else:
    sort_and_add(1000), sort_and_add(100_000)
    print("sorted and added on hip")
