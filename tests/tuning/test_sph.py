"""examples/sph against an installed Triarch: its neighbours, its physics, and the tuner on it."""

import json
import shutil

import numpy as np
import pytest
from support.programs import ROOT, run, triarch
from support.trees import Tree, libtriarch_tree

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("sph")]

ONE_THREAD = {"OMP_NUM_THREADS": 1}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sph")
    tree = libtriarch_tree(folder)
    tree.configure("-DTRIARCH_BUILD_BENCHMARKS=OFF")
    tree.build()
    run("cmake", "--install", tree.folder, "--prefix", folder / "prefix")
    return folder / "prefix"


@pytest.fixture(scope="module")
def sph(installed):
    tree = Tree(ROOT / "examples/sph", installed.parent / "build")
    tree.configure(f"-DCMAKE_PREFIX_PATH={installed}", package=None)
    tree.build()
    return lambda *options, **more: run(tree.folder / "sph", *options, env=ONE_THREAD, **more)


def table(path):
    return np.loadtxt(path, delimiter=",", skiprows=1).T


def test_neighbours_are_those_of_brute_force(sph, tmp_path):
    sph("--across", 20, "--time", 1.2, "--output", tmp_path)
    x, y, *_, wall = table(tmp_path / "frame10.csv")
    water = wall == 0
    assert x[water].max() > 3.8 and min(x[water].min(), y[water].min()) > -0.05
    distance = np.hypot(x - x[:, None], y - y[:, None]) / (2.2 * 1.3 / 20)
    np.fill_diagonal(distance, 9)
    listed = np.zeros(distance.shape, int)
    np.add.at(listed, tuple(table(tmp_path / "neighbours.csv").astype(int)), 1)
    clear = np.abs(distance - 1) > 1e-5
    assert listed.sum() > 10 * len(x) and np.array_equal(listed[clear], (distance < 1)[clear])


def test_water_at_rest_has_hydrostatic_pressure(sph, tmp_path):
    """Averaged over frames, as a sound wave from the start still rings."""
    sph("--across", 20, "--length", 1, "--time", 3, "--output", tmp_path)
    _, y, u, v, pressure, wall = np.mean(
        [table(tmp_path / f"frame{n}.csv") for n in range(3, 11)], 0
    )
    assert np.abs(pressure - 9810 * (1 - y))[wall == 0].max() < 0.03 * 9810
    assert np.hypot(u, v).max() < 0.03


def test_the_collapse_gains_the_energy_that_its_fall_frees(sph):
    words = sph("--across", 30, "--time", 0.4).text.split()
    height, kinetic = float(words[4]), float(words[8])
    assert 0.65 < kinetic / (9.81 * (0.5 - height)) < 1 and height < 0.35


def test_bad_options(sph):
    assert "--ps-freq is '0'" in sph("--ps-freq", 0, status=2).text
    assert "is no option" in sph("--psfreq", 2, status=2).text


def test_the_tuner_rejects_a_search_that_is_too_rare(installed, tmp_path):
    source = shutil.copytree(ROOT / "examples/sph", tmp_path / "sph")
    options = [
        f"-DCMAKE_PREFIX_PATH={installed}",
        "--knob",
        "--ps-freq 1,2,400",
        "--tolerance=1e-3",
        "--results=-",
    ]
    command = ["sph", "--across", 12, "--time", 0.3]
    done = triarch(
        "tune", *options, "--repeats=1", "--json", "--", *command, cwd=source, env=ONE_THREAD
    )
    rejected = {c["name"]: bool(c["rejection"]) for c in json.loads(done.stdout)["candidates"]}
    assert rejected["default, baseline, --ps-freq 400"]
    assert not rejected["fast-math, baseline, --ps-freq 2"]
