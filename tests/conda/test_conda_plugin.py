"""conda-triarch in a real conda."""

import json

import pytest
from support.programs import run, sample

from triarch._conda import conda_triarch

pytestmark = pytest.mark.slow

OURS = ("__amdgpu", "__amdgpu_arch", "__intel_gpu", "__cuda_arch")
RIVAL = """
from conda import plugins
@plugins.hookimpl
def conda_virtual_packages():
    yield plugins.types.CondaVirtualPackage("cuda_arch", "7.5", "0")
"""


@pytest.fixture
def info(prefix, tmp_path):
    conda_triarch.install(tmp_path)

    def ask(machine, **overrides):
        env = {f"CONDA_OVERRIDE_{name.upper()}": value for name, value in overrides.items()}
        env.update(
            PYTHONPATH=tmp_path, TRIARCH_MACHINE=machine if "/" in machine else sample(machine)
        )
        done = run(f"{prefix('conda')}/bin/conda", "info", "--json", env=env)
        packages = json.loads(done.stdout)["virtual_pkgs"]
        found = " ".join(f"{name}={version}" for name, version, _ in packages if name in OURS)
        return f"{found} {done.stderr}".strip()

    return ask


@pytest.mark.parametrize(
    ("machine", "overrides", "expected"),
    [
        ("mi250x", {}, "__amdgpu=0 __amdgpu_arch=9.0.10"),
        ("a100-and-h100", {"cuda": "12.4"}, "__cuda_arch=8.0"),
        ("intel-max-1550", {}, "__intel_gpu=0"),
        (
            "ryzen-igpu-and-rx7900",
            {"intel_gpu": "0"},
            "__amdgpu=0 __amdgpu_arch=11.0.0 __intel_gpu=0",
        ),
        ("laptop-igpu-and-rtx", {"cuda": ""}, ""),
        ("mi250x", {"amdgpu": "", "cuda": "12.4", "cuda_arch": "9.0"}, "__cuda_arch=9.0"),
        ("mi250x", {"amdgpu_arch": "9.4.2"}, "__amdgpu=0 __amdgpu_arch=9.4.2"),
    ],
)
def test_what_conda_is_told(info, machine, overrides, expected):
    assert info(machine, **overrides) == expected


def test_no_cuda_arch_without_cuda(info, can_run):
    assert info("h100") == ("__cuda_arch=9.0" if can_run("cuda") else "")


def test_it_gives_way_to_another_provider(info, tmp_path):
    (tmp_path / "rival.py").write_text(RIVAL)
    (tmp_path / "rival-1.dist-info").mkdir()
    (tmp_path / "rival-1.dist-info/METADATA").write_text("Name: rival\nVersion: 1\n")
    (tmp_path / "rival-1.dist-info/entry_points.txt").write_text("[conda]\nrival = rival\n")
    assert info("h100", intel_gpu="0") == "__cuda_arch=7.5 __intel_gpu=0"


def test_conda_outlives_bad_input_and_a_detection_that_hangs(info, tmp_path):
    assert "Write it like 9.0.10" in info("mi250x", amdgpu_arch="gfx 942!")
    assert "cannot read the snapshot" in info(str(tmp_path / "missing.json"))
    run("mkfifo", tmp_path / "hangs.json")
    assert "took more than 1 s" in info(str(tmp_path / "hangs.json"))
