"""sort, sort_pairs and argsort, against the vendor's radix sort and the array libraries."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from suite.device import TYPES, Buffer, Device, storage_of, struct
from suite.race import Case
from suite.report import FLOAT_E
from suite.sorting import KEY, Contenders, RadixSort, in_place, series
from suite.sweep import KEYS, Sweep


class _Keys(NamedTuple):
    type: str
    bits: int  # that vary
    value_size: int = 0
    descending: bool = False


def _size(key_type: str) -> int:
    return storage_of(key_type).itemsize


_EVERY_TYPE = {name: _Keys(name, 8 * _size(name)) for name in TYPES}
_NARROW = {"int64 below 2^20": _Keys("int64", 20)}
_ALONE = {
    **_EVERY_TYPE,
    **_NARROW,
    **{f"{t}, descending": _Keys(t, 8 * _size(t), 0, True) for t in ("uint32", "float64")},
}
_PAIRS = {
    **{name: _Keys(name, 8 * _size(name), 4) for name in ("uint8", "uint16")},
    **{f"with {bits} bits": _Keys("uint32", bits, 4) for bits in (16, 21, 32)},
    "uint32 with 8-byte values": _Keys("uint32", 32, 8),
    "uint64": _Keys("uint64", 64, 4),
    "uint64 with 8-byte values": _Keys("uint64", 64, 8),
    "float32": _Keys("float32", 32, 4),
    "float64": _Keys("float64", 64, 4),
}
_ARGSORTED = {
    **{t: k for t, k in _EVERY_TYPE.items() if t == "uint8" or not t.startswith(("uint", "int8"))},
    **_NARROW,
}
# The types of keys_alone.cpp.
_IN_RADIX_PEER = ("uint8", "uint16", "uint32", "uint64", "float32", "float64")


def _radix_peers(
    device: Device, keys: _Keys, work: list[Buffer]
) -> tuple[Contenders, dict[str, int]]:
    """The peers, and the facts of their case."""
    radix = RadixSort(device, work, keys.bits, keys.descending)
    function = f"pairs_{keys.type}_{keys.value_size}"
    peers: Contenders = {radix.name: radix.peer(function, 0)}
    if device.has_thrust and (keys.bits + 7) // 8 % 2:
        peers[f"{radix.name}, runtime's copy"] = radix.peer(function, 1)
    return peers, {"peer_scratch_bytes": radix.scratch_bytes()} if device.has_thrust else {}


def _pairs(variant: str, sweep: Sweep, device: Device, count: int) -> Iterator[Case]:
    keys = _PAIRS[variant]
    value_type = f"uint{8 * keys.value_size}"
    given, work, expected = (
        [Buffer(device, keys.type, count), Buffer(device, value_type, count)] for _ in range(3)
    )
    # Rising values show whether equal keys keep their order.
    rising = TYPES[value_type], KEYS.index("sorted"), count, 8 * keys.value_size
    device.peer("fill_keys", given[1], *rising)()
    limit = keys.bits % (8 * _size(keys.type))
    arguments = work[0], TYPES[keys.type], work[1], keys.value_size, count, limit
    ours: Contenders = {"C": device.triarch("sort_pairs", *arguments, None)}
    peers, facts = _radix_peers(device, keys, work)
    for shape, label in sweep.shapes(variant, count):
        device.peer("fill_keys", given[0], TYPES[keys.type], shape, count, keys.bits)()
        label["facts"].update(facts)
        yield in_place("sort_pairs", given, work, expected, ours, peers, label)


def _has_torch_sort(device: Device, key_type: str) -> bool:
    return bool(device.torch) and key_type not in ("uint16", "uint32", "uint64")


def _library_sorts(device: Device, keys: _Keys, work: Buffer) -> Contenders:
    peers: Contenders = {}
    if device.backend == "cpu" and keys.type != "bfloat16":
        array = work.native()[:: -1 if keys.descending else 1]
        peers["numpy.sort"] = array.sort
        peers["numpy.sort, stable"] = lambda: array.sort(kind="stable")
    if device.cupy and keys.type != "bfloat16" and not keys.descending:
        peers["cupy.sort"] = device.waited(work.in_cupy().sort)
    if _has_torch_sort(device, keys.type) and not (peers and device.backend == "cpu"):
        tensor = work.tensor()
        peers["torch.sort"] = device.waited(lambda: tensor.sort(descending=keys.descending)[0])
    return peers


def _alone(variant: str, sweep: Sweep, device: Device, count: int) -> Iterator[Case]:
    from triarch import kernels

    keys = _ALONE[variant]
    given, work, expected = (Buffer(device, keys.type, count) for _ in range(3))
    arguments = work, TYPES[keys.type], work.dtype.itemsize, count, int(keys.descending)
    ours: Contenders = {"C": device.triarch("sort_keys", *arguments, None)}
    peers = _library_sorts(device, keys, work)
    facts: dict[str, int] = {}
    if peers:
        array = work.in_cupy() if "cupy.sort" in peers else work.native()
        ours["Python"] = device.waited(lambda: kernels.sort(array, keys.descending))
    if keys.type in _IN_RADIX_PEER and device.backend != "cpu":
        radix_peers, facts = _radix_peers(device, keys, [work])
        peers.update(radix_peers)
    for shape, label in sweep.shapes(variant, count) if peers else ():
        device.peer("fill_keys", given, TYPES[keys.type], shape, count, keys.bits)()
        label["facts"].update(facts)
        yield in_place("sort", [given], [work], [expected], ours, peers, label)


def _library_argsorts(device: Device, keys: list[Buffer]) -> Contenders:
    peers: Contenders = {}
    if device.backend == "cpu" and keys[0].type != "bfloat16":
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
            peers["torch.argsort, twice"] = device.waited(two_sorts)
    if device.cupy and len(keys) == 1 and keys[0].type != "bfloat16":
        peers["cupy.argsort"] = device.waited(keys[0].in_cupy().argsort)
    return peers


def _argsort(variant: str, sweep: Sweep, device: Device, count: int) -> Iterator[Case]:
    from triarch import kernels

    types = ["int32", "float32"] if variant == FLOAT_E else [_ARGSORTED[variant].type]
    if types == ["bfloat16"] and not device.torch:
        return
    keys = [Buffer(device, key_type, count) for key_type in types]
    order, expected = Buffer(device, "i8", count), Buffer(device, "i8", count)
    described = struct(KEY, *((key.address, TYPES[key.type], 0, 0) for key in keys))
    ours: Contenders = {
        "C": device.triarch("argsort", order, TYPES["int64"], count, described, len(keys), None)
    }
    peers = _library_argsorts(device, keys)
    if peers:
        arrays = [key.native() for key in keys]
        ours["Python"] = device.waited(lambda: kernels.argsort(*arrays))

    def on_the_host() -> Any:
        return np.lexsort([key.read() for key in reversed(keys)])

    for shape, label in sweep.shapes(variant, count, materials=variant == FLOAT_E):
        if variant == FLOAT_E:
            device.peer("fill_queue_keys", *keys, shape, count)()
        else:
            bits = _ARGSORTED[variant].bits
            device.peer("fill_keys", keys[0], TYPES[types[0]], shape, count, bits)()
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


def _sizes(variants: dict[str, _Keys], more: int = 0) -> list[tuple[str, int]]:
    return [(name, _size(keys.type) + keys.value_size + more) for name, keys in variants.items()]


SERIES = {
    **series("sort", _alone, _sizes(_ALONE)),
    **series("sort_pairs", _pairs, _sizes(_PAIRS)),
    **series("argsort", _argsort, [*_sizes(_ARGSORTED, 8), (FLOAT_E, 16)]),
}
