"""The device under test: its memory, libtriarch's C interface, the peers and PyTorch."""

from __future__ import annotations

import ctypes
import importlib
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

INT32, INT64, UINT32, FLOAT32, FLOAT64 = 3, 4, 7, 9, 10
_BACKENDS = {"cpu": 1, "cuda": 2, "hip": 3, "sycl": 4}


def struct(layout: str, *rows: tuple[Any, ...]) -> NDArray[Any]:
    """An array of C structs, to pass to a function."""
    return np.array(list(rows), np.dtype(layout, align=True))


def _argument(value: Any) -> Any:
    if isinstance(value, Buffer):
        return ctypes.c_void_p(value.address)
    if isinstance(value, np.ndarray):
        return value.ctypes.data_as(ctypes.c_void_p)
    return ctypes.c_size_t(value) if isinstance(value, int) else value


class Device:
    def __init__(self, build: Path) -> None:
        self._library = ctypes.CDLL(str(next(build.glob("lib/**/libtriarch.so"))))
        self._library.triarch_last_error.restype = ctypes.c_char_p
        self._peers = ctypes.CDLL(str(build / "benchmarks" / "libtriarch_peers.so"))
        self.backend = self._text("backend")
        self.context = struct("u8,i4,i4,u8", (24, _BACKENDS[self.backend], -1, 0))
        Buffer(self, np.zeros(1))  # says so if there is no device
        self.name, self.sort_name = self._text("device_name"), self._text("sort_name")
        self.torch = self._find_torch()

    def _text(self, name: str) -> str:
        function = self._peers[f"peer_{name}"]
        function.restype = ctypes.c_char_p
        return str(function().decode())

    def _find_torch(self) -> Any:
        try:
            torch = importlib.import_module("torch")
        except ImportError:
            return None
        on_gpu = torch.cuda.is_available() and ("hip" if torch.version.hip else "cuda")
        return torch if self.backend in ("cpu", on_gpu) else None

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
    """A copy of a NumPy array on the device."""

    def __init__(self, device: Device, values: NDArray[Any]) -> None:
        self._device, self.shape, self.dtype = device, values.shape, values.dtype
        self.bytes = values.nbytes
        pointer = ctypes.c_void_p()
        device.triarch("malloc", ctypes.byref(pointer), self.bytes, device.context)()
        self.address = pointer.value
        weakref.finalize(self, device.triarch("free", pointer, None))
        device.triarch("memcpy", self, values, self.bytes, None)()

    def read(self) -> NDArray[Any]:
        values = np.empty(self.shape, self.dtype)
        self._device.triarch("memcpy", values, self, self.bytes, None)()
        return values

    def copier(self, source: Buffer) -> Callable[[], None]:
        return self._device.triarch("memcpy", self, source, self.bytes, None)

    def native(self) -> Any:
        """The same memory, as NumPy's array on the CPU and as PyTorch's on a GPU."""
        on_host = self._device.backend == "cpu"
        interface = {
            "version": 3,
            "shape": self.shape,
            "typestr": self.dtype.str,
            "data": (self.address, False),
        }
        name = "__array_interface__" if on_host else "__cuda_array_interface__"
        shared = type("Shared", (), {name: interface, "owner": self})()
        return np.asarray(shared) if on_host else self._device.torch.as_tensor(shared)

    def tensor(self) -> Any:
        return self._device.torch.as_tensor(self.native())
