"""What `triarch package` says and keeps when a build fails."""

import json
import os

import pytest
from support.programs import script, triarch

from triarch._conda.failure import cause

RECIPE = """
package: {name: tiny, version: "1"}
outputs:
  - name: tiny-one
    build: {noarch: generic}
    test:
      commands:
        - seq 5000 && echo this error is expected
        - sh -c 'echo the module lacks sm_$((80 + 10)) >&2; exit 3'
  - name: tiny-two
    build: {noarch: generic}
"""
# The marks in these logs are those of conda-build 26.3.
EARLIER = """
Packaging libtriarch
[3/9] Building CXX object error.cpp.o
-- Triarch: backend cpu
TEST START: /tmp/triarch-1/out/linux-64/good-1-0.conda
+ echo this error is expected
this error is expected
TEST END: /tmp/triarch-1/out/linux-64/good-1-0.conda
"""
START = "TEST START: /tmp/triarch-1/out/noarch/bad-1-0.conda\n    libgpg-error: 1.55 conda-forge\n"
END = """
WARNING: Tests failed for bad-1-0.conda - moving package to /tmp/triarch-1/root/broken

CondaBuildUserError: TESTS FAILED: bad-1-0.conda
"""
SOLVER = "WARNING: failed to get package records, retrying.  exception was: Unsatisfiable"


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("+ true\n+ ./check\n3 is not 4", ["+ ./check", "3 is not 4"]),
        ("+ grep -q gfx942 list", ["+ grep -q gfx942 list"]),
        (f"{SOLVER}\nnothing provides x", [SOLVER, "nothing provides x"]),
        (
            "+ seq 99\n" + "\n".join(map(str, range(1, 100))),
            ["+ seq 99", "...", *map(str, range(88, 100))],
        ),
    ],
)
def test_the_cause_is_what_the_failing_test_did_last(said, shown):
    head, *lines = cause(EARLIER + START + said + END)
    assert head == "The test of bad-1-0.conda failed:" and [s.strip() for s in lines] == shown


def test_a_failed_compilation_is_not_blamed_on_an_earlier_step():
    log = EARLIER + "Packaging triarch-kernels\nk.cpp:1: error: no x\nninja: build stopped.\n"
    assert cause(log) == ["k.cpp:1: error: no x"]


@pytest.fixture
def package(tmp_path):
    """Runs the command in a checkout whose recipe builds nothing, with the conda in `programs`."""
    for folder in ("recipe", "src/triarch"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "recipe/meta.yaml").write_text(RECIPE)

    def fail(programs, **variables):
        env = {"PATH": f"{programs}:{os.environ['PATH']}", **variables}
        options = ["--backend=cpu", "--output=channel"]
        return triarch("package", *options, cwd=tmp_path, env=env, status=2).stderr

    return fail


@pytest.mark.slow
@pytest.mark.xdist_group("conda")
def test_a_package_that_fails_its_test_in_the_real_conda_build(package, prefix, tmp_path):
    said, kept = package(f"{prefix('conda')}/bin"), tmp_path / "channel/failed/cpu-1"
    assert "The test of tiny-one-1-0.conda failed:" in said and "the module lacks sm_90" in said
    assert "error is expected" not in said and str(kept) in said
    names = {path.name for path in kept.iterdir()}
    assert names == {"tiny-one-1-0.conda", "tiny-two-1-0.conda", "build-cpu.log"}
    assert "the module lacks sm_90" in (kept / "build-cpu.log").read_text()
    index = json.loads((tmp_path / "channel/noarch/repodata.json").read_text())
    assert not index["packages.conda"] and not list(tmp_path.glob("channel/*/*.conda"))


def test_packages_that_cannot_be_indexed_are_kept_each_time(package, tmp_path):
    stand_in = """
    if [ "$1" = index ]; then
      [ ! -e "$2/noarch/a-1-0.conda" ] || { echo "error: no index"; exit 1; }
    else
      while [ "$1" != --output-folder ]; do shift; done
      mkdir -p "$2/noarch"; echo content > "$2/noarch/a-1-0.conda"
    fi"""
    for name in ("conda", "conda-build"):
        script(tmp_path / "bin" / name, stand_in)
    for kept in (tmp_path / f"channel/failed/cpu-{number}" for number in (1, 2)):
        said = package(tmp_path / "bin")
        assert "error: no index" in said and str(kept) in said
    assert [p.read_text() for p in tmp_path.glob("channel/failed/*/*.conda")] == ["content\n"] * 2


@pytest.mark.parametrize("given", ["mine/site.yaml", "mine"])
def test_the_users_own_condarc_still_counts(package, tmp_path, given):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/site.yaml").write_text("error: from the user's file\n")
    for name in ("conda", "conda-build"):
        script(tmp_path / "bin" / name, '[ "$1" = index ] || { cat "$CONDARC"/*.yaml; exit 1; }')
    assert "from the user's file" in package(tmp_path / "bin", CONDARC=str(tmp_path / given))
