"""The device under test: its memory, libtriarch's C interface, the peers, CuPy and PyTorch."""

from __future__ import annotations

import ctypes
import importlib
import math
import weakref
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

TYPES = {
    "int8": 1,
    "int16": 2,
    "int32": 3,
    "int64": 4,
    "uint8": 5,
    "uint16": 6,
    "uint32": 7,
    "uint64": 8,
    "float16": 11,
    "bfloat16": 15,
    "float32": 9,
    "float64": 10,
}
_BACKENDS = {"cpu": 1, "cuda": 2, "hip": 3, "sycl": 4}


def storage_of(type_name: str) -> np.dtype[Any]:
    """NumPy has no bfloat16."""
    return np.dtype("int16" if type_name == "bfloat16" else type_name)


def struct(layout: str, *rows: tuple[Any, ...]) -> NDArray[Any]:
    """An array of C structs, to pass to a function."""
    return np.array(list(rows), np.dtype(layout, align=True))


def _argument(value: Any) -> Any:
    if isinstance(value, Buffer):
        return ctypes.c_void_p(value.address)
    if isinstance(value, np.ndarray):
        return value.ctypes.data_as(ctypes.c_void_p)
    if hasattr(value, "data_ptr"):
        return ctypes.c_void_p(value.data_ptr())
    if hasattr(value, "get"):  # CuPy's
        return ctypes.c_void_p(value.data.ptr)
    if isinstance(value, float):
        return ctypes.c_double(value)
    return ctypes.c_size_t(value) if isinstance(value, int) else value


class Device:
    def __init__(self, build: Path) -> None:
        self._library = ctypes.CDLL(str(next(build.glob("lib/**/libtriarch.so"))))
        self._library.triarch_last_error.restype = ctypes.c_char_p
        self._peers = ctypes.CDLL(str(build / "benchmarks" / "libtriarch_peers.so"))
        self.backend = self._text("backend")
        self.context = struct("u8,i4,i4,u8", (24, _BACKENDS[self.backend], -1, 0))
        Buffer(self, "u1", 1)  # says so if there is no device
        self.name, self.sort_name = self._text("device_name"), self._text("sort_name")
        self.has_thrust = self.backend in ("cuda", "hip")

    def _text(self, name: str) -> str:
        function = self._peers[f"peer_{name}"]
        function.restype = ctypes.c_char_p
        return str(function().decode())

    @cached_property
    def torch(self) -> Any:
        try:
            torch = importlib.import_module("torch")
        except ImportError:
            return None
        on_gpu = torch.cuda.is_available() and ("hip" if torch.version.hip else "cuda")
        return torch if self.backend in ("cpu", on_gpu) else None

    @cached_property
    def cupy(self) -> Any:
        try:
            return importlib.import_module("cupy") if self.has_thrust else None
        except ImportError:
            return None

    def memory_bytes(self) -> int:
        """0 where it is not known."""
        total = ctypes.c_size_t()
        self.peer("memory_bytes", ctypes.byref(total))()
        return total.value

    def triarch(self, name: str, *arguments: Any) -> Callable[[], None]:
        """A call of the C interface, ready to be timed."""
        function, ready = self._library[f"triarch_{name}"], [_argument(a) for a in arguments]

        def call(_alive: object = arguments) -> None:
            if function(*ready):
                raise RuntimeError(self._library.triarch_last_error().decode())

        return call

    def peer(self, name: str, *arguments: Any) -> Callable[[], None]:
        function, ready = self._peers[f"peer_{name}"], [_argument(a) for a in arguments]
        function.restype = ctypes.c_char_p

        def call(_alive: object = arguments) -> None:
            if error := function(*ready):
                raise RuntimeError(error.decode())

        return call

    def scratch_bytes(self) -> int:
        """The most that a call has needed since release_scratch."""
        kept = ctypes.c_size_t()
        self.triarch("scratch_bytes", ctypes.byref(kept))()
        return kept.value

    def release_scratch(self) -> None:
        """Also that of the array libraries."""
        self.triarch("release_scratch")()
        if self.cupy:
            self.cupy.get_default_memory_pool().free_all_blocks()
        if self.torch and self.backend != "cpu":
            self.torch.cuda.empty_cache()

    def destroy_with(self, owner: object, plan: ctypes.c_void_p) -> None:
        weakref.finalize(owner, self._library.triarch_scatter_plan_destroy, plan)

    def waited(self, function: Callable[[], Any]) -> Callable[[], Any]:
        """A Python call that may only queue its work."""
        if self.backend == "cpu":
            return function
        wait = self.triarch("synchronize", self.context)

        def call() -> Any:
            result = function()
            wait()
            return result

        return call


class Buffer:
    """An array on the device, not yet filled."""

    def __init__(self, device: Device, type_name: str, *shape: int) -> None:
        self._device, self.shape = device, shape
        self.type, self.dtype = type_name, storage_of(type_name)
        self.bytes = math.prod(shape) * self.dtype.itemsize
        pointer, padded = ctypes.c_void_p(), self.bytes // 16 * 16 + 16
        device.triarch("malloc", ctypes.byref(pointer), padded, device.context)()
        self.address = pointer.value
        weakref.finalize(self, device.triarch("free", pointer, None))
        self.clear = device.peer("clear", pointer, self.bytes)

    def read(self) -> NDArray[Any]:
        values = np.empty(self.shape, self.dtype)
        self._device.triarch("memcpy", values, self, self.bytes, None)()
        return values

    def copier(self, source: Any) -> Callable[[], None]:
        return self._device.triarch("memcpy", self, source, self.bytes, None)

    def matches(self, other: Any, tolerance: float = 0.0) -> bool:
        """Whether another array on the device has these bits, or doubles within a tolerance."""
        size = other.bytes if isinstance(other, Buffer) else other.nbytes
        differs = ctypes.c_int(size != self.bytes)
        if not differs:
            self._device.peer("differ", ctypes.byref(differs), other, self, size, tolerance)()
        return not differs

    def _shared(self) -> Any:
        interface = {
            "version": 3,
            "shape": self.shape,
            "typestr": self.dtype.str,
            "data": (self.address, False),
        }
        on_host = self._device.backend == "cpu"
        name = "__array_interface__" if on_host else "__cuda_array_interface__"
        shared = _Shared()
        vars(shared).update({name: interface, "owner": self})
        return np.asarray(shared) if on_host else shared

    def native(self) -> Any:
        """The same memory: as NumPy's array if that can hold it, and otherwise as PyTorch's."""
        in_numpy = self._device.backend == "cpu" and self.type != "bfloat16"
        return self._shared() if in_numpy else self.tensor()

    def tensor(self) -> Any:
        torch = self._device.torch
        tensor = torch.as_tensor(self._shared())
        return tensor.view(torch.bfloat16) if self.type == "bfloat16" else tensor

    def in_cupy(self) -> Any:
        return self._device.cupy.asarray(self._shared())


class _Shared:
    """Holds an array interface, and keeps the owner of its memory alive."""
