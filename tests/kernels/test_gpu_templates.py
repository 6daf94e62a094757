"""The Python templates' own tests, on a GPU, from wheels that pip has built."""

import sys

import pytest
from support.programs import ROOT, run

pytestmark = pytest.mark.gpu


@pytest.mark.parametrize("kind", ["python", "torch"])
def test_its_tests_pass(kind, tmp_path):
    folder, site, env = tmp_path / "op", tmp_path / "site", {"PYTHONPATH": ROOT / "src"}
    pip = [sys.executable, "-m", "pip"]
    run(sys.executable, "-m", "triarch", "init", "--template", kind, folder, env=env)
    options = ["--no-build-isolation", "--no-deps", "-Ctriarch.require-gpu=on"]
    run(*pip, "wheel", *options, ".", cwd=folder, env=env)
    run(*pip, "install", "--no-deps", "--target", site, *folder.glob("*.whl"))
    tests = run(sys.executable, "-m", "pytest", "-q", cwd=folder, env={"PYTHONPATH": site})
    assert "3 passed" in tests.text
