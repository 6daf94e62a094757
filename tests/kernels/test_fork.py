"""The CPU's kernels in a forked child, as under multiprocessing."""

import sys
from pathlib import Path

import pytest
from support.programs import run

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("kernels")]


@pytest.mark.parametrize(
    "case",
    [
        "after_the_parent_used_them",
        "first_loaded_after_another_library_used_openmp",
        "while_other_threads_use_them",
    ],
)
def test_a_forked_child_can_use_the_kernels(built, case):
    program = Path(__file__).with_name("forking.py")
    done = run(sys.executable, program, built, case, env={"OMP_NUM_THREADS": 3})
    assert done.stdout == "the children finished\n"
