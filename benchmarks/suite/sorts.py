"""The three sorts, on a particle queue's keys and on an SPH code's cells."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from suite.device import FLOAT32, INT32, INT64, UINT32, Buffer, Device, struct
from suite.race import Case
from suite.report import amount


def _queue(count: int) -> NDArray[Any]:
    """As in sort_queue.cpp."""
    random = np.random.default_rng(count)
    queue = np.zeros(count, "i4,i4,f4,i4,i4")
    queue["f0"], queue["f1"] = np.arange(count), random.integers(12, size=count)
    queue["f2"] = np.exp(random.uniform(np.log(1e-5), np.log(2e7), count))
    queue["f2"][::10] = queue["f2"][random.integers(count, size=len(queue[::10]))]
    return queue


def _argsort(device: Device, queue: NDArray[Any], expected: NDArray[Any]) -> Case:
    from triarch import kernels

    count = len(queue)
    material, energy = (Buffer(device, queue[name].copy()) for name in ("f1", "f2"))
    order = Buffer(device, np.zeros(count, "i8"))
    keys = struct("u8,i4,i4,u8", (material.address, INT32, 0, 0), (energy.address, FLOAT32, 0, 0))
    ours = {"C": device.triarch("argsort", order, INT64, count, keys, 2, None)}
    peers = {}
    if device.backend == "cpu" or device.torch:
        first, second = material.native(), energy.native()
        ours["Python"] = device.waited(lambda: kernels.argsort(first, second))
    if device.backend == "cpu":
        peers["numpy.lexsort"] = lambda: np.lexsort((second, first))
    if device.torch:
        major, minor = material.tensor(), energy.tensor()

        def two_sorts() -> Any:
            by_minor = minor.argsort(stable=True)
            return by_minor[major[by_minor].argsort(stable=True)]

        peers["two stable torch sorts"] = device.waited(two_sorts)

    def is_right(_: str, result: Any, _alive: object = (material, energy)) -> bool:
        result = order.read() if result is None else result
        return np.array_equal(result.cpu() if hasattr(result, "cpu") else result, expected)

    return Case("argsort", f"{amount(count)} by material, E", 16 * count, ours, peers, is_right)


def _sort_records(device: Device, queue: NDArray[Any], expected: NDArray[Any]) -> Case:
    count, wanted = len(queue), queue[expected]
    given, work = Buffer(device, queue), Buffer(device, queue)
    keys = struct("u8,i4,i4,u8", (4, INT32, 0, 0), (8, FLOAT32, 0, 0))

    def is_right(name: str, _: Any) -> bool:
        got, fields = work.read(), ["f0", "f1", "f2"] if name == "C" else ["f1", "f2"]
        return all(np.array_equal(got[field], wanted[field]) for field in fields)

    return Case(
        "sort_records",
        f"{amount(count)} by material, E",
        2 * work.bytes,
        {"C": device.triarch("sort_records", work, count, 20, keys, 2, None)},
        {device.sort_name: device.peer("sort_queue", work, count)},
        is_right,
        work.copier(given),
        restore_each_run=True,
    )


def _sort_pairs(device: Device, count: int) -> Case:
    cells = np.random.default_rng(count).integers(1 << 16, size=count, dtype="u4")
    expected = np.argsort(cells.astype("u2"), kind="stable")
    start = [cells, np.arange(count, dtype="u4")]
    keys, values = (Buffer(device, array) for array in start)
    copiers = [to.copier(Buffer(device, array)) for to, array in zip((keys, values), start)]

    def restore() -> None:
        for copy in copiers:
            copy()

    def is_right(name: str, _: Any) -> bool:
        got, ids = keys.read(), values.read()
        paired = np.array_equal(ids, expected) if name == "C" else np.array_equal(cells[ids], got)
        return paired and np.array_equal(got, cells[expected])

    return Case(
        "sort_pairs",
        f"{amount(count)} with 16 bits",
        16 * count,
        {"C": device.triarch("sort_pairs", keys, UINT32, values, 4, count, 16, None)},
        {"sort_by_key": device.peer("sort_by_key", keys, values, count)},
        is_right,
        restore,
        restore_each_run=True,
    )


def cases(device: Device, scale: float) -> Iterator[Case]:
    for size in (2_000_000,) if device.backend == "cpu" else (2_000_000, 20_000_000):
        queue = _queue(max(2, int(size * scale)))
        # Positive floats are ordered as their bits are.
        packed = queue["f1"].astype("u8") << 32 | queue["f2"].copy().view("u4")
        expected = np.argsort(packed, kind="stable")
        yield _argsort(device, queue, expected)
        yield _sort_records(device, queue, expected)
        yield _sort_pairs(device, len(queue))
