"""What the sorts' cases share. Each contender must give the very bits that the first peer gives."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from suite.device import Buffer, Device
from suite.race import Case, in_turn
from suite.sweep import Series, Sweep

Contenders = dict[str, Callable[[], Any]]
Cases = Callable[[str, Sweep, Device, int], Iterator[Case]]
KEY = "u8,i4,i4,u8"  # triarch_key and triarch_key_array


class RadixSort:
    """The vendor's radix sort of the keys and values in `arrays`, with the memory that it keeps."""

    def __init__(
        self, device: Device, arrays: list[Buffer], bits: int = 0, descending: bool = False
    ) -> None:
        self._device = device
        self.name = {"cuda": "CUB", "hip": "rocPRIM"}.get(device.backend, "sort_by_key")
        self.memory = [Buffer(device, array.type, *array.shape) for array in arrays]
        given, spare = ([group[0].address, group[-1].address] for group in (arrays, self.memory))
        # Pairs, of pairs.hpp.
        self._job = np.array([*given, *spare, 0, 0, arrays[0].shape[0], bits, descending], "u8")

    def peer(self, function: str, *arguments: Any) -> Callable[[], None]:
        call = self._device.peer(function, self._job, *arguments)
        vars(call)["memory"] = self.memory  # which must live as long
        if not self._job[4]:
            call()  # which only sizes the scratch
            self.memory.append(Buffer(self._device, "u1", int(self._job[5])))
            self._job[4] = self.memory[-1].address
        return call

    def scratch_bytes(self) -> int:
        return sum(array.bytes for array in self.memory)


def in_place(
    kernel: str,
    given: list[Buffer],
    work: list[Buffer],
    expected: list[Buffer],
    ours: Contenders,
    peers: Contenders,
    label: dict[str, Any],
) -> Case:
    """A contender leaves its result in `work`, or returns an array in place of the first."""

    def results(returned: Any) -> list[Any]:
        return work if returned is None else [returned]

    restore = in_turn(*map(Buffer.copier, work, given))
    restore()
    in_turn(*map(Buffer.copier, expected, results(next(iter(peers.values()))())))()
    return Case(
        kernel,
        least_bytes=2 * sum(array.bytes for array in work),
        ours=ours,
        peers=peers,
        is_right=lambda _, returned: all(map(Buffer.matches, expected, results(returned))),
        restore=restore,
        restore_each_run=True,
        **label,
    )


def _at_each_size(
    cases: Cases, variant: str, item_bytes: int, sweep: Sweep, device: Device
) -> Iterator[Case]:
    for count in sweep.counts(device, item_bytes):
        device.release_scratch()
        yield from cases(variant, sweep, device, count)


def series(kernel: str, cases: Cases, variants: Iterable[tuple[str, int]]) -> dict[str, Series]:
    """Each variant comes with the bytes of one of its items."""
    return {f"{kernel}: {name}": partial(_at_each_size, cases, name, n) for name, n in variants}
