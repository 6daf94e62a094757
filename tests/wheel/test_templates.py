"""The projects that `triarch init --template` writes."""

import json
import sys

import pytest
import tomllib
from support.programs import EMULATOR, ROOT, run, triarch
from support.pytorch import described
from support.selection import in_matrix
from support.wheels import ALONE, group, install, pip


def new(kind, folder):
    triarch("init", "--template", kind, folder)
    return folder


@pytest.mark.parametrize("kind", ["python", "torch"])
def test_it_is_named_after_its_folder_and_names_triarch_by_location(kind, tmp_path):
    folder = new(kind, tmp_path / "Heat-Solver.2")
    settings = tomllib.loads((folder / "pyproject.toml").read_text())
    assert settings["project"]["name"] == "heat_solver_2"
    assert settings["build-system"]["requires"][0] == f"triarch @ {ROOT.as_uri()}"
    assert {"env": "TRIARCH_ARCH"} in settings["tool"]["uv"]["cache-keys"]
    assert (folder / "src/heat_solver_2/__init__.py").exists()
    assert not [p for p in folder.rglob("*") if p.is_file() and "my_project" in p.read_text()]


@pytest.mark.parametrize("name", ["2d", "torch", "json", "class", "a$b", "wärme"])
def test_a_name_that_would_not_work_is_refused(name, tmp_path):
    assert "another name" in triarch("init", "--template=python", tmp_path / name, status=2).text
    assert not list(tmp_path.iterdir())


def test_only_an_empty_folder_is_filled(tmp_path):
    (tmp_path / "p/.git").mkdir(parents=True)
    new("cpp", tmp_path / "p")
    (tmp_path / "p/README.md").write_text("mine")
    assert "empty folder" in triarch("init", "--template=cpp", tmp_path / "p", status=2).text
    assert (tmp_path / "p/README.md").read_text() == "mine"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cpu", "hip7", in_matrix("sycl")])
def test_the_cpp_template(name, tree_for, tmp_path):
    folder = new("cpp", tmp_path / "app")
    env = {**tree_for(name, folder).env, "Triarch_DIR": ROOT / "cmake"}
    launcher = [EMULATOR] if name == "hip7" else []
    run("cmake", "--preset", "auto", cwd=folder, env=env)
    run("cmake", "--build", "--preset", "auto", cwd=folder, env=env)
    assert "100% tests passed" in run(*launcher, "ctest", "--preset", "auto", cwd=folder).text


def wheel_of(folder):
    options = ["--no-build-isolation", "--no-deps", "-Ctriarch.backend=cpu", "--wheel-dir=dist"]
    pip("wheel", *options, ".", cwd=folder, env={"PYTHONPATH": ROOT / "src"})
    pip("install", "--no-deps", "--target", folder / "site", *folder.glob("dist/*.whl"))
    return folder / "site"


def passes_its_tests(folder, site):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "tests"]
    return run(*command, cwd=folder, env={"PYTHONPATH": site}).text


@group
def test_the_python_template_from_an_installed_triarch(links, tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    python, folder = install(tmp_path, "--no-deps", links), tmp_path / "ext"
    run(python, "-m", "triarch", "init", "--template=python", folder, env=ALONE)
    assert f"triarch @ {links.as_uri()}" in (folder / "pyproject.toml").read_text()
    assert "2 passed" in passes_its_tests(folder, wheel_of(folder))


@pytest.mark.slow
def test_the_torch_template(tmp_path):
    folder = new("torch", tmp_path / "op")
    site = wheel_of(folder)
    assert "3 passed" in passes_its_tests(folder, site)
    built = json.loads((site / "op-0.1.0.dist-info/triarch.json").read_text())["torch"]["version"]
    env = {"PYTHONPATH": f"{site}:{described(tmp_path / 'other', '2.1.0')}"}
    said = run(sys.executable, "-c", "import op", env=env, status=1).text
    assert f"op is built for PyTorch {built}" in said and "this Python has PyTorch 2.1.0" in said
