"""The sizes and the keys that a run covers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from suite.device import Device
from suite.race import Case
from suite.report import ADVERSARIES, amount

# In the order of Shape in keys.hpp.
KEYS = (
    *("uniform", "sorted", "reversed", "all-equal", "few-valued", "heavy-tailed", "clustered"),
    *("sorted-a-step-ago", "one-material", *ADVERSARIES),
)
LANDMARKS = (200_000, 2_000_000, 20_000_000)
_STEPS = (20_000, 29_000, 43_000, 63_000, 93_000, 140_000)
SIZES = (10_000, 14_000, *(size * 10**power for power in range(3) for size in _STEPS), 20_000_000)
COARSE_SIZES = (10_000, 93_000, 630_000, *LANDMARKS)


@dataclass
class Sweep:
    scale: float = 1
    sizes: Sequence[int] = ()  # or else the usual ones
    keys: Sequence[str] = KEYS
    coarse: bool = False

    def scaled(self, size: int) -> int:
        return max(2, int(size * self.scale))

    def counts(self, device: Device) -> list[int]:
        usual = COARSE_SIZES if self.coarse else SIZES
        sizes = self.sizes or [s for s in usual if s <= 2_000_000 or device.backend != "cpu"]
        return sorted({self.scaled(size) for size in sizes})

    def shapes(
        self, variant: str, count: int, materials: bool = False
    ) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each Shape's number, and the arguments that label its Case."""
        for number, keys in enumerate(KEYS):
            if keys in self.keys and (materials or keys != "one-material"):
                quoted = keys == "uniform" and count in map(self.scaled, LANDMARKS)
                label = {
                    "data": f"{amount(count)} {variant}" + f", {keys}" * (keys != "uniform"),
                    "seconds": 0.1 if quoted else 0.012,
                    "facts": {"variant": variant, "count": count, "keys": keys},
                }
                yield number, label


# Cases that are run, and if need be given up, together.
Series = Callable[[Sweep, Device], Iterator[Case]]
