"""Borrows the arrays of one call of triarch.kernels, and finds the stream that it must run in."""

from __future__ import annotations

from typing import Any

from triarch import _kernels
from triarch.arrays.libraries import Loan, library_of

__all__ = ["Loan", "borrow", "library_of", "stream_for"]


def borrow(name: str, array: Any, written: bool = False) -> Loan:
    return library_of(array.__class__).lend(name, array, written)


def stream_for(*loans: Loan) -> int:
    """The stream to work in. With 0 the call waits, and all earlier work on the arrays is done."""
    stream = loans[0].stream
    for loan in loans:
        if loan.stream != stream or not loan.may_stay_busy:
            break
    else:
        return stream
    for busy in {loan.stream: loan for loan in loans if loan.stream}.values():
        _kernels.synchronize(busy.view, busy.stream)
    return 0
