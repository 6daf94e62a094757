import itertools
import random

import pytest

from triarch._tuning.candidates import Candidate
from triarch._tuning.output_comparison import Tolerance, tokens
from triarch._tuning.ranking import chance_of_lead, rank


def field(*entries, runs=12, noise=0.03, seed=0):
    """Each entry is a candidate's changes and its true time."""
    draw = random.Random(seed)
    return [
        Candidate(
            changes, "", (), [], {}, frozenset(changes), [draw.gauss(t, noise) for _ in range(runs)]
        )
        for changes, t in entries
    ]


def test_the_chance_is_that_of_counting_every_order():
    fast, slow = [1, 2, 5, 7], [3, 4, 6, 8, 9]

    def upsets(chosen):
        return sum(a > b for a in chosen for b in set(range(1, 10)) - set(chosen))

    orders = list(itertools.combinations(range(1, 10), 4))
    assert chance_of_lead(fast, slow) == sum(upsets(o) <= upsets(fast) for o in orders) / len(
        orders
    )


def test_equal_candidates_seldom_give_a_winner():
    equal = [(changes, 1) for changes in ("", "a", "b", "c", "ab", "ac")]
    assert sum(bool(rank(field(*equal, noise=0.1, seed=s)).winner) for s in range(500)) <= 5


@pytest.mark.parametrize(
    ("candidates", "winner", "words"),
    [
        (field(("", 1), ("a", 0.7), ("b", 0.9)), "a", "times as fast"),
        (field(("", 1), ("ab", 0.699), ("a", 0.7), noise=0.002), "a", "gain nothing"),
        (field(("", 1), ("a", 0.7), ("b", 0.7)), None, "but not each other"),
        (field(("", 1), ("a", 0.99), noise=1e-5), None, "more than the noise"),
        (field(("", 1), ("a", 0.1), runs=3), None, "too few"),
        (field(("", 1), ("a", 0.1), runs=0), None, "was not timed"),
    ],
)
def test_the_verdict(candidates, winner, words):
    result = rank(candidates)
    assert (result.winner and result.winner.compile) == winner and words in result.reason


def difference(got, wanted):
    return Tolerance(1e-3, 0, None).difference(got.splitlines(), wanted.splitlines())


def test_figures():
    wanted = "on sm_90, inflow 1.0D+02, -.5 nan"
    assert str([t for t in tokens(wanted) if isinstance(t, float)]) == "[100.0, -0.5, nan]"
    assert not difference("on sm_90, inflow 100.05,  -0.5 NaN\n\n", wanted)
    for text in ("100.2, -0.5 nan", "nan, -0.5 nan", "100, -0.5", "inf, -0.5 nan"):
        assert difference(f"on sm_90, inflow {text}", wanted)


@pytest.mark.parametrize(
    ("wanted", "same", "other"),
    [
        ("energy......1.5", "energy...1.5001", "energy......9.5"),
        ("1.0E+00-2.5E+00", "1.0E+00-2.5001E+00", "1.0E+00+2.5E+00"),
        ("1 PASSED", "1.0  PASSED", "1 FAILED"),
        ("E1=5", "E1 = 5", "E2=5"),
        ("sum0x1f 2", "sum0x1f 2.", "sum0x2f 2"),
        ("3 a\n4", "3 a\r\n4\n", "3 a\n4\nerror"),
        ("1e999", " 1e999", "2e999"),
        ("x----1.5", "x---- 1.5", "x-----1.5"),
    ],
)
def test_no_difference_goes_unseen(wanted, same, other):
    assert not difference(same, wanted) and difference(other, wanted)
