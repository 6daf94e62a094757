"""A plan that follows the installed PyTorch. The stand-ins for it fail if they are imported."""

import shlex

import pytest
from support.machines import MI210, Rig
from support.programs import ROOT, sample, triarch, triarch_json
from support.pytorch import described

from triarch._backends import pytorch
from triarch._backends.machines import load_machines
from triarch._model.errors import TriarchError
from triarch._model.request import Request, Setting
from triarch._planning.decide import decide

CUDA, ROCM, XPU = {"cuda": "12.8"}, {"hip": "6.4.43482-0f2d60242"}, {"xpu": "20250301"}


@pytest.fixture
def plan(tmp_path, monkeypatch):
    def make(toolkit, machine, environment=(), **options):
        folder = described(tmp_path, **toolkit) / "torch"
        monkeypatch.setattr(pytorch, "installed_folder", lambda: str(folder))
        given = {name: Setting(value, name) for name, value in options.items()}
        request = Request(given, {"TRIARCH_TORCH": "ON", **dict(environment)})
        return decide(
            load_machines([machine if "/" in machine else sample(machine)]), request, None
        )

    return make


@pytest.mark.parametrize(
    ("toolkit", "expected"),
    [(CUDA, ("cuda", "12.8")), (ROCM, ("hip", "6.4")), (XPU, ("sycl", "2025.3")), ({}, ("", ""))],
)
def test_what_it_is_built_for(toolkit, expected, tmp_path):
    found = pytorch.read(str(described(tmp_path, **toolkit) / "torch"))
    assert (found.backend, found.toolkit) == expected


def test_its_vendor_wins_on_a_machine_with_two(plan, tmp_path):
    both = str(Rig().nvidia(0x2330).amd(MI210).save(tmp_path / "both.json"))
    assert (plan(CUDA, both).names, plan(ROCM, both).names) == (("sm_90",), ("gfx90a",))
    assert plan(ROCM, both, TRIARCH_TORCH="OFF").backend == "cuda"


def test_a_card_that_it_cannot_use_is_named(plan):
    for toolkit in (CUDA, {}):
        made = plan(toolkit, "mi300a")
        assert made.backend == "cpu" and "Install a PyTorch for ROCm" in made.warnings[0]
    with pytest.raises(TriarchError, match=r"built for CUDA 12\.8, and no NVIDIA GPU"):
        plan(CUDA, "mi300a", TRIARCH_REQUIRE_GPU="ON")


def test_with_no_gpu_only_its_own_vendors_list_counts(plan):
    lists = {"TORCH_CUDA_ARCH_LIST": "8.0", "PYTORCH_ROCM_ARCH": "gfx942"}
    names = [plan(toolkit, "login-node", lists).names for toolkit in (CUDA, ROCM, {})]
    assert names == [("sm_80",), ("gfx942",), ()]
    assert plan(CUDA, "login-node").backend == "cpu"


@pytest.mark.parametrize("toolkit", [CUDA, {}])
@pytest.mark.parametrize(
    "asked", [{"TRIARCH_BACKEND": "hip"}, {"TRIARCH_ARCH": "gfx942"}, {"GPU_TARGETS": "gfx942"}]
)
def test_a_request_for_another_vendor_is_refused(asked, toolkit, plan):
    with pytest.raises(TriarchError, match=r"(?s)asks for hip.*Install a PyTorch for ROCm"):
        plan(toolkit, "mi300a", **asked)


def beside(site, **variables):
    return {"PYTHONPATH": f"{site}:{ROOT / 'src'}", **variables}


def test_several_vendors_and_no_pytorch_are_refused(tmp_path):
    env = beside(described(tmp_path, **CUDA))
    assert "one vendor" in triarch("plan", "--torch", "--arch=sm_90,gfx942", env=env, status=2).text
    (tmp_path / "torch/version.py").unlink()
    assert "--torch asks for PyTorch" in triarch("plan", "--torch", env=env, status=2).text


def test_flags_have_its_abi_and_standard(tmp_path):
    config = described(tmp_path) / "torch/share/cmake/Torch/TorchConfig.cmake"
    config.parent.mkdir(parents=True)
    config.write_text('set(TORCH_CXX_FLAGS "-D_GLIBCXX_USE_CXX11_ABI=0")\n  CXX_STANDARD 20\n')
    words = triarch_json("flags", "--torch", "--backend=cpu", env=beside(tmp_path))
    wanted = {"-std=c++20", "-D_GLIBCXX_USE_CXX11_ABI=0", f"{tmp_path}/torch/include"}
    assert wanted <= set(words["compile"]) and f"{tmp_path}/torch/lib/libc10.so" in words["link"]


@pytest.mark.slow
def test_the_toolkit_is_one_that_it_accepts(prefix, tmp_path):
    newer, older = prefix("cuda"), prefix("cuda12")
    env = beside(described(tmp_path, **CUDA), CMAKE_PREFIX_PATH=f"{newer}:{older}")
    made = triarch_json("plan", "--torch", "--arch=sm_90", env=env)
    assert made["compiler"] == f"{older}/bin/nvcc" and made["torch"]["toolkit"] == "12.8"
    assert "CUDA 12.9, and PyTorch is built for CUDA 12.8" in made["warnings"][0]

    unasked = triarch("env", "--arch=sm_90", env=env)
    assert f"CUDACXX={newer}/bin/nvcc" in shlex.split(unasked.stdout)
    assert "Add --torch to follow PyTorch" in unasked.stderr

    env["CUDACXX"] = f"{newer}/bin/nvcc"
    said = triarch("plan", "--torch", "--arch=sm_90", env=env, status=2).text
    assert "CUDA 12.8 would do" in said and "conda-forge cuda-toolkit=12.8" in said


@pytest.mark.slow
def test_a_rocm_of_another_major_version_is_refused(toolchain, tmp_path):
    env = beside(described(tmp_path, **ROCM), **toolchain("hip7"))
    said = triarch("plan", "--torch", "--arch=gfx942", env=env, status=2).text
    assert "ROCm 7.2, and PyTorch is built for ROCm 6.4" in said and "without root" in said
