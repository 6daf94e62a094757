"""Wheels, and environments that have no Triarch."""

import sys

import pytest

from support.programs import run

ALONE = {"PYTHONPATH": ""}
USE = "import saxpy; print(saxpy.saxpy(2, [1, 2], [10, 20]), saxpy.backend)"


def install(tmp_path, *what, **options):
    python = tmp_path / "venv/bin/python"
    options["env"] = {**ALONE, **options.get("env", {})}
    run(sys.executable, "-m", "pip", "--python", python, "install", *what, **options)
    return python


def group(test):
    return pytest.mark.slow(pytest.mark.xdist_group("links")(test))
