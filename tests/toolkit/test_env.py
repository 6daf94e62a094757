"""`triarch env --dialect cuda`: the folder that it writes, and the variables that it prints."""

import json
import os
import shutil

import pytest
from support.programs import EMULATOR, ROOT, run, sample, triarch, triarch_json


def test_a_backend_that_has_no_cuda_is_refused():
    said = triarch("env", "--dialect=cuda", "--backend=cpu", status=2).text
    assert "only for NVIDIA and AMD" in said and "--arch gfx942" in said
    assert "add --dialect cuda" in triarch("env", "--output=x", status=2).text


@pytest.mark.slow
@pytest.mark.xdist_group("toolkit")
def test_triarch_never_takes_its_toolkit_for_nvidias(shell, toolchain):
    again = triarch("plan", "--arch=gfx942", env={**shell, **toolchain("hip7")})
    assert "no effect" not in again.text

    env = {**shell, "CUDA_ROOT": toolchain("cuda")["CUDA_HOME"], "TRIARCH_MACHINE": sample("h100")}
    real = triarch_json("env", "--dialect=cuda", env=env)
    assert run("nvcc", "--version", env=real).stdout.startswith("nvcc: NVIDIA")
    assert shell["CUDA_HOME"] not in str(real) and real["CUDAARCHS"] == "90"

    # A folder that leads to that nvcc already stays where it is.
    path = f"{ROOT}/tools:{real['PATH']}"
    assert triarch_json("env", "--dialect=cuda", env={**env, **real, "PATH": path})["PATH"] == path


@pytest.mark.slow
def test_a_folder_of_the_users_follows_each_plan(toolchain, plain, tmp_path):
    """With ROCm 6, which has no hipRAND here, and in a path with a space."""
    folder = tmp_path / "my toolkit"

    def shell(*options, env=None, status=0):
        command = ["env", "--dialect=cuda", "--json", f"--output={folder}", *options]
        done = triarch(*command, env={**toolchain("hip"), **(env or {})}, status=status)
        return done.text if status else json.loads(done.stdout)

    folder.mkdir()
    (folder / "mine").write_text("kept")
    assert "not a toolkit's" in shell("--arch=gfx90a", status=2)
    assert os.listdir(folder) == ["mine"]
    (folder / "mine").rename(tmp_path / "mine")

    first = shell("--arch=gfx942")
    shutil.copy(tmp_path / "mine", folder)
    second = shell("--arch=gfx90a", "--profile=fast-math", env=first)
    assert second == {**first, "TRIARCH_ARCH_USED": "gfx90a"}
    assert (folder / "mine").read_text() == "kept"
    assert "-ffast-math" in run("nvcc", "--dryrun", "-c", "k.cu", env=second).text

    sources = ["-rdc=true", "-DFACTOR=2", "main.cpp", "sum.cu", "scale.cu"]
    run("nvcc", *sources, cwd=plain, env=second)
    assert run(EMULATOR, "--arch=gfx90a", "--hip=6.4", plain / "a.out").text == "1056 3104"
    (plain / "k.c").write_text("#include <curand.h>")
    assert "hiprand-dev" in run("nvcc", "-c", "k.c", cwd=plain, env=second, status=1).text

    manifest = folder / "triarch-toolkit.json"
    manifest.write_text(manifest.read_text().replace('"format": 1', '"format": 2'))
    assert "from a later Triarch" in shell("--arch=gfx942", status=2)
