"""scatter_add and ScatterPlan against atomics, wave-combining and the array libraries."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from suite.device import TYPES, Buffer, Device
from suite.race import Case
from suite.sweep import Series, Sweep

INT32 = TYPES["int32"]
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

# Rows of floats, as in tallies and graphs. Each row gets 16 contributions on average.
_FLOAT_PATTERNS = {"random": _RANDOM, "power law": _POWER_LAW}
_FLOAT_WIDTHS = (1, 5, 16, 64, 256)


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


def _case(device: Device, name: str, index: Buffer, rows: int, width: int, dtype: str) -> Case:
    from triarch import kernels

    (count,) = index.shape
    values = Buffer(device, dtype, count, width)
    # Whole numbers, so that a sum in any order is exact.
    suffix = "" if dtype == "float64" else "_of_floats"
    device.peer(f"fill_levels{suffix}", values, count * width, 1, 199, -99.0, 1.0)()
    out, expected = Buffer(device, dtype, rows, width), Buffer(device, dtype, rows, width)
    expected.clear()
    device.peer(f"plain_atomics{suffix}", expected, index, values, count, width)()

    plan = ctypes.c_void_p()
    device.triarch("scatter_plan_create", ctypes.byref(plan), rows, index, INT32, count, None)()
    device.destroy_with(out, plan)
    arguments = out, rows, index, INT32, values, TYPES[dtype], count, width
    ours = {
        "C, unchecked": device.triarch("scatter_add", *arguments, 1, None),
        "C, checked": device.triarch("scatter_add", *arguments, 0, None),
        "C, planned": device.triarch(
            "scatter_plan_add", plan, out, rows, values, TYPES[dtype], count, width, None
        ),
    }
    simple = out, index, values, count, width
    peers: dict[str, Callable[[], Any]] = {
        "plain atomics": device.peer(f"plain_atomics{suffix}", *simple)
    }
    if dtype == "float64":
        peers["wave-combining"] = device.peer("wave_combining", *simple)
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
        if width == 1:
            peers["numpy.bincount"] = lambda: np.add(
                flat[0], np.bincount(at, flat[1], rows), out=flat[0]
            )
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
        seconds=0.1,
        facts={"count": count, "rows": rows},
    )


def _cases(name: str, sweep: Sweep, device: Device) -> Iterator[Case]:
    index, rows = _index(device, name, sweep)
    for width in _WIDTHS[name]:
        yield _case(device, name, index, rows, width, "float64")


def _float_cases(name: str, sweep: Sweep, device: Device) -> Iterator[Case]:
    most, most_numbers = (1 << 21, 1 << 23) if device.backend == "cpu" else (1 << 24, 1 << 30)
    for width in _FLOAT_WIDTHS:
        count = sweep.scaled(min(most, most_numbers // width))
        index, rows = Buffer(device, "i4", count), (count + 15) // 16
        device.peer("fill_index", index, count, _FLOAT_PATTERNS[name], rows, 0)()
        yield _case(device, f"floats, {name}", index, rows, width, "float32")


SERIES: dict[str, Series] = {
    **{f"scatter_add: {name}": partial(_cases, name) for name in _WIDTHS},
    **{f"scatter_add: floats, {name}": partial(_float_cases, name) for name in _FLOAT_PATTERNS},
}
