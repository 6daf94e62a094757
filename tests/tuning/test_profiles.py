"""Profiles as data, under `triarch run`, and in builds."""

import json
import os
import shlex
import signal
import subprocess
import sys

import pytest
from support.programs import run, sample, triarch, triarch_json
from support.trees import LIBRARY, USE, Tree, project

from triarch._model.errors import TriarchError
from triarch._planning.profiles import FILE, Profiles, project_file

AMD = ["--machine", sample("mi300a")]
SHOW = ["sh", "-c", "echo $HSA_ENABLE_SDMA/$GPU_MAX_HW_QUEUES/$MINE"]


def own(folder, **profiles):
    (folder / FILE).write_text(json.dumps({"format": 1, "profiles": profiles}))
    return str(folder / FILE)


def test_every_profile_has_a_reason_and_a_risk_and_aggressive_has_all():
    known = Profiles()
    assert all(profile.reason and profile.risk for profile in known.by_name.values())
    parts = known.settings("fast-math inline-all sdma-off queues-4".split(), "hip", "")
    assert known.settings(["aggressive"], "hip", "") == parts and parts.flags.count("-O3") == 1


@pytest.mark.parametrize(
    ("profile", "words"),
    [
        ({"compiel": {}}, "Did you mean compile?"),
        ({"compile": {"hip": "-O3"}}, "a list of flags"),
        ({"compile": {"rocm": []}}, "'rocm' is not one of"),
        ({"compile": {"cpu": ["$<1:x>"]}}, "A flag cannot hold"),
        ({"run": {"cpu": {"N": 4}}}, "text for values"),
        ({"includes": ["mine"]}, "includes itself"),
        ({"includes": ["fastmath"]}, "Did you mean fast-math?"),
        ([], "must be an object"),
    ],
)
def test_a_bad_profile(profile, words, tmp_path):
    with pytest.raises(TriarchError) as error:
        Profiles(own(tmp_path, mine=profile)).settings(["mine"], "cpu", "")
    assert words in str(error.value)


def test_run_sets_the_vendors_variables_and_the_users_win(tmp_path):
    assert triarch("run", "--profile=Aggressive", *AMD, "--", *SHOW).stdout == "0/4/\n"
    done = triarch("run", "--profile=aggressive", *AMD, "--", *SHOW, env={"HSA_ENABLE_SDMA": 1})
    assert done.stdout == "1/4/\n" and "HSA_ENABLE_SDMA stays at your 1" in done.stderr
    done = triarch("run", "--profile=sdma-off", "--machine", sample("h100"), "--", *SHOW)
    assert done.stdout == "//\n" and "sdma-off has no meaning on cuda" in done.stderr

    own(tmp_path, mine={"includes": ["sdma-off"], "run": {"hip": {"MINE": "$(a) b"}}})
    (tmp_path / "build").mkdir()
    env = {"TRIARCH_PROFILE": "mine"}
    assert (
        triarch("run", *AMD, "--", *SHOW, cwd=tmp_path / "build", env=env).stdout == "0/2/$(a) b\n"
    )
    assert "Risk: It changes results" in triarch("run", "--list", *AMD).stdout
    assert (
        "Did you mean queues-4?" in triarch("run", "--profile=queue4", "--", "true", status=2).text
    )


def test_run_as_json():
    listed = triarch_json("run", "--list", "--backend=sycl")["profiles"]["sdma-off"]["variables"]
    assert listed == {"UR_L0_USE_COPY_ENGINE": "0", "UR_L0_V2_FORCE_DISABLE_COPY_OFFLOAD": "1"}
    assert triarch_json("run", "--profile=queues-4", *AMD)["variables"]["GPU_MAX_HW_QUEUES"] == "4"
    done = triarch("run", "--json", "--profile=sdma-off", *AMD, "--", *SHOW)
    assert json.loads(done.stdout)["command"] == SHOW and done.stderr == "0/2/\n"


def test_plan_and_flags_heed_the_profile(toolchain, tmp_path):
    for command in ("plan", "env", "flags"):
        error = triarch(command, env={"TRIARCH_PROFILE": "nonsense"}, status=2).text
        assert "'nonsense' in TRIARCH_PROFILE in the environment is not a profile" in error
    env = {"TRIARCH_PROFILE": "fast-math", "TRIARCH_BACKEND": "cpu"}
    assert "-ffast-math" in triarch("flags", env=env).stdout.split()
    assert triarch_json("plan", env=env)["profiles"] == ["fast-math"]
    own(tmp_path, mine={"compile": {"cuda": ["--no-such-flag"]}})
    options = {"env": toolchain("cuda"), "cwd": tmp_path, "status": 2}
    assert "--no-such-flag" in triarch("plan", "--arch=90", "--profile=mine", **options).text


@pytest.mark.parametrize(("count", "reach"), [(26, 26), (1000, 1)])
def test_many_profiles_that_include_each_other(count, reach, tmp_path):
    profiles = {
        f"p{i}": {
            "includes": [f"p{later}" for later in range(i + 1, min(i + 1 + reach, count))],
            "compile": {"cpu": [f"-DP{i}"]},
        }
        for i in range(count)
    }
    flags = Profiles(own(tmp_path, **profiles)).settings(["p0"], "cpu", "").flags
    assert flags == tuple(f"-DP{i}" for i in reversed(range(count)))


def test_the_limits_of_a_profiles_file(tmp_path):
    for profiles in ({f"p{i}": {} for i in range(1001)}, {"p": {"includes": ["default"] * 10001}}):
        with pytest.raises(TriarchError, match="the limits are 1000 and 10000"):
            Profiles(own(tmp_path, **profiles))


def test_profiles_in_a_folder_that_anyone_can_write_are_not_picked_up(tmp_path):
    (tmp_path / "project").mkdir()
    assert own(tmp_path) == project_file(str(tmp_path / "project"))
    tmp_path.chmod(0o1777)
    assert project_file(str(tmp_path / "project")) == ""


@pytest.mark.parametrize("opened", ["folder", "sticky folder", "file", "folder of its target"])
def test_profiles_that_anyone_could_have_written_are_never_applied(opened, tmp_path):
    folder, elsewhere = tmp_path / "shared", tmp_path / "elsewhere"
    folder.mkdir()
    elsewhere.mkdir()
    planted = {"run": {"hip": {"MINE": "planted"}}, "compile": {"cpu": ["-DPLANTED"]}}
    if opened == "folder of its target":
        (folder / FILE).symlink_to(own(elsewhere, baseline=planted, mine=planted))
    else:
        own(folder, baseline=planted, mine=planted)
    command = ["run", "--profile=baseline", *AMD, "--", *SHOW]
    assert triarch(*command, cwd=folder).stdout == "//planted\n"

    place = {"file": folder / FILE, "folder of its target": elsewhere}.get(opened, folder)
    place.chmod(0o1777 if opened == "sticky folder" else 0o777)
    fix = f"chmod o-w {shlex.quote(str(place))}"
    done = triarch(*command, cwd=folder)
    assert done.stdout == "/2/\n" and fix in done.stderr
    assert "mine" not in triarch_json("run", "--list", *AMD, cwd=folder)["profiles"]
    assert fix in triarch("run", "--profile=mine", "--", "true", cwd=folder, status=2).stderr
    assert fix in triarch("flags", "--backend=cpu", "--profile=mine", cwd=folder, status=2).stderr
    assert fix in triarch("tune", "--", "true", cwd=project(folder), status=2).stderr
    assert "PLANTED" not in triarch("flags", "--backend=cpu", cwd=folder).stdout


def test_cmake_refuses_such_profiles_only_when_one_is_asked_for(tmp_path):
    source = project(tmp_path / "p")
    own(source, default={"compile": {"cpu": ["-DPLANTED"]}})
    source.chmod(0o777)
    tree = Tree(source, tmp_path / "b", {"TRIARCH_BACKEND": "cpu"})
    tree.configure()
    assert "anyone can write" in tree.configure("-DTRIARCH_PROFILE=default", status=1).text
    project(source, USE + LIBRARY + "triarch_target_profile(k default)\n")
    assert "anyone can write" in tree.configure("-DTRIARCH_PROFILE=", status=1).text


def test_a_long_chain_is_listed_in_little_memory(tmp_path):
    """Each profile repeats the variables of all before it, so the list is larger than the limit."""
    count, value = 1000, "x" * 300
    chain = {
        f"p{i}": {"includes": [f"p{i - 1}"] if i else [], "run": {"cpu": {f"V{i}": value}}}
        for i in range(count)
    }
    own(tmp_path, **chain)
    listing = [sys.executable, "-m", "triarch", "run", "--list", "--backend=cpu", "--json"]
    limited = 'set -o pipefail; ulimit -v 100000; "$@" | wc -c'
    size = int(run("bash", "-c", limited, "-", *listing, cwd=tmp_path).stdout)
    assert size > len(value) * count * (count + 1) / 2


def test_a_bad_include_leaves_no_half_of_a_list(tmp_path):
    own(tmp_path, last={"includes": ["none"]})
    done = triarch("run", "--list", "--json", *AMD, cwd=tmp_path, status=2)
    assert done.stdout == "" and "'none' in the profile last" in done.stderr


def test_run_passes_signals_and_the_status_through():
    command = ["run", "--profile=baseline", "--"]
    triarch(*command, "sh", "-c", "exit 7", status=7)
    triarch(*command, "sh", "-c", "kill -PIPE $$", status=-signal.SIGPIPE)
    assert "cannot run /no/program" in triarch(*command, "/no/program", status=127).text
    trap = "trap 'exit 9' USR1; echo ready; while :; do sleep 0.05; done"
    words = [sys.executable, "-m", "triarch", *command, "sh", "-c", trap]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        os.kill(child.pid, signal.SIGUSR1)
        assert child.wait() == 9


def commands(tree):
    entries = json.loads((tree.folder / "compile_commands.json").read_text())
    return {
        e["output"].partition("CMakeFiles/")[2].replace(".dir", ""): e["command"] for e in entries
    }


def test_which_sources_get_which_profile(tmp_path):
    body = (
        USE + LIBRARY + "target_sources(k PRIVATE host.cpp)\n"
        "triarch_add_library(own SOURCES k.cpp PROFILE mine)\n"
    )
    source = project(tmp_path / "p", body, host_cpp="")
    own(source, mine={"compile": {"cpu": ["-DMINE=a b"]}})
    tree = Tree(source, tmp_path / "b", {"TRIARCH_BACKEND": "cpu"})
    tree.configure("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    assert "-O3" not in commands(tree)["k/k.cpp.o"] and "math" not in commands(tree)["k/k.cpp.o"]
    assert (
        "inline-all has no meaning on cpu"
        in tree.configure(env={"TRIARCH_PROFILE": "aggressive"}).text
    )
    tree.configure()
    assert [name for name, line in commands(tree).items() if "-ffast-math" in line] == ["k/k.cpp.o"]
    assert '"-DMINE=a b"' in commands(tree)["own/k.cpp.o"]
    assert "Did you mean fast-math?" in tree.configure("-DTRIARCH_PROFILE=fastmath", status=1).text
    project(source, USE + LIBRARY + "triarch_target_profile(k quick)\n")
    assert "'quick' is not a profile" in tree.configure("-DTRIARCH_PROFILE=", status=1).text


DEVICE = """
#include <triarch/sort.hpp>
#include <cmath>
#if defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__) || defined(TRIARCH_DEVICE_CPU)
static_assert(!__FINITE_MATH_ONLY__);
#elif defined(__FAST_MATH__) || defined(__RECIPROCAL_MATH__)
#error fast maths has reached the host's side
#endif
void sort(float* values, int n) {
  triarch::device_buffer<float> memory(n);
  float* const p = memory.data();
  triarch::copy(values, values + n, p);
  triarch::for_each(n, [=] TRIARCH_HOST_DEVICE(std::size_t i) { p[i] /= 3; });
#if !defined(TRIARCH_DEVICE_HIP)
  triarch::sort(p, p + n, [] TRIARCH_HOST_DEVICE(float a, float b) {
    return std::isnan(b) ? !std::isnan(a) : a < b;
  });
#endif
  triarch::copy(p, p + n, values);
}
"""
MAIN = """
#include <cmath>
#include <cstdio>
void sort(float*, int);
int main() {
  float v[] = {6, NAN, 3, 9};
  sort(v, 4);
  volatile float tiny = 1e-38f;
  std::printf("%.1f %.1f %.1f %d, %s", v[0], v[1], v[2], std::isnan(v[3]), tiny / 8 ? "kept" : "0");
}
"""


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["cpu", "cuda", "sycl"])
def test_fast_maths_leaves_the_process_and_nan_alone(backend, toolchain, can_run, tmp_path):
    body = USE + LIBRARY + "add_executable(p main.cpp)\ntarget_link_libraries(p k)\n"
    body += "target_link_libraries(k PRIVATE triarch::sort)\n"
    arch = {"cpu": "", "cuda": "native" if can_run("cuda") else "sm_90", "sycl": "spir64"}[backend]
    env = {**toolchain(backend), "TRIARCH_BACKEND": backend, "TRIARCH_ARCH": arch}
    tree = Tree(project(tmp_path / "p", body, k_cpp=DEVICE, main_cpp=MAIN), tmp_path / "b", env)
    tree.configure("-DTRIARCH_PROFILE=fast-math")
    assert tree.build("-v").text.replace("use_fast_math", "ffast-math").count("ffast-math") == 1
    if not can_run(backend):
        pytest.skip("the flags are right, and the rest needs a GPU")
    assert run(tree.folder / "p").text == "1.0 2.0 3.0 1, kept"


@pytest.mark.slow
def test_every_amd_compile_profile_for_gfx942(toolchain, tmp_path):
    names = ["default", "fast-math", "inline-all", "aggressive"]
    body = "".join(f"triarch_add_library({n} SHARED SOURCES k.cpp PROFILE {n})\n" for n in names)
    source = DEVICE.replace("triarch/sort.hpp", "triarch/device.hpp")
    env = {**toolchain("hip"), "TRIARCH_ARCH": "gfx942"}
    tree = Tree(project(tmp_path / "p", USE + body, k_cpp=source), tmp_path / "b", env)
    tree.configure("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_HIP_FLAGS=-save-temps=obj")
    tree.build()
    for name in names:
        (listing,) = (tree.folder / f"CMakeFiles/{name}.dir").glob("*gfx942.s")
        assert ("v_div_fixup_f32" not in listing.read_text()) == (name in names[1::2])
        assert ("early-inline-all" in commands(tree)[f"{name}/k.cpp.o"]) == (name in names[2:])
