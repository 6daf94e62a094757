"""Borrows the arrays of one call of triarch.kernels, and finds its stream and its allocator."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol, Union

from triarch import _kernels
from triarch._arrays.libraries import Allocator, BorrowedArray, library_of

if TYPE_CHECKING:
    from typing_extensions import Buffer

__all__ = [
    "Array",
    "BorrowedArray",
    "borrow",
    "library_of",
    "note_writes",
    "scalar_of",
    "where_for",
]


class _DLPackArray(Protocol):
    def __dlpack_device__(self) -> Any: ...


class _CudaArray(Protocol):
    @property
    def __cuda_array_interface__(self) -> Any: ...


Array = Union[_DLPackArray, _CudaArray, "Buffer"]


def borrow(name: str, array: Any, written: bool = False) -> BorrowedArray:
    return library_of(array.__class__).borrow(name, array, written)


def scalar_of(value: Any) -> complex | None:
    """Converts any library's scalar or 0-D array to a Python number. Returns None otherwise."""
    if getattr(value, "ndim", None) == 0 and hasattr(value, "item"):
        if getattr(getattr(value, "dtype", None), "kind", "f") not in "biufc":
            return None
        value = value.item()
    return value if isinstance(value, (int, float, complex)) else None


def _stream_for(arrays: Sequence[BorrowedArray]) -> int:
    """Returns the stream for the call, or 0 for a blocking call after the arrays' work is done."""
    stream = arrays[0].stream
    for borrowed in arrays:
        if borrowed.stream != stream or not borrowed.may_stay_busy:
            break
    else:
        return stream
    for busy in {borrowed.stream: borrowed for borrowed in arrays if borrowed.stream}.values():
        _kernels.synchronize(busy.view, busy.stream)
    return 0


def where_for(*arrays: BorrowedArray) -> tuple[int, Allocator | None]:
    """Returns the call's stream, and the allocator of the first array that has one."""
    for borrowed in arrays:
        if borrowed.allocator:
            return _stream_for(arrays), borrowed.allocator
    return _stream_for(arrays), None


def note_writes(*arrays: Any) -> None:
    """Tells each array's library that a call has changed the array."""
    for array in arrays:
        library_of(array.__class__).note_write(array)
