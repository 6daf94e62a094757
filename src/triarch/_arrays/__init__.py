"""Borrows the arrays of one call of triarch.kernels, and finds the stream that it must run in."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol, Union

from triarch import _kernels
from triarch._arrays.libraries import BorrowedArray, library_of

if TYPE_CHECKING:
    from typing_extensions import Buffer

__all__ = ["Array", "BorrowedArray", "borrow", "library_of", "scalar_of", "stream_for"]


class _DLPackArray(Protocol):
    def __dlpack_device__(self) -> Any: ...


class _CudaArray(Protocol):
    @property
    def __cuda_array_interface__(self) -> Any: ...


Array = Union[_DLPackArray, _CudaArray, "Buffer"]


def borrow(name: str, array: Any, written: bool = False) -> BorrowedArray:
    return library_of(array.__class__).borrow(name, array, written)


def scalar_of(value: Any) -> complex | None:
    """Python's number for any library's scalar, or array of no axes. None for all else."""
    if getattr(value, "ndim", None) == 0 and hasattr(value, "item"):
        if getattr(getattr(value, "dtype", None), "kind", "f") not in "biufc":
            return None
        value = value.item()
    return value if isinstance(value, (int, float, complex)) else None


def stream_for(*arrays: BorrowedArray) -> int:
    """The stream to work in. With 0 the call waits, and all earlier work on the arrays is done."""
    stream = arrays[0].stream
    for borrowed in arrays:
        if borrowed.stream != stream or not borrowed.may_stay_busy:
            break
    else:
        return stream
    for busy in {borrowed.stream: borrowed for borrowed in arrays if borrowed.stream}.values():
        _kernels.synchronize(busy.view, busy.stream)
    return 0
