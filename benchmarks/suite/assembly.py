"""scatter_add and ScatterPlan against atomics, wave-combining and the array libraries."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from suite.device import FLOAT64, INT32, Buffer, Device
from suite.race import Case


def _case(device: Device, name: str, pattern: NDArray[Any], rows: int, width: int) -> Case:
    from triarch import kernels

    count = len(pattern)
    # Whole numbers, so that a sum in any order is exact.
    numbers = np.random.default_rng(width).integers(-99, 99, (count, width), "i1").astype("f8")
    expected = np.stack([np.bincount(pattern, column, rows) for column in numbers.T], axis=1)
    index, values = Buffer(device, pattern), Buffer(device, numbers)
    out, zeros = Buffer(device, expected), Buffer(device, np.zeros_like(expected))

    plan = ctypes.c_void_p()
    device.triarch("scatter_plan_create", ctypes.byref(plan), rows, index, INT32, count, None)()
    device.destroy_with(out, plan)
    arguments = out, rows, index, INT32, values, FLOAT64, count, width
    ours = {
        "C, unchecked": device.triarch("scatter_add", *arguments, 1, None),
        "C, checked": device.triarch("scatter_add", *arguments, 0, None),
        "C, planned": device.triarch(
            "scatter_plan_add", plan, out, rows, values, FLOAT64, count, width, None
        ),
    }
    peers = {
        "plain atomics": device.peer("plain_atomics", out, index, values, count, width),
        "wave-combining": device.peer("wave_combining", out, index, values, count, width),
    }
    if device.backend == "cpu" or device.torch:
        to, at, of = out.native(), index.native(), values.native()
        planned = kernels.ScatterPlan(at, rows)
        ours["Python, unchecked"] = device.waited(
            lambda: kernels.scatter_add(to, at, of, check=False)
        )
        ours["Python, checked"] = device.waited(lambda: kernels.scatter_add(to, at, of))
        ours["Python, planned"] = device.waited(lambda: planned.add(to, of))
    if device.backend == "cpu":
        flat = (to[:, 0], of[:, 0]) if width == 1 else (to, of)
        peers["numpy.add.at"] = lambda: np.add.at(flat[0], at, flat[1])
    if device.torch:
        sums, where, terms = (array.tensor().squeeze(-1) for array in (out, index, values))
        peers["index_add_"] = device.waited(lambda: sums.index_add_(0, where, terms))

    return Case(
        "scatter_add",
        f"{name}, width {width}",
        index.bytes + values.bytes + 2 * out.bytes,
        ours,
        peers,
        lambda _, __: np.array_equal(out.read(), expected),
        out.copier(zeros),
    )


def cases(device: Device, scale: float) -> Iterator[Case]:
    count = max(64, int((1 << (21 if device.backend == "cpu" else 24)) * scale))
    ramp, random = np.arange(count, dtype="i4"), np.random.default_rng(count)
    cells = (count + 2) // 3
    for name, pattern, rows, widths in (
        ("runs of 3", ramp // 3, cells, (1, 3, 9)),
        ("runs of 64", ramp // 64, (count + 63) // 64, (3,)),
        ("random", random.integers(cells, size=count, dtype="i4"), cells, (1, 9)),
        ("16 cells", random.integers(16, size=count, dtype="i4"), 16, (3,)),
    ):
        for width in widths:
            yield _case(device, name, pattern, rows, width)
