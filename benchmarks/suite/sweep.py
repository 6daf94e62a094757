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
_SMALL, _HUGE = (1_000, 10_000), (43_000_000, 100_000_000, 500_000_000)
_MIDDLE = (3_000, *(size * 10**power for power in range(3) for size in _STEPS), LANDMARKS[-1])
SIZES = (*_SMALL, *_MIDDLE, *_HUGE)
COARSE_SIZES = (*_SMALL, 43_000, 630_000, 6_300_000, *LANDMARKS, *_HUGE)
# The huge sizes take so long that they get only these.
_HUGE_KEYS = ("uniform", "few-valued")
# The inputs, the results and the contenders' scratch take up to this many times the items' bytes.
_COPIES = 12


@dataclass
class Sweep:
    scale: float = 1
    sizes: Sequence[int] = ()  # or else the usual ones
    keys: Sequence[str] = KEYS
    coarse: bool = False

    def scaled(self, size: int) -> int:
        return max(2, int(size * self.scale))

    def counts(self, device: Device, item_bytes: int) -> list[int]:
        if device.has_thrust:
            most = device.memory_bytes() // (_COPIES * item_bytes)
        else:
            most = LANDMARKS[1 if device.backend == "cpu" else 2]
        sizes = self.sizes or [s for s in (COARSE_SIZES if self.coarse else SIZES) if s <= most]
        return sorted({self.scaled(size) for size in sizes})

    def shapes(
        self, variant: str, count: int, materials: bool = False
    ) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each Shape's number, and the arguments that label its Case."""
        is_huge = count > self.scaled(LANDMARKS[-1]) and not self.sizes
        chosen = [keys for keys in self.keys if keys in _HUGE_KEYS or not is_huge]
        for number, keys in enumerate(KEYS):
            if keys in chosen and (materials or keys != "one-material"):
                quoted = keys == "uniform" and count in map(self.scaled, LANDMARKS)
                label = {
                    "data": f"{amount(count)} {variant}" + f", {keys}" * (keys != "uniform"),
                    "seconds": 0.05 if quoted else 0.006,
                    "facts": {"variant": variant, "count": count, "keys": keys},
                }
                yield number, label


# Cases that are run, and if need be given up, together.
Series = Callable[[Sweep, Device], Iterator[Case]]
