"""The three sorts. Each contender must give the very bits that the first peer gives."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from suite.device import TYPES, Buffer, Device, struct
from suite.race import Case, in_turn
from suite.report import DOUBLE_E, FLOAT_E
from suite.sweep import KEYS, Series, Sweep

Contenders = dict[str, Callable[[], Any]]
_KEY = "u8,i4,i4,u8"  # triarch_key and triarch_key_array

# The item's size, the peer, and each key's offset and type.
_QUEUES = {
    FLOAT_E: (20, "sort_by_material", ((4, "int32"), (8, "float32"))),
    "by cell, surface": (20, "sort_by_cell", ((12, "int32"), (16, "int32"))),
    DOUBLE_E: (24, "sort_by_double", ((4, "int32"), (8, "float64"))),
}
# The key's type, its bits, and the value's size.
_PAIRS = {
    **{f"with {bits} bits": ("uint32", bits, 4) for bits in (16, 21, 32)},
    "uint32 with 8-byte values": ("uint32", 32, 8),
    "uint64": ("uint64", 64, 4),
    "uint64 with 8-byte values": ("uint64", 64, 8),
    "float32": ("float32", 32, 4),
    "float64": ("float64", 64, 4),
}


def _in_place(
    kernel: str,
    given: list[Buffer],
    work: list[Buffer],
    expected: list[Buffer],
    ours: Callable[[], None],
    peers: Contenders,
    label: dict[str, Any],
) -> Case:
    restore = in_turn(*map(Buffer.copier, work, given))
    in_turn(restore, next(iter(peers.values())), *map(Buffer.copier, expected, work))()
    return Case(
        kernel,
        least_bytes=2 * sum(array.bytes for array in work),
        ours={"C": ours},
        peers=peers,
        is_right=lambda _, __: all(map(Buffer.matches, expected, work)),
        restore=restore,
        restore_each_run=True,
        **label,
    )


def _records(variant: str, sweep: Sweep, device: Device, count: int) -> Iterator[Case]:
    size, peer, fields = _QUEUES[variant]
    given, work, expected = (Buffer(device, "u1", count, size) for _ in range(3))
    keys = struct(_KEY, *((offset, TYPES[dtype], 0, 0) for offset, dtype in fields))
    ours = device.triarch("sort_records", work, count, size, keys, 2, None)
    kept, kept_bytes = f"{device.sort_name}, kept scratch", ctypes.c_size_t()
    for shape, label in sweep.shapes(variant, count, materials="material" in variant):
        device.peer("fill_queue", given, size, shape, count)()
        peers = {kept: device.peer(peer, work, count, 1)} if device.has_thrust else {}
        if not peers or KEYS[shape] == "uniform":
            peers[device.sort_name] = device.peer(peer, work, count, 0)
        case = _in_place("sort_records", [given], [work], [expected], ours, peers, label)
        if device.has_thrust:
            device.peer("kept_bytes", ctypes.byref(kept_bytes))()
            case.facts["peer_scratch_bytes"] = kept_bytes.value
        yield case


def _pairs(variant: str, sweep: Sweep, device: Device, count: int) -> Iterator[Case]:
    dtype, bits, value_size = _PAIRS[variant]
    value_type = f"uint{8 * value_size}"
    given, work, expected, spare = (
        [Buffer(device, dtype, count), Buffer(device, value_type, count)] for _ in range(4)
    )
    # Rising values show whether equal keys keep their order.
    rising = TYPES[value_type], KEYS.index("sorted"), count, 8 * value_size
    device.peer("fill_keys", given[1], *rising)()
    some_bits = bits if bits < 8 * work[0].dtype.itemsize else 0
    arguments = work[0], TYPES[dtype], work[1], value_size, count, some_bits
    ours = device.triarch("sort_pairs", *arguments, None)

    # Pairs, of pairs.hpp. Its first call sizes the scratch.
    job = np.array([*(array.address for array in work + spare), 0, 0, count, bits], "u8")
    peer = partial(device.peer, f"pairs_{dtype}_{value_size}", job)
    peer(0)()
    scratch = Buffer(device, "u1", int(job[5]))
    job[4] = scratch.address
    name = {"cuda": "CUB", "hip": "rocPRIM"}.get(device.backend, "sort_by_key")
    peers = {name: peer(0)}
    if device.has_thrust and (bits + 7) // 8 % 2:
        peers[f"{name}, runtime's copy"] = peer(1)

    for shape, label in sweep.shapes(variant, count):
        device.peer("fill_keys", given[0], TYPES[dtype], shape, count, bits)()
        case = _in_place("sort_pairs", given, work, expected, ours, peers, label)
        if device.has_thrust:
            case.facts["peer_scratch_bytes"] = sum(array.bytes for array in (scratch, *spare))
        yield case


def _argsort_peers(device: Device, keys: list[Buffer]) -> Contenders:
    peers: Contenders = {}
    if device.backend == "cpu":
        arrays = [key.native() for key in reversed(keys)]
        if len(keys) == 1:
            peers["numpy.argsort"] = lambda: np.argsort(arrays[0], kind="stable")
        else:
            peers["numpy.lexsort"] = lambda: np.lexsort(arrays)
    if device.torch:
        major, minor = keys[0].tensor(), keys[-1].tensor()

        def two_sorts() -> Any:
            by_minor = minor.argsort(stable=True)
            return by_minor[major[by_minor].argsort(stable=True)]

        if len(keys) == 1:
            peers["torch.argsort"] = device.waited(lambda: major.argsort(stable=True))
        else:
            peers["two stable torch sorts"] = device.waited(two_sorts)
    return peers


def _argsort(variant: str, sweep: Sweep, device: Device, count: int) -> Iterator[Case]:
    from triarch import kernels

    dtypes = ["int32", "float32"] if variant == FLOAT_E else [variant]
    keys = [Buffer(device, dtype, count) for dtype in dtypes]
    order, expected = Buffer(device, "i8", count), Buffer(device, "i8", count)
    described = struct(_KEY, *((key.address, TYPES[key.dtype.name], 0, 0) for key in keys))
    ours = {
        "C": device.triarch("argsort", order, TYPES["int64"], count, described, len(keys), None)
    }
    peers = _argsort_peers(device, keys)
    if peers:
        arrays = [key.native() for key in keys]
        ours["Python"] = device.waited(lambda: kernels.argsort(*arrays))

    def on_the_host() -> Any:
        return np.lexsort([key.read() for key in reversed(keys)])

    for shape, label in sweep.shapes(variant, count, materials=variant == FLOAT_E):
        if variant == FLOAT_E:
            device.peer("fill_queue_keys", *keys, shape, count)()
        else:
            bits = 8 * keys[0].dtype.itemsize
            device.peer("fill_keys", keys[0], TYPES[variant], shape, count, bits)()
        expected.copier(next(iter(peers.values()), on_the_host)())()
        yield Case(
            "argsort",
            least_bytes=sum(array.bytes for array in (order, *keys)),
            ours=ours,
            peers=peers,
            is_right=lambda _, got: expected.matches(order if got is None else got),
            restore=order.clear,
            **label,
        )


def _at_each_size(
    cases: Callable[..., Iterator[Case]], variant: str, sweep: Sweep, device: Device
) -> Iterator[Case]:
    for count in sweep.counts(device):
        device.release_scratch()
        yield from cases(variant, sweep, device, count)


def _series(kernel: str, cases: Callable[..., Iterator[Case]], *variants: str) -> dict[str, Series]:
    return {f"{kernel}: {name}": partial(_at_each_size, cases, name) for name in variants}


SERIES = {
    **_series("sort_records", _records, *_QUEUES),
    **_series("sort_pairs", _pairs, *_PAIRS),
    **_series("argsort", _argsort, "int32", "float32", "int64", "float64", FLOAT_E),
}
