import shutil
import sys

import pytest
from support.programs import ROOT, run
from support.trees import checkout
from support.wheels import ALONE


@pytest.fixture(scope="session")
def links(tmp_path_factory):
    """The pure wheel, built from a local git URL, for a project to require."""
    folder = tmp_path_factory.mktemp("links")
    source = checkout(folder / "triarch")
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], ["commit", "--message=Sources"]):
        run(*git, *command)
    options = ["--no-deps", "--config-settings=triarch.kernels=off", "--wheel-dir", folder]
    run(sys.executable, "-m", "pip", "wheel", *options, f"git+{source.as_uri()}", env=ALONE)
    (wheel,) = folder.glob("*.whl")
    return wheel


@pytest.fixture
def example(links, tmp_path, monkeypatch):
    # Each build compiles nanobind anew, and optimising it would take most of the test's time.
    monkeypatch.setenv("SKBUILD_CMAKE_DEFINE", "CMAKE_CXX_FLAGS_RELEASE=-DNDEBUG")
    source = shutil.copytree(ROOT / "examples/python", tmp_path / "saxpy")
    text = (source / "pyproject.toml").read_text()
    (source / "pyproject.toml").write_text(text.replace("file:///path/to/triarch", links.as_uri()))
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    return source
