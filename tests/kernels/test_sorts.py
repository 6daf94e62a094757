import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from numpy.lib.stride_tricks import as_strided

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("kernels")]

TYPES = ["?", "i1", "u1", "i2", "i4", "i8", "f2", "f4", "f8"]


@st.composite
def key_arrays(draw):
    count = draw(st.integers(0, 60))
    return draw(st.lists(hnp.arrays(st.sampled_from(TYPES), count), min_size=1, max_size=4))


@given(key_arrays())
def test_argsort_is_lexsort_with_the_first_key_leading(kernels, arrays, keys):
    order = arrays.get(kernels.argsort(*map(arrays.put, keys)))
    assert order.dtype == np.int64 and order.tolist() == np.lexsort(keys[::-1]).tolist()


def test_argsort_into_a_given_array_in_both_directions(kernels, arrays):
    random = np.random.default_rng(1)
    major, minor = random.integers(12, size=200_000, dtype="i4"), random.random(200_000, "f4")
    minor[::100] = np.nan
    out = arrays.put(np.zeros(200_000, "i4"))
    keys = arrays.put(major), arrays.put(minor)
    assert kernels.argsort(*keys, descending=[False, True], out=out) is out
    assert np.array_equal(arrays.get(out), np.lexsort((-minor, major)))
    if arrays.name != "sycl":
        assert type(kernels.argsort(*keys)) is type(out)


def test_rows_sort_by_columns(kernels, arrays):
    rows = np.random.default_rng(2).integers(-4, 4, (5000, 3)).astype("f4")
    records = arrays.put(rows)
    kernels.sort_records(records, -1, 0, descending=True)
    assert np.array_equal(arrays.get(records), rows[np.lexsort((-rows[:, 0], -rows[:, 2]))])


@pytest.mark.parametrize("align", [False, True])
def test_structured_arrays_sort_by_fields(kernels, align):
    fields = [("tag", "U3"), ("m", "i1"), ("x", "f4", (3,)), ("at", [("s", "M8[s]")]), ("E", "f8")]
    random = np.random.default_rng(3)
    records = np.zeros(3000, np.dtype(fields, align=align))
    records["tag"], records["m"] = np.arange(3000) % 999, random.integers(-5, 5, 3000)
    records["E"] = random.integers(9, size=3000)
    expected = records[np.lexsort((records["E"], records["m"]))]
    kernels.sort_records(records, "m", "E")
    assert np.array_equal(records, expected)


def test_a_sorted_copy_of_rows(kernels, arrays):
    given = np.random.default_rng(3).integers(99, size=(50_001, 5), dtype="i4")
    rows, out = arrays.put(given), arrays.put(np.zeros_like(given))
    assert kernels.sort_records(rows, 3, 1, out=out) is out
    assert np.array_equal(arrays.get(out), given[np.lexsort((given[:, 1], given[:, 3]))])
    assert np.array_equal(arrays.get(rows), given)
    for other, error, words in (
        (rows, ValueError, "shares memory"),
        (arrays.put(given[1:]), ValueError, "shape"),
        (arrays.put(given.astype("f4")), TypeError, "another type"),
    ):
        with pytest.raises(error, match=words):
            kernels.sort_records(rows, 0, out=other)


def test_pairs_with_a_bit_limit_and_rows_as_values(kernels, arrays):
    cells = np.random.default_rng(4).integers(1 << 20, size=100_000, dtype="i4")
    for values in (np.arange(100_000, dtype="i4"), np.arange(300_000.0).reshape(-1, 3)):
        for bits, order in ((None, cells), (10, cells % 1024)):
            keys, moved = arrays.put(cells), arrays.put(values)
            kernels.sort_pairs(keys, moved, bits=bits)
            order = np.argsort(order, kind="stable")
            assert np.array_equal(arrays.get(keys), cells[order])
            assert np.array_equal(arrays.get(moved), values[order])


KEY = np.arange(4)
RECORDS = np.zeros(4, [("energy", "f4"), ("name", "S3"), ("swapped", ">i4")])


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda k: k.argsort(), TypeError, "Got 0 keys"),
        (lambda k: k.argsort(*[KEY] * 5), TypeError, "Got 5 keys"),
        (lambda k: k.argsort((KEY, KEY)), TypeError, r"keys\[0\] is a tuple"),
        (lambda k: k.argsort(KEY, KEY[:3]), ValueError, "equally long"),
        (lambda k: k.argsort(KEY.reshape(2, 2)), ValueError, "must have one axis"),
        (lambda k: k.argsort(np.array(1)), ValueError, "has no axes"),
        (lambda k: k.argsort([KEY, KEY]), TypeError, r"is a list. Give each key as an argument"),
        (lambda k: k.argsort([2, 1]), TypeError, "numpy.asarray"),
        (lambda k: k.argsort(KEY.astype(">i4")), TypeError, "byte order.*newbyteorder"),
        (lambda k: k.argsort(KEY.astype(">M8[s]")), TypeError, "byte order.*newbyteorder"),
        (lambda k: k.argsort(KEY.astype("T")), TypeError, "holds StringDType"),
        (lambda k: k.argsort(KEY.astype("U1")), TypeError, "holds strings"),
        (lambda k: k.argsort(KEY.astype("g")), TypeError, "holds float128"),
        (lambda k: k.argsort(KEY, out=np.zeros(8, int)[::2]), ValueError, "not C-contiguous"),
        (lambda k: k.argsort(KEY.astype("c8")), TypeError, "holds complex64"),
        (lambda k: k.argsort(KEY, descending=[True, False]), ValueError, "one for each key"),
        (lambda k: k.argsort(KEY, descending="no"), ValueError, "descending is 'no'"),
        (lambda k: k.argsort(KEY, out=KEY), ValueError, "shares memory"),
        (lambda k: k.argsort(KEY, out=KEY * 1.0), TypeError, "int32 or int64"),
        (lambda k: k.argsort(KEY, out=np.zeros(3, int)), ValueError, "equally long"),
        (lambda k: k.sort_records(RECORDS, "enrgy"), ValueError, "Did you mean energy?"),
        (lambda k: k.sort_records(RECORDS, "name"), TypeError, "the key 'name' holds"),
        (lambda k: k.sort_records(RECORDS, "swapped"), TypeError, "the key 'swapped' holds.*order"),
        (lambda k: k.sort_records(RECORDS, ["energy"]), TypeError, "an argument of its own"),
        (lambda k: k.sort_records(RECORDS[::2], "energy"), ValueError, "not C-contiguous"),
        (lambda k: k.sort_records(np.zeros(2, "i4,O"), "f0"), TypeError, "Python objects"),
        (lambda k: k.sort_records(KEY, 0), ValueError, "two axes"),
        (lambda k: k.sort_records(KEY.reshape(2, 2), 2), IndexError, "has 2 columns"),
        (lambda k: k.sort_records(KEY.reshape(2, 2), "E"), TypeError, "no named fields"),
        (lambda k: k.sort_pairs(KEY, KEY[:3].copy()), ValueError, "equally long"),
        (lambda k: k.sort_pairs(KEY, KEY.copy(), bits=0), ValueError, "bits is 0"),
        (lambda k: k.sort_pairs(KEY * 1.0, KEY, bits=3), ValueError, "is for integers"),
        (lambda k: k.sort_pairs(KEY.astype("M8[s]"), KEY, bits=3), ValueError, "keys are times"),
        (lambda k: k.sort_pairs(KEY, KEY.copy(), descending="no"), ValueError, "True or False"),
        (lambda k: k.sort_pairs(KEY, KEY.astype("T")), TypeError, "StringDType.*fixed width"),
        (lambda k: k.sort_pairs(KEY, KEY.astype(">f8")), TypeError, "values holds.*byte order"),
        (lambda k: k.sort_pairs(KEY, KEY[::-1]), ValueError, "shares memory"),
        (lambda k: k.sort_pairs(KEY[::2], KEY[1:3]), ValueError, "shares memory"),
        (lambda k: k.sort_pairs(RECORDS["energy"], RECORDS), ValueError, "shares memory"),
        (lambda k: k.sort_pairs(KEY, np.zeros((4, 4))[:, ::2]), ValueError, "within a row"),
        (lambda k: k.sort([2, 1]), TypeError, "array is a list.*numpy.asarray"),
        (lambda k: k.sort(KEY.reshape(2, 2)), ValueError, "must have one axis"),
        (lambda k: k.sort(RECORDS), TypeError, "Use sort_records"),
        (lambda k: k.sort(KEY, [True]), ValueError, "True or False"),
        (lambda k: k.sort(np.broadcast_to(KEY[:1], 4)), ValueError, "read-only"),
        (lambda k: k.sort(as_strided(KEY, (4,), (4,))), ValueError, "items of 8 bytes overlap"),
    ],
)
def test_bad_input(kernels, call, error, words):
    with pytest.raises(error, match=words):
        call(kernels)
    assert KEY.tolist() == [0, 1, 2, 3]
