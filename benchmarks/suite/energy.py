"""The fused energy update against the six kernels."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from suite.device import Buffer, Device
from suite.race import Case
from suite.report import amount


def _case(device: Device, zones: int) -> Case:
    random = np.random.default_rng(zones)
    change = random.uniform(-0.1, 0.1, zones) * (random.random(zones) > 0.1)
    inputs = [Buffer(device, change if i == 1 else random.random(zones) + 0.5) for i in range(13)]
    zeros = Buffer(device, np.zeros(zones))
    outputs = [Buffer(device, change), Buffer(device, change)]
    arrays = np.array([array.address for array in (*outputs, *inputs)], "u8")
    constants = np.array([1.0, 1e-7, -1e15, 1e-7])
    six_kernels = device.peer("six_kernels", arrays, zones, constants)
    six_kernels()
    expected = [output.read() for output in outputs]

    def restore() -> None:
        for output in outputs:
            output.copier(zeros)()

    def is_right(_: str, __: Any, _alive: object = inputs) -> bool:
        pairs = zip(outputs, expected)
        return all(np.allclose(got.read(), wanted, rtol=1e-9, atol=1e-9) for got, wanted in pairs)

    ours = {"C": device.triarch("lulesh_energy", arrays, zones, constants, None)}
    peers = {"six kernels": six_kernels}
    data = f"{amount(zones)} zones"
    return Case("lulesh_energy", data, 120 * zones, ours, peers, is_right, restore)


def cases(device: Device, scale: float) -> Iterator[Case]:
    for zones in (1_000_000, 4_000_000 if device.backend == "cpu" else 32_000_000):
        yield _case(device, max(1, int(zones * scale)))
