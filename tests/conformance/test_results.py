"""The comparison with the record notices each kind of difference."""

import pytest
from results import differences

ONE, NAN = 0x3F800000, 0x7FFFFFFF


def line(*results, name="f(x)", type_="e8m23", ulps=0, absolute=0):
    return f"{name}\t{type_}\t{ulps}\t{absolute}\t" + " ".join(f"{bits:x}" for bits in results)


@pytest.mark.parametrize(
    ("recorded", "got", "bound", "agrees"),
    [
        (ONE, ONE, {}, True),
        (ONE, ONE + 1, {}, False),
        (ONE, ONE - 2, {"ulps": 2}, True),
        (ONE, ONE + 3, {"ulps": 2}, False),
        (1, 0x80000001, {"ulps": 2}, True),
        (ONE, ONE | 1 << 31, {"ulps": 2}, False),
        (0, 1 << 31, {"ulps": 2}, False),
        (0x7F800000, NAN, {"ulps": 1 << 24}, False),
        (ONE, ONE + 8, {"absolute": 1e-6}, True),
        (ONE, ONE + 9, {"absolute": 1e-6}, False),
        (0x3C00, 0x3C01, {"type_": "e5m10", "absolute": 2**-10}, True),
        (0x3C00, 0x3C02, {"type_": "e5m10", "absolute": 2**-10}, False),
    ],
)
def test_a_result(recorded, got, bound, agrees):
    assert (differences([line(5, recorded, **bound)], [line(5, got, **bound)]) == []) == agrees


@pytest.mark.parametrize(
    "lines",
    [[], [line(1), line(1, name="g(x)")], [line(1, ulps=1)], [line(1, type_="u32")], [line(1, 1)]],
)
def test_a_check_that_is_missing_new_or_changed(lines):
    assert len(differences([line(1)], lines)) == 1
