"""tools/report, with which a user checks Triarch on their own GPU."""

import getpass
import os
import re

import pytest
from support.programs import ROOT, run, sample, script
from support.trees import cached

from triarch._hardware.probes import anonymous


def report(tmp_path, *options, **more):
    env = {**cached(), "TRIARCH_MACHINE": sample("login-node")}
    return run(ROOT / "tools/report", *options, cwd=tmp_path, env=env, **more)


def test_the_cpu_does_not_pass_for_a_gpu(tmp_path):
    assert "no GPU to report on" in report(tmp_path, status=2).text
    assert not list(tmp_path.iterdir())


def test_no_name_is_left_where_the_environment_has_none(monkeypatch):
    user = getpass.getuser()
    for name in ("USER", "LOGNAME"):
        monkeypatch.delenv(name, raising=False)
    text = anonymous(f"{user}@{os.uname().nodename}: /home/{user}/k.cpp:3 in /home/{user}")
    assert text == "...@...: .../k.cpp:3 in .../..."


@pytest.mark.slow
def test_results_times_and_failures_are_reported(tmp_path):
    options = ["--backend=cpu", "--only=benchmark", "--only=conformance", "--build=b"]
    report(tmp_path, *options, "--items", "1000")
    text = (tmp_path / "triarch-report.md").read_text()
    assert "| benchmark | sort_queue | passed |" in text and re.search(
        r"\n +1000 .* [0-9.]+x", text
    )
    assert "- backend: cpu" in text and "cmake version" in text and "| skipped |" in text

    launcher = script(tmp_path / "srun", 'echo "$(id -un) has no node at $(uname -n)"; exit 9')
    assert "Failed: sort_queue" in report(tmp_path, *options, f"--under={launcher}", status=1).text
    text = (tmp_path / "triarch-report.md").read_text()
    assert "It failed with status 9.\n... has no node at ..." in text and str(tmp_path) not in text
