"""What ROCm's libraries are given, where they differ from NVIDIA's."""

from pathlib import Path

import pytest
import record
from results import parse
from support.programs import EMULATOR, holds, run
from support.trees import Tree

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("libraries")]


@pytest.fixture(scope="module")
def built(toolchain, tmp_path_factory):
    """For gfx90a, as gfx942 has no textures."""
    env = {**toolchain("hip7"), "TRIARCH_ARCH": "gfx90a"}
    tree = Tree(Path(__file__).with_name("libraries"), tmp_path_factory.mktemp("libraries"), env)
    tree.configure("-DCMAKE_BUILD_TYPE=Release")
    tree.build()
    return tree.folder


def test_cublas_has_its_own_numbers(built):
    assert run(EMULATOR, built / "blas").stdout.splitlines() == [
        *("no atomics", "0"),
        *("left lower plain general 1 2 3 4", "0"),
        *("right upper transposed unit -1 2 3 4", "7"),
        *("1", "0", "1", "CUBLAS_STATUS_INVALID_VALUE"),
    ]


def test_cusolver_and_cusparse_have_their_own_numbers(built):
    assert run(EMULATOR, built / "solver").stdout.splitlines() == [
        *("vectors upper 2 3", "0"),
        *("values lower -1 3", "9"),
        *("transposed double csr", "10"),
    ]


def test_a_real_transform_keeps_its_input(built):
    assert run(EMULATOR, "--arch=gfx90a", built / "fft").stdout.splitlines() == ["3 4 3 4"] * 5


def test_a_c_library_draws_curands_numbers(built, prefix):
    program = f"{prefix('hip7')}/bin/with-runtime", built / "print_draws"
    drawn = run(EMULATOR, "--arch=gfx90a", *program).stdout.split()
    checks = parse(record.read()["programs"]["generators"])
    assert [int(number) for number in drawn] == checks["100onthedevice1withnoseed"].results[:0:-1]


def test_textures_and_generators_take_cudas_vectors(built):
    assert holds(built / "libonly_compiled.a") == ["gfx90a"]
