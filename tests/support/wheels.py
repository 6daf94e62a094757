"""Wheels, and environments that have no Triarch."""

import shutil
import subprocess
import sys

import pytest

from support.programs import run

ALONE = {"PYTHONPATH": ""}
USE = "import saxpy; print(saxpy.saxpy(2, [1, 2], [10, 20]), saxpy.backend)"


def pip(*arguments, env=None, **options):
    return run(sys.executable, "-m", "pip", *arguments, env={**ALONE, **(env or {})}, **options)


def install(tmp_path, *what, **options):
    python = tmp_path / "venv/bin/python"
    pip("--python", python, "install", *what, **options)
    return python


def group(test):
    return pytest.mark.slow(pytest.mark.xdist_group("links")(test))


def each_place_of_rocm(rocm, venv, folder):
    """Puts it in each place where a wheel must find it. Yields a launcher and an environment."""
    yield [], {"ROCM_PATH": rocm}
    yield [], {"CONDA_PREFIX": rocm}
    (site,) = venv.glob("lib/*/site-packages")
    (site / "_rocm_sdk_core").symlink_to(rocm)
    yield [], {}
    (site / "_rocm_sdk_core").unlink()
    private = ["unshare", "--mount", "--map-root-user"]
    if shutil.which("unshare") and not subprocess.call([*private, "true"]):
        (folder / "opt").mkdir()
        (folder / "opt/rocm").symlink_to(rocm)
        yield [*private, "sh", "-c", 'mount --bind "$0" /opt && exec "$@"', folder / "opt"], {}
