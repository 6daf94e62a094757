"""Adapters that borrow each library's arrays without a copy, and find its stream and allocator."""

from __future__ import annotations

import array as stdlib_array
import contextlib
import functools
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, Optional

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

# A null stream makes libtriarch block, so CUDA's default stream goes by its other handle, 1.
_CUDA_DEFAULT = 1
_PLAIN = "?bBhHiIlLqQefdFD"


# An allocator takes a size in bytes. It returns the memory's address and the object that owns it,
# or None if it is out of memory.
Allocator = Callable[[int], Optional[tuple[int, object]]]


class BorrowedArray(NamedTuple):
    view: View
    stream: int = 0  # the stream in which the array's earlier work is queued
    may_stay_busy: bool = False  # whether its library also frees and reads it in that stream
    allocator: Allocator | None = None  # allocates on the array's device, for that stream


def _is_read_only(array: Any) -> bool:
    """Asks the array's other protocols, as DLPack before 1.0 has no read-only flag."""
    with contextlib.suppress(Exception):
        return memoryview(array).readonly
    with contextlib.suppress(Exception):
        return bool(array.__cuda_array_interface__["data"][1])
    return False


class Library:
    """The adapter for any array with a standard protocol. A call on such arrays is synchronous."""

    def borrow(self, name: str, array: Any, written: bool) -> BorrowedArray:
        if hasattr(array, "__dlpack_device__"):
            if written and _is_read_only(array):
                raise interfaces.read_only_error(name)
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
        """Returns a DLPack capsule whose data is ready in the default stream, which calls use."""
        streams = {DLPACK_CUDA: _CUDA_DEFAULT, DLPACK_MANAGED: _CUDA_DEFAULT, DLPACK_ROCM: 0}
        stream = streams.get(array.__dlpack_device__()[0])
        if hasattr(array, "sycl_queue"):
            array.sycl_queue.wait()
        try:
            return array.__dlpack__(stream=stream, max_version=(1, 0), copy=False)
        except TypeError:  # a producer from before DLPack 1.0
            return array.__dlpack__(stream=stream)

    def positions(self, like: Any, view: View) -> Any:
        """Returns a new int64 array with the device and the length of `like`."""
        if view.dlpack_type == DLPACK_CPU:
            return stdlib_array.array("q", [0]) * view.length()
        return DeviceArray(like, view)

    def note_write(self, array: Any) -> None:
        """Tells the library that outside code has written to its array, if it needs to know."""

    def free_cache(self, array: Any) -> None:
        """Returns the library's cached memory to the array's device."""


class Jax(Library):
    def borrow(self, name: str, array: Any, written: bool) -> BorrowedArray:
        if written:
            raise ValueError(
                f"{name} is a JAX array, which must never change, and the call writes it. Index it "
                "by the result of argsort, or pass a copy in another library."
            )
        return super().borrow(name, array, written)


class NumPy(Library):
    def borrow(self, name: str, array: Any, written: bool) -> BorrowedArray:
        dtype, flags = array.dtype, array.flags
        # Passing the array directly is faster, but counts strides in items and knows few types.
        if dtype.char in _PLAIN and dtype.isbuiltin == 1 and flags.aligned and flags.c_contiguous:
            return BorrowedArray(View(name, array, written))
        if written and dtype.names:
            interfaces.require_whole_records(name, array)
        interface = interfaces.with_type(array.__array_interface__, dtype)
        return BorrowedArray(interfaces.view(name, interface, written, False))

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
            view = interfaces.view(name, self._interface(array), written, True)
        else:
            view = View(name, array.__dlpack__(stream=-1), written)
        stream = self._cupy.cuda.get_current_stream(array.device.id).ptr
        allocator = functools.partial(self._allocate, array.device)
        return BorrowedArray(view, stream or self._default, True, allocator)

    @staticmethod
    def _interface(array: Any) -> dict[str, Any]:
        """Builds the interface by hand, as CuPy 13 for ROCm has no __cuda_array_interface__."""
        dtype, data = array.dtype, (array.data.ptr, False)
        interface = {"shape": array.shape, "strides": array.strides, "data": data}
        return interfaces.with_type(
            {**interface, "typestr": dtype.str, "descr": dtype.descr}, dtype
        )

    def _allocate(self, device: Any, size: int) -> tuple[int, object] | None:
        try:
            with device:
                memory = self._cupy.cuda.alloc(size)
        except MemoryError:
            return None
        return memory.ptr, memory

    def free_cache(self, array: Any) -> None:
        with array.device:
            self._cupy.get_default_memory_pool().free_all_blocks()

    def positions(self, like: Any, view: View) -> Any:
        with like.device:
            return self._cupy.empty(view.length(), "int64")


class PyTorch(Library):
    def __init__(self) -> None:
        torch = self._torch = sys.modules["torch"]
        self._default = 0 if torch.version.hip else _CUDA_DEFAULT
        self._export = torch.utils.dlpack.to_dlpack
        self._forward = torch.autograd.forward_ad
        self._allocator = functools.cache(self._allocator_for)
        # The public current_stream() takes longer than launching a kernel.
        self._stream = getattr(torch._C, "_cuda_getCurrentRawStream", None) or (
            lambda device: torch.cuda.current_stream(device).cuda_stream
        )

    def borrow(self, name: str, array: Any, written: bool) -> BorrowedArray:
        if array.requires_grad:
            raise ValueError(f"{name} requires a gradient, and none is recorded. Detach it.")
        # Outside forward-mode differentiation the level is -1, and unpacking would only take time.
        may_be_dual = getattr(self._forward, "_current_level", 0) >= 0
        if may_be_dual and self._forward.unpack_dual(array).tangent is not None:
            raise ValueError(f"{name} has a tangent, and no derivative is recorded. Detach it.")
        if array.is_neg() or array.is_conj():
            raise ValueError(f"{name} is a lazily negated or conjugated view. Pass a clone.")
        try:
            capsule = self._export(array)
        except (RuntimeError, BufferError) as error:
            raise TypeError(f"{name} is not a dense tensor in memory: {error}") from None
        view = View(name, capsule, written)
        if array.is_cuda:
            stream = self._stream(view.device) or self._default
            return BorrowedArray(view, stream, True, self._allocator(array.device))
        if view.dlpack_type == DLPACK_ONEAPI:
            self._torch.xpu.synchronize(array.device)
        return BorrowedArray(view)

    def positions(self, like: Any, view: View) -> Any:
        return like.new_empty(view.length(), dtype=self._torch.int64)

    def _allocator_for(self, device: Any) -> Allocator:
        storage = self._torch.UntypedStorage

        def allocate(size: int) -> tuple[int, object] | None:
            try:
                memory = storage(size, device=device)
            except self._torch.cuda.OutOfMemoryError:
                return None
            return memory.data_ptr(), memory

        return allocate

    def note_write(self, array: Any) -> None:
        """Bumps the tensor's version, so autograd refuses what it saved of it or of its views."""
        if not array.is_inference():
            self._torch.autograd.graph.increment_version(array)

    def free_cache(self, array: Any) -> None:
        if array.is_cuda:
            self._torch.cuda.empty_cache()


_KNOWN: tuple[tuple[str, str, type[Library]], ...] = (
    ("numpy.ma", "MaskedArray", Masked),
    ("numpy", "ndarray", NumPy),
    ("cupy", "ndarray", CuPy),
    ("torch", "Tensor", PyTorch),
)


@functools.lru_cache(maxsize=64)
def library_of(array_type: Any) -> Library:
    """Returns the adapter for an array type. It imports nothing, as the library is loaded."""
    for module, name, library in _KNOWN:
        if issubclass(array_type, getattr(sys.modules.get(module), name, ())):
            return library()
    return Jax() if array_type.__module__.partition(".")[0] in ("jax", "jaxlib") else Library()
