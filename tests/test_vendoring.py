import sys

from support.programs import run

from triarch._system.vendoring import copy_as


def test_the_copy_of_detection_needs_nothing_else(tmp_path):
    """Users' wheels and conda's plugin hold such a copy."""
    for name, content in copy_as("copy_of_it", "triarch._wheel.finder").items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    code = "from copy_of_it._backends.machines import load_machines; print(len(load_machines([])))"
    assert run(sys.executable, "-S", "-c", code, env={"PYTHONPATH": tmp_path}).text == "1"
