import shutil

import pytest
from support.programs import ROOT, triarch_json


@pytest.fixture(scope="session")
def shell(toolchain, tmp_path_factory):
    """The variables of a shell that has the toolkit for gfx942."""
    cache = {"XDG_CACHE_HOME": tmp_path_factory.mktemp("cache")}
    env = {**toolchain("hip7"), **cache}
    return triarch_json("env", "--dialect=cuda", "--arch=gfx942", env=env)


@pytest.fixture
def plain(tmp_path):
    """A folder with CUDA sources that know nothing of Triarch."""
    return shutil.copytree(ROOT / "tests/projects/plain_cuda", tmp_path / "plain")
