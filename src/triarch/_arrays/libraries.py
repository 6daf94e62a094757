"""How each array library lends an array without a copy, names its stream, and makes a new array."""

from __future__ import annotations

import array as stdlib_array
import contextlib
import functools
import sys
from typing import Any, NamedTuple

from triarch._arrays import interfaces
from triarch._arrays.device_array import (
    DLPACK_CPU,
    DLPACK_CUDA,
    DLPACK_MANAGED,
    DLPACK_ONEAPI,
    DLPACK_ROCM,
    DeviceArray,
)
from triarch._kernels import View

# To libtriarch a null stream means "wait". CUDA has this second name for its default stream.
_CUDA_DEFAULT = 1
_PLAIN = "?bBhHiIlLqQefdFD"


class BorrowedArray(NamedTuple):
    view: View
    stream: int = 0  # in which the array's earlier work is queued
    may_stay_busy: bool = False  # its library frees and reads it in that stream too


class Library:
    """Any array, by the standard protocols. A call on such arrays has finished when it returns."""

    def borrow(self, name: str, array: Any, written: bool) -> BorrowedArray:
        if hasattr(array, "__dlpack_device__"):
            try:
                capsule = self._exported(array)
            except BufferError as error:
                raise TypeError(f"{name} cannot be lent by DLPack. Convert it: {error}") from None
            return BorrowedArray(View(name, capsule, written))
        interface = getattr(array, "__cuda_array_interface__", None)
        if interface is None:
            with contextlib.suppress(TypeError):
                array = memoryview(array)  # ctypes gives no strides, and nanobind needs them
            return BorrowedArray(View(name, array, written))
        return BorrowedArray(
            interfaces.view(name, interface, written, True), interface.get("stream") or 0
        )

    @staticmethod
    def _exported(array: Any) -> object:
        """The producer orders its work before the default stream, in which the call then runs."""
        streams = {DLPACK_CUDA: _CUDA_DEFAULT, DLPACK_MANAGED: _CUDA_DEFAULT, DLPACK_ROCM: 0}
        stream = streams.get(array.__dlpack_device__()[0])
        if hasattr(array, "sycl_queue"):
            array.sycl_queue.wait()
        try:
            return array.__dlpack__(stream=stream, max_version=(1, 0), copy=False)
        except TypeError:  # a producer from before DLPack 1.0
            return array.__dlpack__(stream=stream)

    def positions(self, like: Any, view: View) -> Any:
        """A new int64 array on the same device, as long as `like`."""
        if view.dlpack_type == DLPACK_CPU:
            return stdlib_array.array("q", [0]) * view.length()
        return DeviceArray(like, view)


class NumPy(Library):
    def borrow(self, name: str, array: Any, written: bool) -> BorrowedArray:
        dtype, flags = array.dtype, array.flags
        # The faster way counts strides in items, and knows few types.
        if dtype.char in _PLAIN and dtype.isbuiltin == 1 and flags.aligned and flags.c_contiguous:
            return BorrowedArray(View(name, array, written))
        return BorrowedArray(interfaces.view(name, array.__array_interface__, written, False))

    def positions(self, like: Any, view: View) -> Any:
        return sys.modules["numpy"].empty(view.length(), "int64")


class Masked(Library):
    def borrow(self, name: str, array: Any, written: bool) -> BorrowedArray:
        raise TypeError(f"{name} is a masked array, and its mask would be ignored. Fill it in.")


class CuPy(Library):
    def __init__(self) -> None:
        self._cupy = sys.modules["cupy"]
        self._default = 0 if self._cupy.cuda.runtime.is_hip else _CUDA_DEFAULT

    def borrow(self, name: str, array: Any, written: bool) -> BorrowedArray:
        # DLPack has neither records nor times, and counts strides in items.
        if array.dtype.char not in _PLAIN or not array.flags.c_contiguous:
            view = interfaces.view(name, array.__cuda_array_interface__, written, True)
        else:
            view = View(name, array.__dlpack__(stream=-1), written)
        stream = self._cupy.cuda.get_current_stream(array.device.id).ptr
        return BorrowedArray(view, stream or self._default, True)

    def positions(self, like: Any, view: View) -> Any:
        with like.device:
            return self._cupy.empty(view.length(), "int64")


class PyTorch(Library):
    def __init__(self) -> None:
        torch = self._torch = sys.modules["torch"]
        self._default = 0 if torch.version.hip else _CUDA_DEFAULT
        self._export = torch.utils.dlpack.to_dlpack
        # The public way takes longer than launching a kernel.
        self._stream = getattr(torch._C, "_cuda_getCurrentRawStream", None) or (
            lambda device: torch.cuda.current_stream(device).cuda_stream
        )

    def borrow(self, name: str, array: Any, written: bool) -> BorrowedArray:
        if array.requires_grad:
            raise ValueError(f"{name} requires a gradient, and none is recorded. Detach it.")
        if array.is_neg() or array.is_conj():
            raise ValueError(f"{name} is a lazily negated or conjugated view. Pass a clone.")
        try:
            capsule = self._export(array)
        except (RuntimeError, BufferError) as error:
            raise TypeError(f"{name} is not a dense tensor in memory: {error}") from None
        view = View(name, capsule, written)
        if array.is_cuda:
            return BorrowedArray(view, self._stream(view.device) or self._default, True)
        if view.dlpack_type == DLPACK_ONEAPI:
            self._torch.xpu.synchronize(array.device)
        return BorrowedArray(view)

    def positions(self, like: Any, view: View) -> Any:
        return like.new_empty(view.length(), dtype=self._torch.int64)


_KNOWN: tuple[tuple[str, str, type[Library]], ...] = (
    ("numpy.ma", "MaskedArray", Masked),
    ("numpy", "ndarray", NumPy),
    ("cupy", "ndarray", CuPy),
    ("torch", "Tensor", PyTorch),
)


@functools.lru_cache(maxsize=64)
def library_of(array_type: Any) -> Library:
    """Imports nothing: a library that made an array is loaded already."""
    for module, name, library in _KNOWN:
        if issubclass(array_type, getattr(sys.modules.get(module), name, ())):
            return library()
    return Library()
