"""What `triarch package` says and keeps when a build fails."""

import json
import os

import pytest
from support.programs import script, triarch

from triarch._conda.log import Entry, cause

RECIPE = """
recipe: {name: tiny, version: "1"}
outputs:
  - package: {name: tiny-one}
    build: {noarch: generic, string: "0", script: [echo an error that is expected]}
  - package: {name: tiny-two}
    build: {noarch: generic, string: "0", script: [%s]}
    requirements: {host: [tiny-one, %s]}
    tests:
      - script:
          - exec 2>&1 && set -x
          - seq 5000 && echo this error is expected
          - sh -c 'echo the module lacks sm_$((80 + 10)) >&2; exit 3'
"""


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("+ true\n+ ./check\n3 is not 4", ["+ ./check", "3 is not 4"]),
        ("+ grep -q gfx942 list", ["+ grep -q gfx942 list"]),
        (
            "+ seq 99\n" + "\n".join(map(str, range(1, 100))),
            ["+ seq 99", "...", *map(str, range(88, 100))],
        ),
    ],
)
def test_the_cause_is_what_the_failing_test_did_last(said, shown):
    entries = [Entry(line, "bad-1-0", is_test=True, is_output=True) for line in said.splitlines()]
    head, *lines = cause([*entries, Entry("Script failed with status 1", is_verdict=True)])
    assert head == "The test of bad-1-0.conda failed:" and [s.strip() for s in lines] == shown


@pytest.fixture
def package(tmp_path):
    """Runs the command in a checkout whose recipe builds nothing, with the conda in `programs`."""
    for folder in ("recipe", "src/triarch"):
        (tmp_path / folder).mkdir(parents=True)

    def fail(programs, building='"true"', needs="tiny-one", **variables):
        (tmp_path / "recipe/recipe.yaml").write_text(RECIPE % (building, needs))
        env = {"PATH": f"{programs}:{os.environ['PATH']}", **variables}
        options = ["--backend=cpu", "--output=channel"]
        return triarch("package", *options, cwd=tmp_path, env=env, status=2).stderr

    return fail


@pytest.mark.slow
@pytest.mark.xdist_group("conda")
def test_a_package_that_fails_its_test(package, prefix, tmp_path):
    said, kept = package(f"{prefix('conda')}/bin"), tmp_path / "channel/failed/cpu-1"
    assert "building tiny-one-1-0" in said and "testing tiny-two-1-0" in said
    assert "The test of tiny-two-1-0.conda failed:" in said and "the module lacks sm_90" in said
    assert "is expected" not in said and str(kept) in said
    names = {path.name for path in kept.iterdir()}
    assert names == {"tiny-one-1-0.conda", "tiny-two-1-0.conda", "build-cpu.log"}
    assert "the module lacks sm_90" in (kept / "build-cpu.log").read_text()
    index = json.loads((tmp_path / "channel/noarch/repodata.json").read_text())
    assert not index["packages.conda"] and not list(tmp_path.glob("channel/*/*.conda"))


@pytest.mark.slow
@pytest.mark.xdist_group("conda")
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"building": '"echo k.cpp: error: no x", seq 30, "false"'}, "k.cpp: error: no x"),
        ({"needs": "triarch-nonesuch"}, "triarch-nonesuch"),
    ],
)
def test_a_failed_build_is_not_blamed_on_an_earlier_step(fault, words, package, prefix):
    said = package(f"{prefix('conda')}/bin", **fault)
    assert "The build of tiny-two-1-0.conda failed:" in said
    assert words in said and "is expected" not in said


def stand_ins(folder, version="26.3.0", conda="", rattler_build=""):
    script(folder / "conda-build", f"echo conda-build {version}")
    script(folder / "conda", conda)
    script(folder / "rattler-build", rattler_build)
    return folder


def test_an_older_conda_build_is_refused(package, tmp_path):
    said = package(stand_ins(tmp_path / "bin", "25.11.1"))
    assert "is version 25.11.1, and the recipe needs 26.3 or newer" in said
    assert not (tmp_path / "channel").exists()


def test_packages_that_cannot_be_indexed_are_kept_each_time(package, tmp_path):
    indexing = '[ ! -e "$2/noarch/a-1-0.conda" ] || { echo "error: no index"; exit 1; }'
    building = """
    while [ "$1" != --output-dir ]; do shift; done
    mkdir -p "$2/noarch"; echo content > "$2/noarch/a-1-0.conda"
    """
    programs = stand_ins(tmp_path / "bin", conda=indexing, rattler_build=building)
    for kept in (tmp_path / f"channel/failed/cpu-{number}" for number in (1, 2)):
        said = package(programs)
        assert "error: no index" in said and str(kept) in said
    assert [p.read_text() for p in tmp_path.glob("channel/failed/*/*.conda")] == ["content\n"] * 2


@pytest.mark.slow
def test_the_mirror_in_the_users_condarc_is_used(package, prefix, tmp_path):
    (tmp_path / "site.yaml").write_text(f"channel_alias: {tmp_path.as_uri()}/mirror/\n")
    real = f'exec {prefix("conda")}/bin/conda "$@"'
    programs = stand_ins(tmp_path / "bin", conda=real, rattler_build='echo "$@" >asked; exit 1')
    package(programs, CONDARC=str(tmp_path / "site.yaml"))
    assert f"-c {tmp_path.as_uri()}/mirror/conda-forge " in (tmp_path / "asked").read_text()
