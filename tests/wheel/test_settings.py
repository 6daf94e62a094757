"""What [tool.triarch] holds is a default, which yields to whoever builds the project."""

import pytest
from support.programs import sample

from triarch._cmake.request import request_of
from triarch._model.errors import TriarchError
from triarch._model.request import ORIGINS
from triarch._planning.decide import plan_here
from triarch._wheel.settings import BuildSettings


@pytest.fixture
def settings(tmp_path, monkeypatch):
    """A name that starts with $ is an environment variable, and any other is given with -C."""

    def read(table, given, heading="[tool.triarch]"):
        text = f"[project]\nname = 'p'\nversion = '1'\n{heading}\n{table}\n"
        (tmp_path / "pyproject.toml").write_text(text)
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("TRIARCH_MACHINE", sample("mi250x"))
        for name in (name for name in given if name.startswith("$")):
            monkeypatch.setenv(name[1:], given[name])
        return BuildSettings({k: v for k, v in given.items() if not k.startswith("$")})

    return read


AMPERE, BOTH = "arch = ['sm_80']", "arch = ['sm_80', 'gfx942']"


@pytest.mark.parametrize(
    ("table", "given", "expected"),
    [
        (AMPERE, {}, "cuda sm_80"),
        (AMPERE, {"$TRIARCH_BACKEND": "cpu"}, "cpu"),
        (AMPERE, {"triarch.backend": "cpu"}, "cpu"),
        (AMPERE, {"cmake.define.TRIARCH_BACKEND": "cpu"}, "cpu"),
        (AMPERE, {"$CMAKE_ARGS": "-DTRIARCH_BACKEND=cpu"}, "cpu"),
        (AMPERE, {"$TRIARCH_BACKEND": "hip"}, "hip gfx90a"),
        (AMPERE, {"$TRIARCH_BACKEND": "cuda"}, "cuda sm_80"),
        (AMPERE, {"$TRIARCH_BACKEND": "auto"}, "cuda sm_80"),
        (AMPERE, {"$TRIARCH_ARCH": "sm_90"}, "cuda sm_90"),
        (AMPERE, {"$TRIARCH_ARCH": "sm_90", "triarch.arch": "pvc"}, "sycl pvc"),
        (AMPERE, {"triarch.arch": ""}, "hip gfx90a"),
        (AMPERE, {"cmake.define.GPU_TARGETS": "gfx908"}, "hip gfx908"),
        (AMPERE, {"$CUDAARCHS": "75"}, "cuda sm_80"),
        (BOTH, {}, "cuda sm_80, hip gfx942, cpu"),
        (BOTH, {"$TRIARCH_BACKEND": "hip"}, "hip gfx942"),
        ("arch = 'all'", {"$TRIARCH_BACKEND": "cpu"}, "cpu"),
        ("require-gpu = true", {"$TRIARCH_BACKEND": "cpu"}, "cpu"),
        ("backend = 'cuda'", {"$TRIARCH_ARCH": "gfx942"}, "hip gfx942"),
        ("backend = 'cuda'", {"triarch.arch": "90,gfx942"}, "cuda sm_90, hip gfx942, cpu"),
        ("backend = 'cpu'", {"$TRIARCH_REQUIRE_GPU": "on"}, "hip gfx90a"),
        ("backend = 'cpu'", {"$TRIARCH_ARCH": "native"}, "hip gfx90a"),
        ("backend = 'cpu'", {}, "cpu"),
    ],
    ids=str,
)
def test_a_default_yields_to_a_request(table, given, expected, settings):
    each = map(BuildSettings, settings(table, given).each_backend())
    plans = (plan_here(one.request(), with_toolchain=False) for one in each)
    assert ", ".join(" ".join([plan.backend, *plan.names]) for plan in plans) == expected


def test_a_default_that_yields_is_cleared_from_a_kept_build_folder(settings):
    assert settings(AMPERE, {"$TRIARCH_ARCH": "sm_90"}).defines() == {"TRIARCH_ARCH": ""}


def test_cmakes_planner_names_what_the_user_wrote(settings, monkeypatch, tmp_path):
    read = settings(AMPERE, {"triarch.profile": "fast-math"})
    monkeypatch.setenv(ORIGINS, read.origins())
    variables = {**read.defines(), "CMAKE_SOURCE_DIR": str(tmp_path)}
    assert request_of(variables, {}).get("TRIARCH_ARCH").origin == "arch in [tool.triarch]"
    assert request_of(variables, {}).get("TRIARCH_PROFILE").origin == "-Ctriarch.profile"
    changed = request_of({**variables, "TRIARCH_ARCH": "sm_90"}, {})
    assert changed.get("TRIARCH_ARCH").origin == "the option TRIARCH_ARCH"


@pytest.mark.parametrize(
    ("heading", "table", "words"),
    [
        ("[[tool.triarch]]", AMPERE, "which is not a table"),
        ("[tool]", "triarch = 'cuda'", "is 'cuda', which is not a table"),
        ("[[tool]]", "", "which is not a table"),
        ("[tool.triarch.arch]", "cuda = 'sm_80'", "Give a word, or a list of words"),
        ("[tool.triarch]", "arch = [['sm_80']]", "Give a word, or a list of words"),
    ],
)
def test_a_table_of_the_wrong_shape(heading, table, words, settings):
    with pytest.raises(TriarchError, match=words):
        settings(table, {}, heading)


def test_cmake_args_with_an_open_quote(settings):
    with pytest.raises(TriarchError, match=r"CMAKE_ARGS is .* cannot be split"):
        settings(AMPERE, {"$CMAKE_ARGS": "-DX='a"})
