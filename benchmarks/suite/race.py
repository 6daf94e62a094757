"""Checks the contenders of a case, then times them in turns."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Case:
    kernel: str
    data: str
    least_bytes: int  # that any method must read and write
    ours: dict[str, Callable[[], Any]]
    peers: dict[str, Callable[[], Any]]
    # Gets the contender's name and what it returned, after one run on restored input.
    is_right: Callable[[str, Any], bool]
    restore: Callable[[], None] = field(default=lambda: None)
    restore_each_run: bool = False
    seconds: float = 0.25
    # Further entries of the result, such as a sort's variant, count and keys.
    facts: dict[str, Any] = field(default_factory=dict)


def in_turn(*calls: Callable[[], Any]) -> Callable[[], None]:
    def call_all() -> None:
        for call in calls:
            call()

    return call_all


def race(case: Case, seconds: float) -> dict[str, float]:
    """The median time of each contender, in ms."""
    contenders = {**case.ours, **case.peers}
    for name, run in contenders.items():
        case.restore()
        if not case.is_right(name, run()):
            raise RuntimeError(f"{name} gives a wrong result.")

    # A contender's turn starts with a run that is not timed. It then finds the caches as it leaves
    # them itself, as it would in an application's loop, whichever contender came before.
    times: dict[str, list[float]] = {name: [] for name in contenders}
    deadline = time.perf_counter() + seconds
    for turn in range(100):
        if turn >= 2 and time.perf_counter() > deadline:
            break
        for name, run in contenders.items():
            for repeat in range(4):
                if case.restore_each_run:
                    case.restore()
                start = time.perf_counter()
                run()
                if repeat:
                    times[name].append(time.perf_counter() - start)
    return {name: 1000 * statistics.median(series) for name, series in times.items()}
