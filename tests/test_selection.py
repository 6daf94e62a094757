"""Which tests each option of tools/test chooses."""

import re
import sys

import pytest
from support.programs import ROOT, run

CASES = """
import pytest

def test_plain(): pass

@pytest.mark.matrix
def test_of_another_version(): pass

@pytest.mark.gpu
def test_on_a_gpu(): pass
"""
# Triarch's own dependencies, which a GPU machine's Python need not have.
READERS = ("elftools", "lz4", "msgpack", "zstandard")


def outcomes(text, tmp_path, *options, status=0):
    (tmp_path / "test_cases.py").write_text(text)
    command = [sys.executable, "-m", "pytest", "-p", "support.selection", "-v", "test_cases.py"]
    return run(*command, *options, env={"PYTHONPATH": ROOT / "tests"}, cwd=tmp_path, status=status)


@pytest.mark.parametrize(
    ("options", "chosen"),
    [([], ["plain"]), (["--matrix"], ["plain", "of_another_version"]), (["--gpu"], ["on_a_gpu"])],
)
def test_each_option_has_its_tests(options, chosen, tmp_path):
    assert re.findall(r"::test_(\w+) PASSED", outcomes(CASES, tmp_path, *options).text) == chosen


@pytest.mark.parametrize(
    "skipping",
    [
        "@pytest.mark.gpu\ndef test_it(): pytest.skip('too small')",
        "@pytest.mark.gpu\n@pytest.mark.skip(reason='too small')\ndef test_it(): pass",
        "pytest.skip('too small', allow_module_level=True)",
    ],
    ids=["in the test", "by a mark", "of the module"],
)
def test_on_a_gpu_a_skip_is_a_failure(skipping, tmp_path):
    said = outcomes(CASES + skipping, tmp_path, "--gpu", status="failure").text
    assert "No test may skip under --gpu. Skipped: too small" in said


def gpu_run(*options, without, tmp_path, **more):
    hide = f"import sys\nsys.modules.update(dict.fromkeys({without}))\n"
    (tmp_path / "sitecustomize.py").write_text(hide)
    env = {"PYTHONPATH": tmp_path, "XDG_CACHE_HOME": tmp_path / "cache"}
    done = run(ROOT / "tools/test", "--gpu", f"--basetemp={tmp_path}/t", *options, env=env, **more)
    assert not (tmp_path / "cache").exists()
    return done.text


def test_the_gpu_run_needs_none_of_triarchs_dependencies(tmp_path):
    listed = gpu_run("--collect-only", "-q", without=READERS, tmp_path=tmp_path)
    assert all(f"::test_no_zones[{name}]" in listed for name in ("cupy", "torch"))
    assert "::test_a_reversed_array[device]" in listed and "::test_jax_and_numba" in listed
    assert "[numpy" not in listed


def test_the_gpu_run_fails_at_once_without_what_it_needs(can_run, tmp_path):
    said = gpu_run(without=("cupy", "torch"), tmp_path=tmp_path, status=1)
    assert "lacks cupy and torch: put a python3 that has" in said
    assert ("no usable NVIDIA or AMD GPU" in said) != (can_run("cuda") or can_run("hip"))
