"""Under conda-build, rattler-build and cibuildwheel, the builder's GPU never chooses."""

import pytest
from support.programs import sample, script

from triarch._backends.machines import load_machines
from triarch._inspect.compatibility import lacking
from triarch._model.errors import TriarchError
from triarch._model.image import Image
from triarch._model.request import Request
from triarch._planning.decide import decide

TOOLS = pytest.mark.parametrize("tool", ["CONDA_BUILD", "CIBUILDWHEEL"])


def plan(machine, tool, **environment):
    request = Request({}, {tool: "1", "PATH": "/none", **environment})
    return decide(load_machines([sample(machine)]), request, None)


@TOOLS
@pytest.mark.parametrize("machine", ["login-node", "mi250x"])
def test_the_activations_list_chooses_the_backend(tool, machine):
    made = plan(machine, tool, CUDAARCHS="80-real;90", TORCH_CUDA_ARCH_LIST="8.0;9.0+PTX")
    assert (made.backend, list(made.names)) == ("cuda", ["sm_80", "sm_90"])
    assert plan(machine, tool, GPU_TARGETS="gfx942").backend == "hip"
    assert plan(machine, tool, CUDAARCHS="90", TRIARCH_BACKEND="cpu").backend == "cpu"


@TOOLS
def test_with_no_request_only_a_plain_builder_makes_a_cpu_package(tool, tmp_path):
    assert plan("login-node", tool).backend == "cpu"
    with pytest.raises(TriarchError, match=r"(?s)builder has NVIDIA H100.*TRIARCH_BACKEND=cpu"):
        plan("h100", tool)
    script(tmp_path / "bin/nvcc", "")
    with pytest.raises(TriarchError, match=r"(?s)brings .*/bin/nvcc.*TRIARCH_ARCH"):
        plan("login-node", tool, BUILD_PREFIX=str(tmp_path), PATH=str(tmp_path / "bin"))


@TOOLS
def test_the_builders_card_gives_no_architecture_and_a_snapshots_does(tool):
    with pytest.raises(TriarchError, match="cannot tell what to build cuda for"):
        plan("h100", tool, TRIARCH_BACKEND="cuda")
    assert list(plan("h100", tool, TRIARCH_MACHINE=sample("h100")).names) == ["sm_90"]


def test_two_vendors_lists_are_refused():
    with pytest.raises(TriarchError, match="Set TRIARCH_BACKEND to the one"):
        plan("login-node", "CONDA_BUILD", CUDAARCHS="90", GPU_TARGETS="gfx942")


def test_what_counts_as_code_for_an_architecture():
    held = [Image("cuda", name, "machine code") for name in ("sm_80", "sm_90a")]
    held += [Image("cuda", "compute_120", "PTX"), Image("hip", "gfx90a:xnack+", "machine code")]
    served = ["sm_80", "sm_90", "sm_90a", "compute_120", "gfx90a"]
    others = ["sm_86", "sm_120", "gfx90a:xnack-", "gfx908", "pvc"]
    assert lacking([tuple(held)], served + others) == others
