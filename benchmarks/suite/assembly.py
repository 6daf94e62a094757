"""scatter_add and ScatterPlan against atomics, wave-combining and the array libraries."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from functools import partial

import numpy as np

from suite.device import TYPES, Buffer, Device
from suite.race import Case
from suite.sweep import Series, Sweep

INT32, FLOAT64 = TYPES["int32"], TYPES["float64"]
_RUNS, _RANDOM, _POWER_LAW, _MESH = range(4)  # Pattern, of inputs.cpp
_WIDTHS = {
    "runs of 3": (1, 3, 9),
    "runs of 64": (3,),
    "mesh": (1,),
    "power law": (1, 3),
    "16 cells": (3,),
    "4,096 cells": (1, 3),
    "100,000 cells": (1,),
    "random": (1, 9),
}


def _index(device: Device, name: str, sweep: Sweep) -> tuple[Buffer, int]:
    """The indices, and the rows that they add into."""
    count = sweep.scaled(1 << (21 if device.backend == "cpu" else 24))
    cells = (count + 2) // 3
    pattern, rows, length = {
        "runs of 3": (_RUNS, cells, 3),
        "runs of 64": (_RUNS, (count + 63) // 64, 64),
        "mesh": (_MESH, cells, round(cells ** (1 / 3))),
        "power law": (_POWER_LAW, sweep.scaled(1_000_000), 0),
        "16 cells": (_RANDOM, 16, 0),
        "4,096 cells": (_RANDOM, 4096, 0),
        "100,000 cells": (_RANDOM, 100_000, 0),
        "random": (_RANDOM, cells, 0),
    }[name]
    index = Buffer(device, "i4", count)
    device.peer("fill_index", index, count, pattern, rows, length)()
    return index, rows


def _case(device: Device, name: str, index: Buffer, rows: int, width: int) -> Case:
    from triarch import kernels

    (count,) = index.shape
    values = Buffer(device, "f8", count, width)
    # Whole numbers, so that a sum in any order is exact.
    device.peer("fill_levels", values, count * width, 1, 199, -99.0, 1.0)()
    out, expected = Buffer(device, "f8", rows, width), Buffer(device, "f8", rows, width)
    expected.clear()
    device.peer("plain_atomics", expected, index, values, count, width)()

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

    device.release_scratch()
    return Case(
        "scatter_add",
        f"{name}, width {width}",
        index.bytes + values.bytes + 2 * out.bytes,
        ours,
        peers,
        lambda _, __: expected.matches(out),
        out.clear,
        facts={"count": count, "rows": rows},
    )


def _cases(name: str, sweep: Sweep, device: Device) -> Iterator[Case]:
    index, rows = _index(device, name, sweep)
    for width in _WIDTHS[name]:
        yield _case(device, name, index, rows, width)


SERIES: dict[str, Series] = {f"scatter_add: {name}": partial(_cases, name) for name in _WIDTHS}
