"""`triarch tune` on a program that sleeps, errs, crashes or hangs as its profile says."""

import json
import signal
import subprocess
import sys

import pytest
from support.programs import run, triarch
from support.trees import USE, project

pytestmark = pytest.mark.slow

PROGRAM = """
#include <unistd.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
int main(int argc, char** argv) {
  double answer = 42;
  bool quick = argc == 3 && !std::strcmp(argv[2], "2");
  EFFECT;
  if (!quick) usleep(300000);
  std::printf("answer %g\\nin process %d\\n", answer, getpid());
}
"""
EFFECTS = {
    "wrong": "answer=43,quick=true",
    "crash": "std::abort()",
    "hang": "pause()",
    "broken": "@",
    "same": "answer+=0",
}
MINE = {
    "version": 3,
    "configurePresets": [{"name": "mine", "displayName": "Ærø"}],
    "vendor": {"x": 1},
}


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setenv("TRIARCH_BACKEND", "cpu")
    monkeypatch.setenv("CMAKE_GENERATOR", "Ninja")
    profiles = {name: {"compile": {"cpu": [f"-DEFFECT={e}"]}} for name, e in EFFECTS.items()}
    profiles["odd"] = {"run": {"cpu": {"ODD": "$env{HOME}"}}}
    return project(
        tmp_path / "my project",
        USE + "add_executable(p)\ntriarch_target_sources(p k.cpp)\n",
        k_cpp="#ifndef EFFECT\n#define EFFECT\n#endif\n" + PROGRAM,
        TriarchProfiles_json=json.dumps({"format": 1, "profiles": profiles}),
        CMakeUserPresets_json=json.dumps(MINE),
    )


def tune(source, *options, command=("./p",), **more):
    return triarch("tune", "--source", source, "--ignore=process", *options, "--", *command, **more)


def presets(source):
    return json.loads((source / "CMakeUserPresets.json").read_text())


def test_bad_candidates_are_rejected_and_equal_ones_give_no_winner(source):
    options = ["--compile=default,wrong,crash,hang,broken,same,inline-all", "--run=baseline"]
    done = tune(source, *options, "--repeats=6", "--timeout=3", "--json")
    result = json.loads(done.stdout)
    why = {c["compile"]: c["rejection"] for c in result["candidates"]}
    assert why["wrong"] == "43 in 'answer 43' is not within the tolerance of 42"
    assert why["crash"] == "it crashed with signal 6" and why["hang"].startswith("it hangs")
    assert why["broken"].startswith("it fails to build") and why["same"] == why["default"] == ""
    assert (
        "inline-all is the same as default" in done.stderr and "Round 6/6: 2 to run" in done.stderr
    )
    assert result["winner"] is None and "more than the noise" in result["reason"]
    assert presets(source) == MINE


def test_the_winner_becomes_a_preset_beside_the_users(source):
    for _ in range(2):
        done = tune(source, "--compile=default", "--run=odd", "--knob", "--freq 1,2", "--repeats=7")
        assert "The winner is default, odd, --freq 2" in done.stdout
    assert "triarch run --profile odd -- ./p --freq 2" in done.stderr
    written = presets(source)
    mine, tuned = written["configurePresets"]
    assert (mine, written["vendor"]) == (MINE["configurePresets"][0], MINE["vendor"])
    assert tuned["vendor"]["triarch"] == {"format": 1, "run": "odd", "arguments": ["--freq", "2"]}
    assert (
        'ODD="$env{HOME}"' in run("cmake", "--preset=tuned", "--log-level=verbose", cwd=source).text
    )
    run("cmake", "--build", "--preset=tuned", cwd=source)
    assert "has a preset named mine" in tune(source, "--name=mine", status=2).text


def test_it_reports_what_it_has_when_interrupted_or_out_of_time(source):
    options = ["--source", source, "--compile=default", "--run=baseline", "--ignore=process"]
    command = [sys.executable, "-m", "triarch", "tune", *options, "--", "{build}/p"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as child:
        next(line for line in child.stderr if line.startswith("Round 2"))
        child.send_signal(signal.SIGTERM)
        report = child.stdout.read()
    assert child.returncode == 130 and "default, baseline" in report and "was interrupted" in report
    assert "The budget is spent" in tune(source, "--compile=default", "--budget=0.1").text
    assert presets(source) == MINE


def test_what_cannot_be_tuned(source):
    one = "--compile=default"
    assert "prints no numbers" in tune(source, one, command=["true"], status=2).text
    assert "leave lines out with --ignore" in tune(source, one, "--ignore=^$", status=2).text
    assert "cannot read the knob" in tune(source, "--knob=freq", status=2).text
    assert "Did you mean fast-math?" in tune(source, "--compile=fastmath", status=2).text
    (source / "CMakeUserPresets.json").write_text("{ // mine")
    assert "Nothing was changed" in tune(source, status=2).text
