"""Other projects' wheels: front ends, the toolchain's wheels, and the check on import."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest
from support.machines import Rig
from support.programs import holds, run, sample
from support.wheels import ALONE, USE, each_place_of_rocm, group, install

from triarch import build
from triarch._backends.common import search
from triarch._backends.cuda import toolchain as cuda

# In a mount namespace of its own, the machine's toolkits are empty folders.
NO_TOOLKIT = 'for d in /usr/local/cuda* /opt/cuda; do mount -t tmpfs none $d; done; exec "$@"'


@pytest.fixture
def asks(monkeypatch, tmp_path):
    """What the hook adds for a snapshot, where only the toolchains that are named can be found."""
    (tmp_path / "pyproject.toml").write_text("[project]\nname = 'p'\nversion = '1'\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cuda.SOURCE, "programs", ("bin/no-nvcc",))
    monkeypatch.setattr(search, "conda_prefixes", lambda _: [])

    def ask(machine, **settings):
        monkeypatch.setenv("TRIARCH_MACHINE", machine if "/" in machine else sample(machine))
        asked = build.get_requires_for_build_wheel(settings)
        assert asked == build.get_requires_for_build_editable(settings)
        return [name for name in asked if not name.startswith(("cmake", "ninja"))]

    return ask


def test_nvidias_wheels_are_asked_for_only_where_they_serve(asks, tmp_path):
    wheels = ["cuda-toolkit[nvcc,cudart,cccl,crt,nvvm]==13.0.*"]
    assert asks("h100") == asks("login-node", **{"cmake.define.TRIARCH_ARCH": "sm_80"}) == wheels
    old_driver = Rig().nvidia(0x2330, driver="550.54").save(tmp_path / "old.json")
    assert asks("v100") == asks(str(old_driver)) == asks("login-node") == []
    assert (
        asks("h100", **{"triarch.backend": "cpu"}) == asks("h100", **{"triarch.kernels": "0"}) == []
    )


def test_the_libraries_that_a_project_names_come_with_those_wheels(asks, capsys):
    named = {"triarch.libraries": "blas, triarch::fft"}
    assert asks("h100", **named)[1:] == ["cuda-toolkit[cublas,cufft]==13.0.*"]
    assert asks("login-node", **named) == []
    with pytest.raises(SystemExit):
        asks("h100", **{"triarch.libraries": "blsa"})
    assert "Did you mean blas?" in capsys.readouterr().err


@pytest.mark.slow
def test_onedpl_is_asked_for_where_icpx_has_none(asks, prefix, monkeypatch, tmp_path):
    monkeypatch.setenv("CMPLR_ROOT", prefix("sycl"))
    assert asks("intel-max-1550") == []
    find = search.folder_with
    monkeypatch.setattr(search, "folder_with", lambda n, f: "" if "dpl" in n else find(n, f))
    assert asks("intel-max-1550") == ["onedpl-devel"]


@group
def test_python_m_build_makes_an_sdist_and_from_it_a_wheel_that_knows_its_plan(
    example, toolchain, can_run, tmp_path
):
    env = {**ALONE, **toolchain("hip")}
    run(sys.executable, "-m", "build", "-Ctriarch.arch=MI250", example, env=env)
    (wheel,) = example.glob("dist/*.whl")
    assert holds(wheel) == ["gfx90a"] and list(example.glob("dist/*.tar.gz"))
    plan = json.loads(zipfile.ZipFile(wheel).read("saxpy-1.0.dist-info/triarch.json"))
    assert (plan["format"], plan["backend"], plan["architectures"]) == (1, "hip", ["gfx90a"])

    python = install(tmp_path, wheel)

    def imported(machine, status, **more):
        env = {**ALONE, **toolchain("hip"), "TRIARCH_MACHINE": sample(machine), **more}
        return run(python, "-c", "import saxpy; print(saxpy.backend)", env=env, status=status).text

    for launcher, place in each_place_of_rocm(env["ROCM_PATH"], tmp_path / "venv", tmp_path):
        there = {**ALONE, "TRIARCH_MACHINE": sample("mi250x"), **place}
        run(*launcher, python, "-c", "import saxpy; assert saxpy.backend == 'hip'", env=there)
    lost = imported("mi250x", 1, ROCM_PATH="")
    assert "needs libamdhip64.so.6" in lost and "Set ROCM_PATH" in lost
    assert "built for gfx90a, which does not run on AMD Instinct MI300A" in imported("mi300a", 1)
    assert "no usable AMD GPU. NVIDIA H100" in imported("h100", 1)
    assert "This machine has no GPU" in imported("login-node", 0, TRIARCH_IMPORT_CHECK="warn")
    assert imported("login-node", 0, TRIARCH_IMPORT_CHECK="off") == "hip"
    run(sys.executable, "-m", "pip", "--python", python, "uninstall", "--yes", "saxpy", env=ALONE)
    assert not list(tmp_path.glob("venv/lib/*/site-packages/*"))


@group
def test_uv_makes_an_editable_install(example, tmp_path):
    python = tmp_path / "venv/bin/python"
    env = {**ALONE, "TRIARCH_BACKEND": "cpu", "UV_NO_CACHE": 1}
    run(sys.executable, "-m", "uv", "pip", "install", "--python", python, "-e", example, env=env)
    with open(example / "src/saxpy/__init__.py", "a") as file:
        file.write("backend += ', edited'\n")
    assert run(python, "-c", USE, env=env).text == "[12.0, 24.0] cpu, edited"
    by_spec = "import importlib.util; print(importlib.util.find_spec('saxpy._saxpy').origin)"
    assert run(python, "-c", by_spec, env=env).text.endswith(".so")
    on_a_gpu = {**ALONE, "TRIARCH_MACHINE": sample("h100")}
    assert "built for the CPU" in run(python, "-c", USE, env=on_a_gpu).text


@group
def test_a_card_and_no_toolkit(example, tmp_path):
    hide = ["unshare", "--mount", "--map-root-user", "sh", "-c", NO_TOOLKIT, "-"]
    if (
        not shutil.which("unshare")
        or subprocess.run([*hide, "true"], capture_output=True).returncode
    ):
        pytest.skip("cannot hide this machine's toolkit without a mount namespace")
    pip = [*hide, sys.executable, "-m", "pip", "wheel", "-v", example, "--wheel-dir", tmp_path]
    output = run(*pip, env={**ALONE, "TRIARCH_MACHINE": sample("h100")}).text
    assert "(from the vendor's wheels)" in output and holds(next(tmp_path.glob("*.whl"))) == [
        "sm_90"
    ]
    error = run(*pip, env={**ALONE, "TRIARCH_MACHINE": sample("v100")}, status=1).text
    assert "compiler wheels are CUDA 13.0, which cannot build sm_70" in error
    assert "CUDA 12.9 would do. To get it without root" in error
