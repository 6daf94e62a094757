"""Ranks measured candidates, and names a winner only if its lead is more than noise."""

from __future__ import annotations

import math
from statistics import median, quantiles
from typing import NamedTuple

from triarch._tuning.candidates import Candidate

_RISK = 0.01  # the accepted chance of a false winner, shared among the comparisons
_LEAST_GAIN = 0.02  # a smaller gain may come from where a binary happens to lie in memory


class Ranking(NamedTuple):
    ranked: list[Candidate]
    winner: Candidate | None
    reason: str


def spread(seconds: list[float]) -> float:
    """Returns half the interquartile range of the times."""
    if len(seconds) < 2:
        return 0
    low, _, high = quantiles(seconds, n=4, method="inclusive")
    return (high - low) / 2


def chance_of_lead(fast: list[float], slow: list[float]) -> float:
    """Returns the p-value of `fast`'s lead, by the exact one-sided Mann-Whitney test."""
    upsets = sum(a >= b for a in fast for b in slow)
    # orders[k] counts the orderings of the runs with k upsets: a Gaussian binomial's coefficients.
    orders = [1] + [0] * upsets
    for i in range(1, len(fast) + 1):
        for k in range(upsets, len(slow) + i - 1, -1):
            orders[k] -= orders[k - len(slow) - i]
        for k in range(i, upsets + 1):
            orders[k] += orders[k - i]
    return sum(orders) / math.comb(len(fast) + len(slow), len(fast))


def rank(candidates: list[Candidate]) -> Ranking:
    """Ranks the candidates by median time and picks the winner. The first one is the reference."""
    reference = candidates[0]
    timed = (c for c in candidates if c.seconds and not c.rejection)
    ranked = sorted(timed, key=lambda candidate: median(candidate.seconds))
    if reference not in ranked:
        return Ranking(ranked, None, "the reference was not timed. Give a larger --budget")
    if len(ranked) == 1:
        return Ranking(ranked, None, "only the reference is left")
    risk = _RISK / (len(ranked) - 1)

    def beats(one: Candidate, other: Candidate) -> bool:
        gains = median(one.seconds) < (1 - _LEAST_GAIN) * median(other.seconds)
        return gains and chance_of_lead(one.seconds, other.seconds) < risk

    runs = min(len(candidate.seconds) for candidate in ranked)
    if 1 / math.comb(2 * runs, runs) >= risk:
        return Ranking(
            ranked, None, f"{runs} run(s) each are too few. Give a larger --budget or --repeats"
        )
    leaders = [candidate for candidate in ranked if not beats(ranked[0], candidate)]
    simplest = min(leaders, key=lambda candidate: len(candidate.changes))
    if not beats(simplest, reference):
        return Ranking(ranked, None, "none is faster than the reference by more than the noise")
    # Leaders that only add settings to the simplest show that those settings gain nothing.
    if not all(simplest.changes <= other.changes for other in leaders):
        names = "; ".join(candidate.name for candidate in leaders)
        more = "More --repeats may part them"
        return Ranking(
            ranked, None, f"these beat the reference, but not each other: {names}. {more}"
        )
    ratio = median(reference.seconds) / median(simplest.seconds)
    extras = ", and further settings gain nothing beyond the noise" if len(leaders) > 1 else ""
    return Ranking(ranked, simplest, f"it is {ratio:.2f} times as fast as the reference{extras}")
