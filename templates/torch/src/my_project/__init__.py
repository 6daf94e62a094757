"""An operator for PyTorch, which works under autograd and torch.compile."""

from __future__ import annotations

import importlib.util
from typing import Any

import torch

torch.ops.load_library(importlib.util.find_spec("my_project._ops").origin)

backend: str = torch.ops.my_project.backend()
# The kind of device whose tensors the operator takes.
device = {"cuda": "cuda", "hip": "cuda", "sycl": "xpu", "cpu": "cpu"}[backend]


def axpy(a: float, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    """Returns a * x + y, for float32 tensors of one shape. It runs in the current stream."""
    return torch.ops.my_project.axpy(a, x, y)


@torch.library.register_fake("my_project::axpy")
def _result_like(a: float, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    """Tells torch.compile the result's shape, type and layout."""
    return torch.empty_like(x, memory_format=torch.contiguous_format)


def _save(ctx: Any, inputs: tuple[Any, ...], output: torch.Tensor) -> None:
    ctx.a = inputs[0]


def _backward(ctx: Any, gradient: torch.Tensor) -> tuple[None, torch.Tensor, torch.Tensor]:
    return None, ctx.a * gradient, gradient


torch.library.register_autograd("my_project::axpy", _backward, setup_context=_save)
