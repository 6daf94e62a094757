"""The benchmark command, at a size that says nothing about speed."""

import json
import os
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from support.programs import ROOT, run
from support.trees import NINJA_TREE, cached, checkout

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("benchmarks")]

TREE = f"triarch/{NINJA_TREE}"
ENV = {"TRIARCH_BACKEND": "cpu", "CMAKE_GENERATOR": "Ninja", "OMP_NUM_THREADS": "1"}


@pytest.fixture(autouse=True)
def _suite(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")


def benchmark(folder, *options, **more):
    command = [sys.executable, folder / "triarch/benchmarks/run.py", "--build", folder / TREE]
    return run(*command, *options, env={**cached(), **ENV}, **more)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds the sources, their build tree, and what one run of everything wrote."""
    made = tmp_path_factory.mktemp("benchmarks")
    checkout(made / "triarch")
    options = ["--coarse", "--scale=0.001", "--seconds=0"]
    files = ["--json", made / "r.json", "--report", made / "r.md", "--plot", made / "r.svg"]
    (made / "stdout").write_text(benchmark(made, *options, *files).stdout)
    return made


def test_it_checks_and_reports_every_kernel(folder):
    results = json.loads((folder / "r.json").read_text())["results"]
    sorts = {"sort", "argsort", "sort_pairs", "sort_records", "sort_records_copy"}
    assert {result["kernel"] for result in results} == {*sorts, "lulesh_energy", "scatter_add"}
    assert all(r["triarch"] and r["peers"] and r["floor_ms"] > 0 for r in results)
    records = [r for r in results if r.get("variant") == "by material, double E"]
    assert {r["count"] for r in records} == {2, 10, 43, 200, 630, 2000}
    assert len(records) == 6 * 12 and any(r["scratch_bytes"] for r in records)
    summary = (folder / "stdout").read_text()
    assert all(words in summary for words in ("six kernels", "power law, width 3", "adversarial"))
    assert (folder / "r.md").read_text().startswith(summary)
    assert "scatter_add: 16 cells, width 3" in (folder / "r.svg").read_text()


def test_the_report_is_made_again_from_the_json(folder, tmp_path):
    files = ["--report", tmp_path / "r.md", "--plot", tmp_path / "r.png"]
    run(sys.executable, ROOT / "benchmarks/run.py", "--replot", folder / "r.json", *files)
    assert (tmp_path / "r.md").read_text() == (folder / "r.md").read_text()
    assert (tmp_path / "r.png").read_bytes().startswith(b"\x89PNG")


def test_cases_are_chosen(folder, tmp_path):
    options = ["--only=argsort: int", "--sizes", "50", "--keys", "sorted", "--scale=0.1"]
    benchmark(folder, *options, "--json", tmp_path / "r.json")
    results = json.loads((tmp_path / "r.json").read_text())["results"]
    assert [r["data"] for r in results] == [
        f"5 int{bits}, sorted" for bits in (16, 32, 64, "64 below 2^20")
    ]
    assert "sort_pairs: with 21 bits" in benchmark(folder, "--only=srot", status=1).stderr


KEYS_AND_CHECKS = """
import pathlib, sys
import numpy as np
from suite.device import TYPES, Buffer, Device
from suite.sweep import KEYS

device, count = Device(pathlib.Path(sys.argv[1])), 50_000
for dtype in ("int32", "int64", "uint32", "uint64", "float32", "float64"):
    array, keys = Buffer(device, dtype, count), {}
    for shape, name in enumerate(KEYS):
        device.peer("fill_keys", array, TYPES[dtype], shape, count, 8 * array.dtype.itemsize)()
        keys[name] = array.read().astype("f8")
    rising = {name: np.mean(np.diff(k) >= 0) for name, k in keys.items()}
    assert rising["sorted"] == 1 and rising["reversed"] < 0.01 and rising["periodic"] > 0.99
    distinct = {name: len(np.unique(k)) for name, k in keys.items()}
    assert (distinct["all-equal"], distinct["few-valued"]) == (1, 16)
    assert min(distinct["uniform"], distinct["sorted"]) > 0.99 * count
    assert 0.8 < np.corrcoef(keys["sorted"], keys["sorted-a-step-ago"])[0, 1] < 0.95
    span = np.ptp(keys["uniform"])
    assert np.median(abs(keys["heavy-tailed"] - np.median(keys["heavy-tailed"]))) < span / 1e4
    for name, most in (("clustered", 0.02), ("tight-clusters", 1e-3), ("many-scales", 0.01)):
        assert np.median(np.diff(np.sort(keys[name]))) < most * span / count, name

other = array.read()
assert array.matches(other) and not array.matches(other[:-1])
other[-1] += 1e-12
assert not array.matches(other) and array.matches(other, 1e-9)
other[-1] = np.nan
assert not array.matches(other, 1e-9)
"""


def test_keys_have_their_shapes_and_a_difference_is_seen(folder):
    command = [sys.executable, "-c", KEYS_AND_CHECKS, folder / TREE]
    subprocess.run(command, cwd=ROOT / "benchmarks", check=True)


def test_the_report_names_the_worst_and_the_best():
    from suite.report import DOUBLE_E, FLOAT_E, summary

    def result(count, keys, ms, variant=FLOAT_E, size=20):
        facts = {"kernel": "sort_records", "variant": variant, "count": count, "keys": keys}
        times = {"triarch": {"C": ms}, "peers": {"allocating": 9, "kept": 6}}
        return {**facts, **times, "least_bytes": 2 * size * count, "scratch_bytes": 30 * count}

    results = [result(10, "sorted", 4), result(20, "uniform", 1), result(20, "reversed", 2)]
    results += [result(20, "periodic", 12), result(20, "uniform", 1.8, DOUBLE_E, 24)]
    device = {"device": "card", "backend": "cuda", "copy_gb_per_s": 1}
    text = summary({**device, "landmarks": [10, 20, 30], "results": results})
    assert "| kept | 1.50 (10, sorted) | 3.00 (20, reversed) | 6.00 (20, uniform) |" in text
    assert "| 20 | 1.000 | 6.000 | 6.00 | 3.00 (reversed) | 30.00 |" in text
    assert "| 12.00 (20, periodic) | 0.50 (20, periodic) |" in text
    assert "|  | 1.50 |  | 1.50 (20, uniform) |" in text


def test_a_peer_is_compared_with_the_call_from_its_own_language():
    from suite.report import closest_peer, speed_up

    result = {"triarch": {"C": 2, "Python": 4}, "peers": {"CUB": 5, "cupy.sort": 6}}
    assert (closest_peer(result), speed_up(result)) == ("cupy.sort", 1.5)


def test_a_failure_costs_no_other_result(monkeypatch):
    from suite import worker
    from suite.race import Case
    from suite.sweep import Sweep

    def series(name, *peers):
        for number, peer in enumerate(peers):
            yield Case(name, str(number), 8, {"C": right}, {"peer": peer}, lambda _, got: got == 2)

    def right():
        return 2

    jobs = {
        "a": lambda *_: series("a", lambda: 3, right),
        "b": lambda *_: series("b", right, lambda: os._exit(7), right),
        "c": lambda *_: series("c", lambda: time.sleep(100)),
        "d": lambda *_: series("d", lambda: 1 / 0),
        "e": lambda *_: series("e", right),
    }
    device = SimpleNamespace(backend="cpu", name="mock", context=None, scratch_bytes=lambda: 0)
    device.triarch = lambda *_: right
    monkeypatch.setattr(worker, "_copy_speed", lambda *_: 1e6)
    found = {"results": [], "failures": []}
    assert list(worker.Worker(lambda: device, Sweep(), 0, 3).measure(jobs, found)) == list(jobs)
    assert [r["kernel"] + r["data"] for r in found["results"]] == ["a1", "b0", "e0"]
    starts = "a: 0: peer gives a wrong", "b: 1: The process ended with status 7", "c: 0: No result"
    assert len(found["failures"]) == 4
    assert all(map(str.startswith, found["failures"], (*starts, "d: 0: ZeroDivisionError")))
