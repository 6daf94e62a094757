import pytest
from support.programs import ROOT, run


@pytest.fixture
def hip_stand_in(tmp_path):
    def build(*flags):
        source = ROOT / "tests/projects/launches/hip_stand_in.c"
        run("cc", "-shared", "-fPIC", *flags, source, "-o", tmp_path / "libamdhip64.so")
        return tmp_path / "libamdhip64.so"

    return build
