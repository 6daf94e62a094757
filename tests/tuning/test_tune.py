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


WINNING = ("--compile=default", "--run=odd", "--knob", "--freq 1,2", "--repeats=7")


def test_what_was_timed_is_what_is_saved_and_the_users_entries_stay(source):
    def cache():
        return (source / "build/tune/default/CMakeCache.txt").read_text()

    tune(source, *WINNING, "-DFOO=1", env={"CXXFLAGS": "-DSITE"})
    document = presets(source)
    tuned = document["configurePresets"][1]
    assert tuned["cacheVariables"]["FOO"] == "1" and tuned["environment"]["CXXFLAGS"] == "-DSITE"
    mine = {"MINE": {"type": "PATH", "value": "${sourceDir}/x"}, "CMAKE_BUILD_TYPE": "MinSizeRel"}
    tuned["cacheVariables"].update(mine)
    tuned["environment"]["ALSO"] = "1"
    tuned["binaryDir"] = "elsewhere"
    (source / "CMakeUserPresets.json").write_text(json.dumps(document))

    command = ["sh", "-c", 'test "$ALSO" && exec "{build}/p" "$@"', "-"]
    assert (
        "Taking ALSO, CMAKE_BUILD_TYPE, MINE from" in tune(source, *WINNING, command=command).text
    )
    tuned = presets(source)["configurePresets"][1]
    assert "FOO" not in tuned["cacheVariables"] and "FOO" not in cache() and "SITE" not in cache()
    assert mine.items() <= tuned["cacheVariables"].items() and tuned["binaryDir"] == "elsewhere"
    assert tuned["environment"].keys() == {"ALSO", "ODD", "TRIARCH_BACKEND", "TRIARCH_CHECK_ARCH"}
    assert f"={source}/x\n" in cache() and "=MinSizeRel\n" in cache()


def test_much_output_needs_little_memory_and_endless_output_is_refused(source):
    def limited(*command, **options):
        words = ["--source", source, "--compile=default", "--run=baseline", "--repeats=1", "--"]
        within = ["sh", "-c", 'ulimit -v 400000; exec "$@"', "-", sys.executable, "-m", "triarch"]
        return run(*within, "tune", *words, *command, env={"MALLOC_ARENA_MAX": 1}, **options).text

    assert "only the reference is left" in limited("seq", "5000000")
    for endless in ("yes 1", "yes 1 >&2"):
        assert "more than the limit of 256 MiB" in limited("sh", "-c", endless, status=2)
    long_line = "seq -s, 3000000"
    assert "a line over the limit of 16 MiB" in limited("sh", "-c", long_line, status=2)


def test_a_run_ends_with_its_command(source, tmp_path):
    command = ["sh", "-c", f"sleep 600 & echo $! > {tmp_path}/pid; echo 1"]
    options = ["--compile=default", "--run=baseline", "--repeats=2", "--budget=60", "--json"]
    (reference,) = json.loads(tune(source, *options, command=command).stdout)["candidates"]
    assert len(reference["seconds"]) == 2
    state = subprocess.getoutput(f"cat /proc/$(cat {tmp_path}/pid)/status")
    assert "sleeping" not in state
