"""sort_records and sort_records_copy, against a radix sort with a gather, and a comparator sort."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from suite.device import TYPES, Buffer, Device, struct
from suite.race import Case
from suite.report import DOUBLE_E, FLOAT_E
from suite.sorting import KEY, Contenders, RadixSort, in_place, series
from suite.sweep import KEYS, Sweep


class _Records(NamedTuple):
    size: int
    fields: tuple[tuple[int, str], ...]  # each key's offset and type
    order: str  # as record_peers.cpp names it
    by_comparator: str = ""  # the function in queue_peers.cpp


_BY_CELL = {f"{n} bytes by cell": _Records(n, ((12, "int32"),), "cell") for n in (20, 64, 256)}
_RECORDS = {
    FLOAT_E: _Records(20, ((4, "int32"), (8, "float32")), "material", "sort_by_material"),
    "by cell, surface": _Records(20, ((12, "int32"), (16, "int32")), "surface", "sort_by_cell"),
    DOUBLE_E: _Records(24, ((4, "int32"), (8, "float64")), "material", "sort_by_double"),
    **_BY_CELL,
}


def _comparator_sorts(device: Device, function: str, work: Buffer, keys: str) -> Contenders:
    call = partial(device.peer, function, work, work.shape[0])
    peers: Contenders = {f"{device.sort_name}, kept scratch": call(1)} if device.has_thrust else {}
    if not peers or keys == "uniform":
        peers[device.sort_name] = call(0)
    return peers


def _cases(copies: bool, variant: str, sweep: Sweep, device: Device, count: int) -> Iterator[Case]:
    size, fields, order, by_comparator = _RECORDS[variant]
    given, work, expected = (Buffer(device, "u1", count, size) for _ in range(3))
    keys = struct(KEY, *((offset, TYPES[dtype], 0, 0) for offset, dtype in fields))
    pairs = [Buffer(device, t, count) for t in ("u8" if order == "material" else "u4", "u4")]
    radix, function = RadixSort(device, pairs), f"records_{order}_{size}"
    if copies:
        kernel, arrays = "sort_records_copy", [work, given]
        by_hand = radix.peer(function, given, work, 0)
    else:
        kernel, arrays = "sort_records", [work]
        radix.memory.append(Buffer(device, "u1", count, size))
        by_hand = radix.peer(function, work, radix.memory[-1], 1)
    ours: Contenders = {"C": device.triarch(kernel, *arrays, count, size, keys, len(keys), None)}

    for shape, label in sweep.shapes(variant, count, materials=order == "material"):
        device.peer("fill_cells" if order == "cell" else "fill_queue", given, size, shape, count)()
        peers: Contenders = {f"{radix.name} and gather": by_hand}
        if by_comparator and not copies:
            peers.update(_comparator_sorts(device, by_comparator, work, KEYS[shape]))
        case = in_place(kernel, [given], [work], [expected], ours, peers, label)
        if copies:
            case.restore, case.restore_each_run = work.clear, False
        if device.has_thrust:
            case.facts["peer_scratch_bytes"] = radix.scratch_bytes() + sum(a.bytes for a in pairs)
        yield case


SERIES = {
    **series("sort_records", partial(_cases, False), ((n, r.size) for n, r in _RECORDS.items())),
    **series(
        "sort_records_copy", partial(_cases, True), ((n, r.size) for n, r in _BY_CELL.items())
    ),
}
