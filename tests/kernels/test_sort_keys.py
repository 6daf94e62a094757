"""Every type and layout of key, in both directions, through each sort."""

import numpy as np
import pytest

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("kernels")]

COUNTS = [0, 1, 700, 150_001]
DIRECTIONS = pytest.mark.parametrize("descending", [False, True], ids=["up", "down"])


def any_keys(dtype, count):
    """Of any bits, with many ties, and with both zeros, NaN or NaT where the type has them."""
    random, dtype = np.random.default_rng(count), np.dtype(dtype)
    if dtype.kind == "b":
        return random.random(count) < 0.5
    pool = np.frombuffer(random.bytes(5000 * dtype.itemsize), dtype).copy()
    if dtype.kind == "f":
        pool[:600] = [np.nan, -np.nan, 0.0, -0.0, np.inf, -np.inf] * 100
    elif dtype.kind in "mM":
        pool.view("i8")[:400] = [-(2**63), 1 - 2**63, 2**63 - 1, 0] * 100
    return random.choice(pool, count)


def stable_order(keys, descending):
    with np.errstate(invalid="ignore"):
        ranks = np.unique(keys, return_inverse=True)[1]
        return np.lexsort((-ranks if descending else ranks, keys != keys))


def same_bits(got, expected):
    return got.dtype == expected.dtype and got.tobytes() == expected.tobytes()


def check_each_sort(kernels, arrays, whole, part, descending):
    """The keys are whole[part], and nothing else of `whole` may change."""
    order, expected = stable_order(whole[part], descending), whole.copy()
    expected[part] = whole[part][order]
    alone, paired, values = map(arrays.put, (whole, whole, np.arange(len(order), dtype="i4")))
    assert np.array_equal(arrays.get(kernels.argsort(alone[part], descending=descending)), order)
    assert kernels.sort(alone[part], descending) is None
    assert same_bits(arrays.get(alone), expected)
    kernels.sort_pairs(paired[part], values, descending=descending)
    assert same_bits(arrays.get(paired), expected) and np.array_equal(arrays.get(values), order)


@DIRECTIONS
@pytest.mark.parametrize("dtype", ["?", "i1", "i2", "u4", "i4", "i8", "f2", "f4", "f8"])
def test_every_type(kernels, arrays, dtype, descending):
    for count in COUNTS:
        check_each_sort(kernels, arrays, any_keys(dtype, count), np.s_[:], descending)


@DIRECTIONS
@pytest.mark.parametrize("dtype", ["M8[ns]", "m8[D]"])
def test_times_with_nat_last(kernels, described, dtype, descending):
    for count in COUNTS:
        keys = any_keys(dtype, count)
        check_each_sort(kernels, described, keys, np.s_[:], descending)
        if not descending:
            assert np.array_equal(stable_order(keys, False), np.argsort(keys, kind="stable"))


@DIRECTIONS
@pytest.mark.parametrize("dtype", ["i1", "f2", "i4", "f8"])
@pytest.mark.parametrize("part", [np.s_[:, 1], np.s_[::3, 0], np.s_[::-1, 2]], ids=str)
def test_a_column(kernels, arrays, dtype, part, descending):
    if arrays.name == "torch" and part[0].step == -1:
        part = np.s_[1::2, 2]  # PyTorch has no negative strides, so it gets an offset
    for count in COUNTS:
        whole = any_keys(dtype, 3 * count).reshape(count, 3)
        check_each_sort(kernels, arrays, whole, part, descending)


def test_a_reversed_array(kernels, described):
    for count in COUNTS:
        check_each_sort(kernels, described, any_keys("i4", count), np.s_[::-1], False)


def records_of(count, align):
    fields = [("alive", "?"), ("E", "f8"), ("at", "M8[s]"), ("w", "f2"), ("x", "i4", (3,))]
    records = np.zeros(count, np.dtype(fields, align=align))
    for name, dtype, *_ in fields[:4]:
        records[name] = any_keys(dtype, count)
    records["x"] = np.arange(3 * count).reshape(count, 3)
    return records


def same_fields(got, expected):
    return all(same_bits(got[name], expected[name]) for name in expected.dtype.names)


@DIRECTIONS
@pytest.mark.parametrize("align", [False, True], ids=["packed", "aligned"])
@pytest.mark.parametrize("count", COUNTS[2:])
def test_fields_as_keys_and_values(kernels, described, count, align, descending):
    start = records_of(count, align)
    records, expected = described.put(start), start.copy()
    order = stable_order(start["at"], descending)
    order = order[stable_order(start["w"][order], descending)]
    order = order[stable_order(start["alive"][order], descending)]
    keys = records["alive"], records["w"], records["at"]
    assert np.array_equal(described.get(kernels.argsort(*keys, descending=descending)), order)

    kernels.sort_pairs(records["E"], records["x"], descending=descending)
    for name in ("E", "x"):
        expected[name] = start[name][stable_order(start["E"], descending)]
    assert same_fields(described.get(records), expected)
    kernels.sort_records(records, "alive", "w", "at", descending=descending)
    assert same_fields(described.get(records), expected[order])


@pytest.mark.parametrize(("dtype", "bits"), [("i4", 11), ("i4", 32), ("i8", 40), ("i2", 3)])
def test_a_bit_limit_downward(kernels, arrays, dtype, bits):
    for count in COUNTS:
        start = any_keys(dtype, count)
        order = stable_order(start.astype("i8") & (2**bits - 1), True)
        keys, values = arrays.put(start), arrays.put(np.arange(count, dtype="i4"))
        kernels.sort_pairs(keys, values, bits=bits, descending=True)
        assert np.array_equal(arrays.get(values), order)
        assert np.array_equal(arrays.get(keys), start[order])


def test_interleaved_and_broadcast_arrays(kernels, described):
    both = described.put(np.array([3, 30, 1, 10, 2, 20]))
    kernels.sort_pairs(both[::2], both[1::2])
    assert described.get(both).tolist() == [1, 10, 2, 20, 3, 30]
    assert kernels.argsort(np.broadcast_to(7, 3), np.array([2, 0, 1])).tolist() == [1, 2, 0]
