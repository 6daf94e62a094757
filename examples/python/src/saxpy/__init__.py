"""saxpy(a, x, y) gives a * x + y, worked out on `backend`."""

from saxpy._saxpy import backend, saxpy

__all__ = ["backend", "saxpy"]
