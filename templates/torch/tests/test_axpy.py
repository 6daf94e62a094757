import my_project
import pytest
import torch


@pytest.fixture
def tensors():
    torch.manual_seed(0)
    return [torch.randn(30, 7, device=my_project.device, requires_grad=True) for _ in range(2)]


@pytest.mark.parametrize("wrap", [lambda f: f, torch.compile(fullgraph=True)])
def test_values_and_gradients(wrap, tensors):
    results = []
    for axpy in (wrap(my_project.axpy), lambda a, x, y: a * x + y):
        out = axpy(2.5, *(tensor.T for tensor in tensors))
        results.append([out, *torch.autograd.grad(out.square().sum(), tensors)])
    torch.testing.assert_close(*results)


def test_it_keeps_the_rules_for_operators(tensors):
    torch.library.opcheck(torch.ops.my_project.axpy.default, (2.5, *tensors))
