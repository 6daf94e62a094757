import numpy as np
import pytest

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("kernels")]


@pytest.mark.parametrize("shape", [(), (3,), (3, 3), (0,)])
@pytest.mark.parametrize(("dtype", "index_type"), [("f8", "i4"), ("f4", "i8")])
@pytest.mark.parametrize(("count", "rows"), [(0, 0), (0, 4), (50_000, 7), (50_000, 20_000)])
def test_sums_are_numpys(kernels, arrays, shape, dtype, index_type, count, rows):
    random = np.random.default_rng(count)
    index = random.integers(max(rows, 1), size=count, dtype=index_type)
    values = random.integers(-9, 9, (count, *shape)).astype(dtype)
    expected = np.ones((rows, *shape), dtype)
    out, at, of = map(arrays.put, (expected, index, values))
    np.add.at(expected, index, 3 * values)
    kernels.scatter_add(out, at, of)
    kernels.scatter_add(out, at, of, check=False)
    kernels.ScatterPlan(at, rows).add(out, of)
    assert np.array_equal(arrays.get(out), expected)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "c8", "c16"])
@pytest.mark.parametrize("shape", [(), (3,)])
@pytest.mark.parametrize("rows", [1, 7, 40_001])
def test_integers_wrap_and_complex_numbers_add(kernels, arrays, dtype, shape, rows):
    random = np.random.default_rng(rows)
    index, size = random.zipf(1.2, 90_000) % rows, (90_000, *shape)
    if dtype[0] == "c":
        values = (random.integers(-9, 9, size) + 1j * random.integers(-9, 9, size)).astype(dtype)
    else:
        values = random.integers(2**64, size=size, dtype="u8").astype(dtype)
    expected = np.ones((rows, *shape), dtype)
    out, at, of = map(arrays.put, (expected, index, values))
    for check in (True, False):
        np.add.at(expected, index, values)
        kernels.scatter_add(out, at, of, check=check)
    if dtype[0] == "c":
        np.add.at(expected, index, values)
        kernels.ScatterPlan(at, rows).add(out, of)
    assert np.array_equal(arrays.get(out), expected)


@pytest.mark.parametrize(
    ("dtype", "value"),
    [
        ("i8", 1),
        ("i8", -(2**40)),
        ("i4", True),
        ("i2", np.int64(-3)),
        ("i1", 300),
        ("u1", -1),
        ("f4", 0.5),
        ("f8", 2),
        ("f8", np.float32(-0.25)),
        ("f8", np.array(1.5)),
        ("c8", 1 - 2j),
        ("c16", np.complex64(0.5 + 3j)),
        ("c16", 2),
    ],
)
@pytest.mark.parametrize("shape", [(5,), (40_001,), (5, 3), (40_001, 2)])
def test_a_scalar_goes_to_every_number_of_the_row(kernels, arrays, dtype, value, shape):
    index = np.random.default_rng(0).integers(shape[0], size=(300, 300), dtype="i4")
    expected = np.ones(shape, dtype)
    out = arrays.put(expected)
    np.add.at(expected, index, value)
    kernels.scatter_add(out, arrays.put(index), value)
    assert np.array_equal(arrays.get(out), expected)


def test_a_librarys_own_scalar(kernels, arrays):
    if arrays.name == "sycl":
        pytest.skip("it has none")
    out, values = arrays.put(np.zeros(2)), arrays.put(np.array([1.0, 2.0]))
    kernels.scatter_add(out, arrays.put([1, 1]), values.sum())
    assert arrays.get(out).tolist() == [0, 6]


@pytest.mark.parametrize("axes", [(400, 8), (5, 1, 7), (0, 4), (4, 0)])
@pytest.mark.parametrize("shape", [(), (2, 3)])
def test_an_index_of_several_axes(kernels, arrays, axes, shape):
    random = np.random.default_rng(5)
    index, values = random.integers(50, size=axes), 1.0 * random.integers(9, size=axes + shape)
    expected = np.zeros((50, *shape))
    out, at, of = map(arrays.put, (expected, index, values))
    np.add.at(expected, index, 2 * values)
    kernels.scatter_add(out, at, of)
    kernels.ScatterPlan(at, 50).add(out, of)
    assert np.array_equal(arrays.get(out), expected)


INDEX = np.array([0, 1])


@pytest.mark.parametrize(
    ("dtype", "call", "error", "words"),
    [
        ("i8", lambda k, out: k.scatter_add(out, INDEX, 1.5), TypeError, "is the float 1.5"),
        ("f8", lambda k, out: k.scatter_add(out, INDEX, 1j), TypeError, "is the complex 1j"),
        ("i8", lambda k, out: k.scatter_add(out, INDEX, 2**64), ValueError, "more than 64 bits"),
        ("f8", lambda k, out: k.scatter_add(out, INDEX, 10**400), ValueError, "too large"),
        ("i8", lambda k, out: k.scatter_add(out, INDEX + 1, 1), IndexError, r"index\[1\] is 2"),
        ("i4", lambda k, out: k.scatter_add(out, INDEX, INDEX), TypeError, "values holds int64"),
        ("u8", lambda k, out: k.scatter_add(out, INDEX, INDEX), TypeError, "values holds int64"),
        ("f2", lambda k, out: k.scatter_add(out, INDEX, 1), TypeError, "out holds float16"),
        ("?", lambda k, out: k.scatter_add(out, INDEX, True), TypeError, "out holds bool"),
        ("f8", lambda k, out: k.scatter_add(out, INDEX, [1, 2]), TypeError, "numpy.asarray"),
        ("f8", lambda k, out: k.scatter_add(out, (INDEX,), 1), TypeError, "ravel_multi_index"),
        ("f8", lambda k, out: k.scatter_add(out, INDEX[::-1], 1), ValueError, "not C-contiguous"),
        ("f8", lambda k, out: k.scatter_add(out, INDEX, out.astype("T")), TypeError, "StringDType"),
        ("f8", lambda k, out: k.scatter_add(out, INDEX, out.astype(">f8")), TypeError, "order"),
        ("i8", lambda k, out: k.ScatterPlan(INDEX, 2).add(out, INDEX), TypeError, "scatter_add"),
        ("f8", lambda k, out: k.ScatterPlan(INDEX, 2).add(out, 1.0), TypeError, "scatter_add"),
    ],
)
def test_values_that_do_not_suit_the_output(kernels, dtype, call, error, words):
    out = np.zeros(2, dtype)
    with pytest.raises(error, match=words):
        call(kernels, out)
    assert not out.any()


def test_a_plan_outlives_its_index_and_repeats_its_bits(kernels, arrays):
    random = np.random.default_rng(0)
    index, values = random.zipf(1.3, 300_000) % 5000, random.standard_normal(300_000, "f4")
    on_host = np.zeros(5000, "f4")
    kernels.ScatterPlan(index, 5000).add(on_host, values)
    np.testing.assert_allclose(on_host, np.bincount(index, values, 5000), atol=1e-3)
    plan = kernels.ScatterPlan(arrays.put(index), 5000)
    for _ in range(3):
        out = arrays.put(np.zeros(5000, "f4"))
        plan.add(out, arrays.put(values))
        assert arrays.get(out).tobytes() == on_host.tobytes()


@pytest.mark.parametrize(
    ("index", "values", "error", "words"),
    [
        ([0, 3], np.ones((2, 2)), IndexError, r"index\[1\] is 3, but the output has 3 rows"),
        ([-1, 0], np.ones((2, 2)), IndexError, r"index\[0\] is -1"),
        ([0.0, 1.0], np.ones((2, 2)), TypeError, "index holds float64"),
        (np.zeros(2, "i2"), np.ones((2, 2)), TypeError, "index holds int16"),
        ([[0, 1]], np.ones((2, 2)), ValueError, r"give values the shape \(1, 2, 2\)"),
        ([[0], [3]], np.ones((2, 1, 2)), IndexError, r"index\[1\] is 3"),
        ([0, 1], np.ones((2, 2), "f4"), TypeError, "Convert values to the type of out"),
        ([0, 1], np.ones((2, 2), int), TypeError, "values holds int64"),
        ([0, 1], np.ones(2), ValueError, "agree after the first axis"),
        ([0, 1], np.ones((3, 2)), ValueError, "equally long|adds 2 values into 3 rows"),
    ],
)
def test_bad_input_adds_nothing(kernels, arrays, index, values, error, words):
    out, at, of = map(arrays.put, (np.zeros((3, 2)), index, values))
    with pytest.raises(error, match=words):
        kernels.scatter_add(out, at, of)
    with pytest.raises(error, match=words):
        kernels.ScatterPlan(at, 3).add(out, of)
    assert not arrays.get(out).any()


def test_arrays_on_different_devices(kernels, arrays):
    if arrays.name == "numpy":
        pytest.skip("they are all on the host")
    out, index, values = np.zeros(2), np.zeros(2, int), np.ones(2)
    with pytest.raises(ValueError, match=r"out is on cpu, but index is on (cuda|hip|sycl)"):
        kernels.scatter_add(out, arrays.put(index), values)
    with pytest.raises(ValueError, match=r"the plan is on \w+, but out is on cpu"):
        kernels.ScatterPlan(arrays.put(index), 2).add(out, values)
