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
        ([[0, 1]], np.ones((2, 2)), ValueError, "must have one axis"),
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
