"""A kernel for the arrays of NumPy, CuPy and PyTorch."""

from __future__ import annotations

import sys
from typing import Any

from my_project import _core

backend: str = _core.backend


def axpy(a: float, x: Any, y: Any) -> Any:
    """Returns a * x + y, for contiguous float32 vectors of one library.

    Device arrays are not copied. The work is queued in that library's current stream.
    """
    name = type(x).__module__.partition(".")[0]
    if name not in ("numpy", "cupy", "torch") or type(y) is not type(x):
        raise TypeError("x and y must both be arrays of NumPy, of CuPy or of PyTorch")
    library = sys.modules[name]
    if name == "torch" and (x.requires_grad or y.requires_grad):
        raise ValueError("axpy has no gradient: detach() the tensors first")
    out = library.empty_like(x)
    if name == "cupy":
        with x.device:
            _queue(a, x, y, out, library.cuda.get_current_stream().ptr)
    elif name == "torch" and x.is_cuda:
        with library.cuda.device(x.device):
            _queue(a, x, y, out, library.cuda.current_stream().cuda_stream)
    elif name == "torch" and x.is_xpu:
        _core.axpy(a, x, y, out, library.xpu.current_stream(x.device).sycl_queue)
    else:
        _core.axpy(a, x, y, out, 0)
    return out


def _queue(a: float, x: Any, y: Any, out: Any, stream: int) -> None:
    # To DLPack, -1 means that no other stream need wait for the array.
    _core.axpy(a, *(array.__dlpack__(stream=-1) for array in (x, y, out)), stream)
