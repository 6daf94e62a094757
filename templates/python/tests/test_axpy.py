import my_project
import numpy
import pytest


def test_host_arrays():
    x, y = numpy.arange(1000, dtype="float32"), numpy.full(1000, 5, dtype="float32")
    assert numpy.array_equal(my_project.axpy(2, x, y), 2 * x + y)


def test_arrays_that_do_not_fit_are_refused():
    x = numpy.ones(4, dtype="float32")
    with pytest.raises(ValueError, match="length"):
        my_project.axpy(2, x, x[:3])
    with pytest.raises(TypeError):
        my_project.axpy(2, x, x.astype("float64"))


@pytest.mark.skipif(my_project.backend not in ("cuda", "hip"), reason="needs CuPy's GPU")
def test_device_arrays_in_a_stream():
    cupy = pytest.importorskip("cupy")
    with cupy.cuda.Stream(non_blocking=True):
        x = cupy.arange(1 << 20, dtype="float32")
        assert cupy.array_equal(my_project.axpy(2, x, x), 3 * x)
