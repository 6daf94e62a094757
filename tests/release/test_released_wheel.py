"""A wheel that commit 4795a08 builds, with its .pth file, beside today's Triarch."""

import subprocess
import sys

import pytest
from support.programs import ROOT, run, sample, triarch
from support.trees import checkout
from support.wheels import ALONE, install


@pytest.mark.slow
def test_it_imports_and_still_checks_the_machine(toolchain, tmp_path):
    archive = ["git", "-C", ROOT, "archive", "--output", tmp_path / "release.tar", "4795a08"]
    if subprocess.run(archive, capture_output=True).returncode:
        pytest.skip("needs the history of the checkout")
    run("tar", "xf", "release.tar", cwd=tmp_path)
    env = {**toolchain("cuda"), "PYTHONPATH": tmp_path / "src"}
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--skip-dependency-check"]
    run(*build, "-Ctriarch.arch=sm_90", tmp_path / "examples/python", env=env)
    (wheel,) = tmp_path.glob("examples/python/dist/*.whl")
    triarch("inspect", "--require=sm_90", wheel)

    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    install(tmp_path, "--config-settings=triarch.kernels=off", checkout(tmp_path / "today"))
    python = install(tmp_path, wheel)
    assert list(tmp_path.glob("venv/lib/*/site-packages/*saxpy*.pth"))
    use = [python, "-c", "import triarch, saxpy; print(saxpy.backend)"]
    assert run(*use, env={**ALONE, "TRIARCH_MACHINE": sample("h100")}).text == "cuda"
    refused = run(*use, env={**ALONE, "TRIARCH_MACHINE": sample("v100")}, status=1)
    assert "which does not run on" in refused.text
