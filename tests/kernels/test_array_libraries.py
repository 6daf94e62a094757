"""The rules that PyTorch, JAX, NumPy and CuPy have for outside code that writes to their arrays."""

import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from types import SimpleNamespace

import numpy as np
import pytest

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("kernels")]

ENERGY_INPUTS = (
    "e_old delvc p_old q_old work comp_half_step p_half_step p_new bvc pbvc ql_old qq_old vnewc"
)


def energy(kernels, e, q):
    inputs = dict.fromkeys(ENERGY_INPUTS.split(), np.ones(4))
    kernels.lulesh_energy(e, q, **inputs, rho0=1, e_cut=0, emin=0, q_cut=0)


# Each call writes its second argument, an array of four doubles.
WRITES = {
    "sort": lambda k, a: k.sort(a),
    "keys": lambda k, a: k.sort_pairs(a, np.arange(4)),
    "values": lambda k, a: k.sort_pairs(np.array([3, 2, 1, 0]), a),
    "records": lambda k, a: k.sort_records(a.reshape(2, 2), 0),
    "sorted copy": lambda k, a: k.sort_records(np.ones((2, 2)), 0, out=a.reshape(2, 2)),
    "sums": lambda k, a: k.scatter_add(a, np.array([0]), np.ones(1)),
    "scalar": lambda k, a: k.scatter_add(a, np.array([0]), 1.0),
    "plan": lambda k, a: k.ScatterPlan(np.array([0]), 4).add(a, np.ones(1)),
    "e_new": lambda k, a: energy(k, a, np.ones(4)),
    "q_new": lambda k, a: energy(k, np.ones(4), a),
}
EACH_WRITE = pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)


@pytest.fixture
def torch():
    return import_module("torch")


@pytest.fixture
def jax():
    jax = import_module("jax")
    with jax.enable_x64(True), jax.default_device(jax.devices("cpu")[0]):
        yield jax


@EACH_WRITE
def test_a_jax_array_never_changes(kernels, jax, write):
    array = jax.numpy.array([4.0, 3.0, 2.0, 1.0])
    with pytest.raises(ValueError, match="is a JAX array, which must never change"):
        write(kernels, array)
    assert array.tolist() == [4, 3, 2, 1]


def test_a_jax_array_is_read(kernels, jax):
    keys, out = jax.numpy.array([2.0, 0.0, 1.0]), np.zeros(3)
    assert list(kernels.argsort(keys)) == [1, 2, 0]
    kernels.scatter_add(out, jax.numpy.array([1, 1, 1]), keys)
    assert out.tolist() == [0, 3, 0]
    with pytest.raises(ValueError, match="read-only"):
        kernels.sort(np.asarray(keys))


@EACH_WRITE
def test_autograd_refuses_a_saved_tensor_that_was_written(kernels, torch, write):
    weights = torch.ones(4, dtype=torch.float64, requires_grad=True)
    saved = torch.tensor([4.0, 3.0, 2.0, 1.0], dtype=torch.float64)
    loss = (weights * saved).sum()
    write(kernels, saved[:])
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_autograd_refuses_an_order_that_was_written_again(kernels, torch):
    weights, order = torch.ones(2, requires_grad=True), torch.tensor([0, 1])
    loss = weights[order].sum()
    kernels.argsort(torch.tensor([2, 1]), out=order)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_autograd_goes_on_after_a_read_or_a_refused_call(kernels, torch):
    weights, saved = torch.ones(2, requires_grad=True), torch.tensor([2.0, 1.0])
    loss = (weights * saved).sum()
    kernels.scatter_add(torch.zeros(2), kernels.argsort(saved), saved)
    with pytest.raises(IndexError):
        kernels.scatter_add(saved, torch.tensor([2]), 1.0)
    loss.backward()
    assert weights.grad.tolist() == [2, 1]


def test_pytorchs_allocator_gives_memory_that_its_owner_holds(kernels, torch):
    """As for a GPU's scratch, with the one device that every machine has."""
    from triarch._arrays.libraries import PyTorch

    address, owner = PyTorch()._allocator(torch.zeros(1).device)(4096)
    assert (owner.data_ptr(), owner.nbytes()) == (address, 4096)


def test_tensors_of_inference_mode_and_with_tangents(kernels, torch):
    with torch.inference_mode():
        keys = torch.tensor([2.0, 1.0])
        kernels.sort(keys)
    assert keys.tolist() == [1, 2]
    forward = torch.autograd.forward_ad
    with forward.dual_level(), pytest.raises(ValueError, match="has a tangent"):
        kernels.sort(forward.make_dual(torch.tensor([2.0, 1.0]), torch.ones(2)))


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("count", [700, 200_001])
@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_bfloat16_keys(kernels, torch, device, count, descending):
    bits = np.random.default_rng(count).integers(-(2**15), 2**15, count, "i2")
    bits[:4] = 0, -(2**15), 0x7FC0, 0x7F80
    numbers = (bits.astype("i4") << 16).view("f4")
    with np.errstate(invalid="ignore"):
        order = np.argsort(-numbers if descending else numbers, kind="stable")
    keys = torch.tensor(bits, device=device).view(torch.bfloat16)
    assert kernels.argsort(keys, descending=descending).tolist() == order.tolist()
    kernels.sort(keys, descending)
    assert keys.view(torch.int16).tolist() == bits[order].tolist()


def test_bfloat16_in_numpy_and_jax(kernels, jax):
    keys = np.array([1.5, -3e30, 0.25], import_module("ml_dtypes").bfloat16)
    assert list(kernels.argsort(jax.numpy.asarray(keys))) == [1, 2, 0]
    records = np.array(list(zip(range(3), keys)), [("id", "i4"), ("E", keys.dtype)])
    kernels.sort_records(records, "E")
    assert records["id"].tolist() == kernels.argsort(keys).tolist() == [1, 2, 0]
    with pytest.raises(TypeError, match="bfloat16"):
        kernels.scatter_add(keys, np.array([0]), keys[:1].copy())


@pytest.mark.parametrize("rows", [1, 100_000])
@pytest.mark.parametrize("planned", [False, True])
def test_threads_that_add_into_one_array_lose_nothing(kernels, rows, planned):
    index, ones = np.arange(100_000) % rows, np.ones(100_000)
    whole, plan = np.zeros(rows + 1), kernels.ScatterPlan(index, rows)

    def add(turn):
        out = whole[turn % 2 :][:rows]  # views that overlap
        plan.add(out, ones) if planned else kernels.scatter_add(out, index, ones)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(400)))
    assert whole.sum() == 400 * len(index)


def test_a_view_of_some_fields_is_not_written(kernels):
    records = np.array([(2, 20, 200), (1, 10, 100)], "i4,i4,i4")
    keys, some = np.array([2, 1]), records[["f1", "f2"]]
    for call in (
        lambda: kernels.sort_pairs(keys, some),
        lambda: kernels.sort_records(some, "f1"),
        lambda: kernels.sort_records(some.copy(), "f1", out=some),
    ):
        with pytest.raises(ValueError, match="a view of some fields"):
            call()
    assert keys.tolist() == [2, 1] and records["f0"].tolist() == [2, 1]
    padded = np.array([(2, 2.0), (1, 1.0), (0, 0.0)], np.dtype("i1,f8", align=True))
    kernels.sort_records(padded[:2], "f0")
    assert padded["f1"].tolist() == [1, 2, 0]


def test_numpys_integers_do_not_wrap_around(kernels):
    rows = np.zeros((2, 50))
    rows[:, 40] = 2, 1
    kernels.sort_records(rows, np.uint8(40))
    assert rows[:, 40].tolist() == [1, 2]
    with pytest.raises(TypeError, match="a key is True"):
        kernels.sort_records(rows, True)
    with pytest.raises(TypeError, match="check is None"):
        kernels.scatter_add(np.zeros(1), np.array([5]), 1.0, check=None)


def test_a_strided_array_of_a_cupy_without_the_cuda_interface(kernels, monkeypatch):
    """That is CuPy 13 for ROCm. The memory is the host's, so only the description is checked."""
    from triarch._arrays.libraries import CuPy

    stream = SimpleNamespace(ptr=7)
    cuda = SimpleNamespace(
        runtime=SimpleNamespace(is_hip=True), get_current_stream=lambda _: stream
    )
    monkeypatch.setitem(sys.modules, "cupy", SimpleNamespace(cuda=cuda))
    described = []
    monkeypatch.setattr("triarch._arrays.interfaces.View", lambda *all: described.append(all))
    column = np.zeros((5, 3), "f4")[:, 1]
    array = SimpleNamespace(
        **{name: getattr(column, name) for name in ("dtype", "flags", "shape", "strides")},
        data=SimpleNamespace(ptr=column.ctypes.data),
        device=SimpleNamespace(id=0),
    )
    assert CuPy().borrow("array", array, True).stream == 7
    assert described == [("array", column.ctypes.data, (5,), (12,), "f", 4, True)]
