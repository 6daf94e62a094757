"""A file of each stored format, as the release that introduced it wrote it. None may be edited."""

import json
import shutil
from pathlib import Path

from support.programs import run, sample, triarch, triarch_json
from support.trees import project

from triarch._toolkit import folder
from triarch._tuning import winner
from triarch._tuning.candidates import Candidate
from triarch._tuning.trees import Project
from triarch._wheel.import_check import complaint
from triarch.rtc import _cache, _hiprtc

STORED = Path(__file__).with_name("stored")


def test_snapshot_1():
    plan = triarch_json("detect", "--machine", STORED / "snapshot.json")
    assert (plan["backend"], plan["architectures"]) == ("cuda", ["sm_90"])


def test_profiles_1(tmp_path):
    # Under other names, or the built-in ones would answer for them.
    text = (STORED / "TriarchProfiles.json").read_text()
    (tmp_path / "TriarchProfiles.json").write_text(text.replace("sdma-off", "stored"))
    command = [
        "--profile=stored",
        "--backend=hip",
        "--",
        "printenv",
        "HSA_ENABLE_SDMA",
        "HSA_XNACK",
    ]
    assert triarch("run", *command, cwd=tmp_path).stdout.split() == ["0", "0"]


def test_grid_declarations_1():
    for kernel, kind in {"gemm": "uniform", "conv::tail": "nonuniform", "other": "uniform"}.items():
        assert (
            triarch_json("flags", "--grids", STORED / "grids.json", "--kernel", kernel)["grid"]
            == kind
        )


def test_a_wheels_plan_1(monkeypatch):
    plan = json.loads((STORED / "triarch.json").read_text())
    monkeypatch.setenv("TRIARCH_MACHINE", sample("h100"))
    assert complaint("p", plan) == ""
    monkeypatch.setenv("TRIARCH_MACHINE", sample("v100"))
    assert "built for sm_80 compute_90 sm_90, which does not run on" in complaint("p", plan)


def test_the_tuners_preset_1(tmp_path):
    source = project(tmp_path, "")
    shutil.copy(STORED / "tuned_presets.json", source / "CMakeUserPresets.json")
    assert '"tuned"' in run("cmake", "--list-presets", cwd=source).text
    # The tuner knows it for its own, and so replaces it.
    winner.write(Project(source, source, {}, {}), "tuned", Candidate("a", "b", (), [], {}), "cpu")
    (preset,) = json.loads((source / "CMakeUserPresets.json").read_text())["configurePresets"]
    assert preset["vendor"]["triarch"]["run"] == "b"


def test_the_rtc_cache_1():
    headers, options = {"a.h": "#define A"}, ["--offload-arch=gfx942"]
    job = _hiprtc.Job("__global__ void k() {}", "kernel.hip", headers, ["k"], options)
    found = _cache.Entry(str(STORED / "rtc"), job, "a compiler").read()
    assert found[:3] == (b"\x7fELF\ncode", {"k": "_Z1kv"}, "a warning")


def test_a_toolkits_list_of_files_1():
    assert folder._manifest_in(STORED) == ("78782bfec187af66", ["bin/nvcc", "lib"])
