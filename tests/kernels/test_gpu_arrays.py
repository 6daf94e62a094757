"""Streams, other libraries' arrays and the limits of memory, on a GPU."""

from importlib import import_module

import numpy as np
import pytest

pytestmark = [pytest.mark.slow, pytest.mark.gpu, pytest.mark.xdist_group("kernels")]

COUNT = 200_000
CYCLES = 200_000_000  # keeps a stream busy for a tenth of a second


@pytest.fixture
def torch():
    return import_module("torch")


@pytest.fixture
def cupy():
    return import_module("cupy")


class OnlyDLPack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


class OnlyInterface:
    def __init__(self, array):
        self.array, self.__cuda_array_interface__ = array, array.__cuda_array_interface__


@pytest.mark.parametrize("side", [False, True], ids=["default stream", "side stream"])
def test_a_call_is_queued_in_torchs_stream(kernels, torch, side):
    stream = torch.cuda.Stream() if side else torch.cuda.default_stream()
    with torch.cuda.stream(stream):
        out, values = (torch.zeros(COUNT, device="cuda") for _ in range(2))
        index = torch.arange(COUNT, device="cuda")
        for fill in (1, 2):  # the first round loads the kernels, which waits
            stream.synchronize()
            torch.cuda._sleep(CYCLES)
            values.fill_(fill)
            kernels.scatter_add(out, index, values, check=False)
        assert not stream.query()
        assert (out == 3).all()


@pytest.mark.parametrize("wrap", [lambda a: a, OnlyDLPack, OnlyInterface])
@pytest.mark.parametrize("with_torch", [False, True])
def test_work_in_cupys_stream_comes_first(kernels, torch, cupy, wrap, with_torch):
    stream = cupy.cuda.Stream(non_blocking=True)
    with stream:
        values, index = cupy.zeros(COUNT), cupy.arange(COUNT)
        out = torch.zeros(COUNT, dtype=torch.float64, device="cuda") if with_torch else values * 0
        for fill in (1, 2):
            torch.cuda.synchronize()
            with torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
                torch.cuda._sleep(CYCLES)
            values.fill(fill)
            kernels.scatter_add(out, wrap(index), wrap(values), check=False)
        assert (out == 3).all()


@pytest.mark.parametrize("wrap", [OnlyDLPack, OnlyInterface])
def test_argsort_of_an_unknown_librarys_array(kernels, torch, cupy, wrap):
    order = kernels.argsort(wrap(cupy.array([3.0, 1.0, 2.0])))
    assert cupy.asarray(order).tolist() == torch.from_dlpack(order).tolist() == [1, 2, 0]


def test_jax_and_numba(kernels, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jnp, cuda = import_module("jax.numpy"), import_module("numba.cuda")
    assert jnp.from_dlpack(kernels.argsort(-jnp.arange(3.0))).tolist() == [2, 1, 0]
    records = cuda.to_device(np.array([(2, 0.5), (1, 1.5)], "i4,f4"))
    kernels.sort_records(records, "f0")
    assert records.copy_to_host().tolist() == [(1, 1.5), (2, 0.5)]


def test_the_backends_name_the_gpu(kernels, torch):
    backend = "hip" if torch.version.hip else "cuda"
    names = [torch.cuda.get_device_name(n) for n in range(torch.cuda.device_count())]
    assert kernels.backends()[backend] == names


def test_managed_and_pinned_arrays(kernels, torch, cupy):
    with cupy.cuda.using_allocator(cupy.cuda.malloc_managed):
        managed = cupy.array([3, 1, 2])
    assert kernels.argsort(managed, cupy.zeros(3)).tolist() == [1, 2, 0]
    assert kernels.argsort(torch.tensor([3, 1, 2]).pin_memory()).tolist() == [1, 2, 0]


def test_tensors_that_are_not_plain_memory(kernels, torch):
    keys = torch.ones(4, device="cuda")
    for tensor, error, words in (
        (keys.clone().requires_grad_(), ValueError, "requires a gradient"),
        (keys.to(torch.float8_e5m2), TypeError, "Convert it to"),
        (keys.to_sparse(), TypeError, "not a dense tensor"),
    ):
        with pytest.raises(error, match=words):
            kernels.argsort(tensor)
    with pytest.raises(ValueError, match="not C-contiguous"):
        kernels.argsort(keys[::2], out=keys.long()[::2])


SORT_COUNTS = [20_000, COUNT, 9_000_000, 30_000_000, 45_000_000]  # one for each method and shape


@pytest.mark.parametrize("count", SORT_COUNTS)
def test_a_sort_in_a_stream_does_not_wait(kernels, torch, count):
    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream):
        keys = torch.randint(100, (count,), device="cuda")
        order = kernels.argsort(keys)  # makes the scratch
        torch.cuda._sleep(CYCLES)
        kernels.argsort(keys, out=order)
        assert not stream.query()
        assert torch.equal(order, keys.argsort(stable=True))


def test_too_little_device_memory(kernels, torch):
    keys = torch.arange(50_000_000, device="cuda").flip(0)
    values = keys.clone()
    kernels.release_scratch()
    torch.cuda.empty_cache()
    ballast = torch.empty(
        torch.cuda.mem_get_info()[0] - (150 << 20), dtype=torch.int8, device="cuda"
    )
    with pytest.raises(MemoryError, match="bytes of scratch memory"):
        kernels.sort_pairs(keys, values)
    with pytest.raises(MemoryError, match="bytes on a device with"):
        kernels.ScatterPlan(keys, 2**26)
    assert keys[0] == 49_999_999 and torch.equal(keys, values)

    del ballast  # whose memory stays in PyTorch's cache
    assert torch.cuda.mem_get_info()[0] < 200 << 20
    kernels.sort(keys)
    assert torch.equal(keys, values.flip(0))
    kernels.ScatterPlan(keys, 2**26)
    torch.cuda.empty_cache()


@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_emptying_a_librarys_cache_frees_the_scratch(kernels, torch, cupy, library):
    def free_memory():
        torch.cuda.synchronize()
        torch.cuda.empty_cache()
        cupy.get_default_memory_pool().free_all_blocks()
        return torch.cuda.mem_get_info()[0]

    keys = torch.rand(100_000_000, dtype=torch.float64, device="cuda")
    given = cupy.asarray(keys) if library == "cupy" else keys
    kernels.argsort(given[:1000])  # loads the module
    kernels.release_scratch()
    before = free_memory()
    kernels.argsort(given)
    assert before - torch.cuda.mem_get_info()[0] > 2 * keys.nbytes
    assert before - free_memory() < 64 << 20


@pytest.mark.parametrize("count", [1_500_000, 7_000_000, 45_000_000])
@pytest.mark.parametrize("dtype", ["uint8", "int16", "float16", "float32", "int64", "float64"])
def test_large_sorts_are_pytorchs(kernels, torch, dtype, count):
    keys = (torch.rand(count, device="cuda") * 120 + 1).to(getattr(torch, dtype))
    expected, order = keys.sort(stable=True, descending=True)
    assert torch.equal(kernels.argsort(keys, descending=True), order)
    alone, values = keys.clone(), torch.arange(count, device="cuda")
    kernels.sort(alone, True)
    kernels.sort_pairs(keys, values, descending=True)
    assert torch.equal(alone, expected) and torch.equal(keys, expected)
    assert torch.equal(values, order)


def test_more_than_two_billion_items(kernels, torch):
    if torch.cuda.mem_get_info()[0] < 70e9:
        pytest.skip("needs 70 GB of device memory")
    count = 2**31 + 2**20

    def free():
        kernels.release_scratch()
        torch.cuda.empty_cache()

    keys = torch.ones(count, dtype=torch.int8, device="cuda")
    keys[-2] = 0
    order = kernels.argsort(keys)
    assert order[[0, 1, 2**31, -1]].tolist() == [count - 2, 0, 2**31 - 1, count - 1]
    free()

    out, values = (torch.ones(count, device="cuda") for _ in range(2))
    values[0] = 5
    kernels.scatter_add(out, order, values)
    kernels.ScatterPlan(order[-(2**21) :], count).add(out, values[: 2**21])
    assert out[[0, 2**31, -2, -1]].tolist() == [2, 3, 6, 3]
    del order, out
    free()

    index = keys.int()
    out = torch.zeros(2, device="cuda")
    kernels.ScatterPlan(index, 2).add(out, values.fill_(1))
    assert out.tolist() == [1, pytest.approx(count)]
    del index, values, keys
    free()

    e, q = (torch.zeros(count, dtype=torch.float64, device="cuda") for _ in range(2))
    e[-1] = 3
    names = "delvc p_old q_old comp_half_step p_half_step p_new bvc pbvc ql_old qq_old vnewc"
    zeros = dict.fromkeys(names.split(), q)
    kernels.lulesh_energy(e, q, e_old=e, work=e, **zeros, rho0=1, e_cut=0, emin=1, q_cut=0)
    assert e[[0, 2**31, -1]].tolist() == [1, 1, 6]
    del e, q, zeros
    free()


@pytest.mark.parametrize("count", SORT_COUNTS)
@pytest.mark.parametrize("dtype", ["float32", "int64"])
def test_a_graph_captures_the_sorts(kernels, torch, count, dtype):
    """Last in this file: the driver keeps a graph's memory, which would hide a shortage."""
    given = torch.randint(-count, count, (count,), device="cuda").to(getattr(torch, dtype))
    expected = given.argsort(stable=True)
    keys, values = torch.zeros_like(given), torch.zeros_like(expected)
    order, rows = values.clone(), torch.zeros(count, 2, dtype=keys.dtype, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        kernels.argsort(keys, out=order)
        kernels.sort_pairs(keys, values)
        kernels.sort_records(rows, 1)
    for _ in range(2):
        keys[:], values[:] = given, torch.arange(count, device="cuda")
        rows[:, 0], rows[:, 1] = values, given
        graph.replay()
        assert torch.equal(order, expected) and torch.equal(values, expected)
        assert torch.equal(rows[:, 0], expected.to(rows.dtype))
