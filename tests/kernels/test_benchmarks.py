"""The benchmark command, at a size that says nothing about speed."""

import json
import sys

import pytest
from support.programs import ROOT, run

pytestmark = pytest.mark.slow


def test_it_checks_and_reports_every_kernel(tmp_path):
    command = [sys.executable, ROOT / "benchmarks/run.py", "--build", tmp_path / "b"]
    options = ["--scale=0.01", "--seconds=0", "--json", tmp_path / "r.json"]
    env = {"TRIARCH_BACKEND": "cpu", "CMAKE_GENERATOR": "Ninja"}
    table = run(*command, *options, "--plot", tmp_path / "r.svg", env=env).stdout
    results = json.loads((tmp_path / "r.json").read_text())["results"]
    names = {"argsort", "sort_records", "sort_pairs", "lulesh_energy", "scatter_add"}
    assert {result["kernel"] for result in results} == names
    assert all(r["triarch"] and r["peers"] and r["floor_ms"] > 0 for r in results)
    assert all(words in table for words in ("numpy.lexsort", "six kernels", "memory floor"))
    assert "scatter_add: 16 cells, width 3" in (tmp_path / "r.svg").read_text()
    run(*command, "--replot", tmp_path / "r.json", "--plot", tmp_path / "r.png")
    assert (tmp_path / "r.png").read_bytes().startswith(b"\x89PNG")


def test_a_wrong_result_is_never_timed(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from suite.race import Case, race

    case = Case("sum", "two", 8, {"C": lambda: 2}, {"peer": lambda: 3}, lambda _, got: got == 2)
    with pytest.raises(RuntimeError, match="peer gives a wrong result for sum, two"):
        race(case, 0)
