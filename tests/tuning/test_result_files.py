"""The tuner never picks, unasked, a profile that changes results which it does not compare."""

import json
import signal
import subprocess
import sys

import pytest
from support.programs import run, script, triarch
from support.trees import USE, project

from triarch._planning.profiles import FILE, Profiles
from triarch._tuning.arithmetic import doubtful
from triarch._tuning.candidates import doubts

# Like most solvers, it prints progress and writes its result to a file.
KAHAN = """
#include <cstdio>
int main() {
  float sum = 0, lost = 0;
  for (int i = 0; i < 30000000; ++i) {
    float y = 0.1f - lost, t = sum + y;
    lost = (t - sum) - y;
    sum = t;
  }
  printf("finished 30000000 steps\\n");
  FILE* f = fopen("result.txt", "w");
  fprintf(f, "%.1f\\n", sum);
  fclose(f);
}
"""


@pytest.mark.parametrize("backend", ["cpu", "cuda", "hip", "sycl"])
def test_of_the_built_in_profiles_only_fast_maths_is_in_doubt(backend):
    known = Profiles()
    names = list(known.by_name)
    assert list(doubts(names, "flags", known, backend)) == ["fast-math", "aggressive"]
    assert not doubts(names, "variables", known, backend)


@pytest.mark.parametrize(
    "flag",
    """-Ofast -ffast-math -funsafe-math-optimizations -fassociative-math -ffp-contract=fast -mfma
    -march=native -fp-model=fast --use_fast_math --fmad=false -ftz=true -prec-div=false
    -munsafe-fp-atomics -fgpu-flush-denormals-to-zero -DREAL=float -include @more.rsp -Wp,-DX
    -Xcompiler=-O3,-ffast-math -Xptxas=--fmad=false -mllvm=-enable-unsafe-fp-math -fnew""".split(),
)
def test_a_flag_that_may_change_results(flag):
    harmless = "-O3 -maxrregcount 64 -Xptxas=-v,-dlcm=cg -funroll-loops -Wall -Xarch_device".split()
    assert doubtful("flags", harmless) == ""
    assert doubtful("flags", [*harmless, flag]) == flag


@pytest.fixture
def tune(tmp_path, monkeypatch):
    """Returns each candidate's rejection by its name, and the messages."""
    monkeypatch.setenv("TRIARCH_BACKEND", "cpu")
    monkeypatch.setenv("CMAKE_GENERATOR", "Ninja")
    project(tmp_path, USE + "triarch_add_executable(sum SOURCES k.cpp)\n", k_cpp=KAHAN)

    def with_options(*options, command="sum", status=0, **profiles):
        (tmp_path / FILE).write_text(json.dumps({"format": 1, "profiles": profiles}))
        words = ["tune", "--json", "--repeats=1", *options, "--", command]
        done = triarch(*words, cwd=tmp_path, status=status)
        listed = json.loads(done.stdout)["candidates"] if done.stdout else []
        return {c["name"]: c["rejection"] for c in listed}, done.stderr

    return with_options


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--unchecked"], ["--tolerance=1e-3"]])
def test_progress_alone_lets_no_such_profile_be_tried(options, tune):
    tried, said = tune(
        *options,
        quick={"compile": {"cpu": ["-Ofast"]}},
        indirect={"includes": ["fast-math"], "compile": {"cpu": ["-g"]}},
        threads={"run": {"cpu": {"OMP_NUM_THREADS": "3"}}},
        bound={"run": {"cpu": {"OMP_PROC_BIND": "true"}}},
        **{"inline-all": {"compile": {"cpu": ["-O3"], "cuda": ["--use_fast_math"]}}},
    )
    assert tried == {"default, baseline": "", "default, bound": ""}
    for name, word in {"fast-math": "-ffast-math", "threads": "OMP_NUM_THREADS"}.items():
        assert f"{name} is not tried, as {word} may change results" in said


@pytest.mark.slow
def test_a_named_profile_is_tried(tune):
    assert tune("--compile=default,fast-math")[0].keys() == {
        "default, baseline",
        "fast-math, baseline",
    }


@pytest.mark.slow
def test_named_results_are_compared_and_the_users_file_is_kept(tune, tmp_path):
    (tmp_path / "result.txt").write_text("of last week")
    tried, _ = tune("--results=result.txt", "--results=./result.txt")
    assert tried["default, baseline"] == ""
    assert "result.txt" in tried["fast-math, baseline"]
    assert "is not within the tolerance of 3000000" in tried["fast-math, baseline"]
    assert [path.read_text() for path in tmp_path.glob("result.txt*")] == ["of last week"]


@pytest.mark.slow
def test_a_default_that_changes_results_is_not_the_reference(tune):
    changed = {"default": {"compile": {"cpu": ["-Ofast"]}}}
    assert "default in TriarchProfiles.json has -Ofast" in tune(status=2, **changed)[1]
    plain = {"compile": {"cpu": ["-O2"]}}
    tried, _ = tune("--results=result.txt", plain=plain, **changed)
    assert [name for name, rejection in tried.items() if not rejection] == ["plain, baseline"]


WRITER = r"""
case $CASE in far) n=1.1;; near) n=1.0000001;; *) n=1.0;; esac
[ $CASE = absent ] || echo "energy $n" >> text
[ $CASE = longer ] && echo 2 >> text
printf '\0 1.0' > "$1/binary"
[ $CASE = bits ] && printf 0 >> "$1/binary"
[ $CASE = printed ] && echo diverged
true"""


@pytest.mark.slow
def test_each_run_must_write_the_same_files_anew(tune, tmp_path):
    writer = script(tmp_path / "writer", WRITER.replace("$1", "build/tune/default"))
    knob = "--knob=CASE=same,absent,near,far,longer,bits,printed"
    options = ["--compile=default", "--results=text", "--results={build}/binary", knob]
    tried, _ = tune(*options, command=writer)
    why = {name.partition("=")[2]: rejection for name, rejection in tried.items()}
    assert [case for case in why if not why[case]] in (["same", "near"], ["near", "same"])
    assert why["absent"] == "it wrote no text, which --results names"
    assert why["far"].startswith("in text, 1.1 in") and "binary file" in why["bits"]
    assert not (tmp_path / "text").exists()


@pytest.mark.slow
def test_results_that_could_show_no_difference(tune, tmp_path):
    one = "--compile=default"
    assert "it wrote no reslut.txt" in tune(one, "--results=reslut.txt", status=2)[1]
    said = tune(one, "--results=result.txt", "--ignore=[0-9]", status=2)[1]
    assert "result.txt in --results has nothing to compare" in said


def test_results_that_cannot_be_named(tune, tmp_path):
    (tmp_path / "link").symlink_to("k.cpp")
    for name in (".", "link", "/dev/null", ""):
        assert "not a plain file" in tune(f"--results={name}", status=2)[1]
    assert "Leave one of them out" in tune("--results=r", "--unchecked", status=2)[1]
    (tmp_path / "r.before-tune").touch()
    assert "r.before-tune is in the way" in tune("--results=r", status=2)[1]


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_run_gives_the_users_file_back(ending, tune, tmp_path):
    (tmp_path / "r").write_text("mine")
    program = f"echo 1 > r; kill -{int(ending)} $PPID; sleep 600"
    command = [sys.executable, "-m", "triarch", "tune", "--compile=default", "--results=r"]
    done = subprocess.run(
        [*command, "--", "sh", "-c", program],
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL),
    )
    assert done.returncode == 130
    assert {path.name: path.read_text() for path in tmp_path.glob("r*")} == {"r": "mine"}


@pytest.mark.slow
def test_the_winner_is_saved_though_the_report_cannot_be_written(tune, tmp_path):
    command = [sys.executable, "-m", "triarch", "tune", "--compile=default", "--repeats=7"]
    command += ["--knob=WAIT=0.3,0", "--", "sh", "-c", "sleep $WAIT; echo 1"]
    said = run("sh", "-c", '"$@" > /dev/full', "-", *command, cwd=tmp_path, status=2).stderr
    (preset,) = json.loads((tmp_path / "CMakeUserPresets.json").read_text())["configurePresets"]
    assert "No space left" in said and preset["environment"]["WAIT"] == "0"
