"""The fused energy update against the six kernels."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from suite.device import Buffer, Device
from suite.race import Case, in_turn
from suite.report import amount
from suite.sweep import Series, Sweep


def _case(device: Device, zones: int) -> Case:
    buffers = [Buffer(device, "f8", zones) for _ in range(17)]
    expected, outputs, inputs = buffers[:2], buffers[2:4], buffers[4:]
    for seed, array in enumerate(inputs):
        # The change of volume has both signs and 0. The others lie between 0.5 and 1.5.
        levels = (11, -5.0, 0.02) if seed == 1 else (2**30, 2.0**29, 2.0**-30)
        device.peer("fill_levels", array, zones, seed, *levels)()
    arrays = np.array([array.address for array in outputs + inputs], "u8")
    constants = np.array([1.0, 1e-7, -1e15, 1e-7])
    six_kernels = device.peer("six_kernels", arrays, zones, constants)
    in_turn(six_kernels, *map(Buffer.copier, expected, outputs))()
    device.release_scratch()

    def is_right(_: str, __: Any, _alive: object = inputs) -> bool:
        return all(wanted.matches(got, 1e-9) for wanted, got in zip(expected, outputs))

    ours = {"C": device.triarch("lulesh_energy", arrays, zones, constants, None)}
    peers = {"six kernels": six_kernels}
    data, restore = f"{amount(zones)} zones", in_turn(*(output.clear for output in outputs))
    return Case("lulesh_energy", data, 120 * zones, ours, peers, is_right, restore)


def _cases(sweep: Sweep, device: Device) -> Iterator[Case]:
    for zones in (1_000_000, 4_000_000 if device.backend == "cpu" else 32_000_000):
        yield _case(device, sweep.scaled(zones))


SERIES: dict[str, Series] = {"lulesh_energy": _cases}
