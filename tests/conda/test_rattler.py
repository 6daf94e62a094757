"""recipe.yaml, with rattler-build, conda-smithy and pixi."""

import json
import shutil

import pytest
from support.programs import ROOT, holds, run

from triarch import __version__

pytestmark = pytest.mark.slow

ENV = {"RECIPE_HOMEPAGE": "https://example.invalid", "PYTHONPATH": ""}
CHOOSERS = {"triarch", "libtriarch-auto"}
SHARED = {"libtriarch", "triarch-build", "conda-triarch", "triarch-kernels", *CHOOSERS}
VARIANTS = {
    "cuda": {"architectures": "sm_90", "arch_tag": "sm90"},
    "hip": {"architectures": "gfx90a", "arch_tag": "gfx90a", "runtime_version": "6"},
    "sycl": {"architectures": "spir64", "arch_tag": "spir64", "runtime_version": "2025.3"},
}


@pytest.fixture
def rattler(prefix, tmp_path):
    def build(backend, *options, env=None):
        keys = {"backend": backend, **VARIANTS.get(backend, {})}
        (tmp_path / "keys.yaml").write_text(json.dumps({k: [v] for k, v in keys.items()}))
        command = [f"{prefix('rattler')}/bin/rattler-build", "build", "-m", tmp_path / "keys.yaml"]
        command += ["-r", ROOT / "recipe/recipe.yaml", "--output-dir", tmp_path / "channel"]
        return run(*command, *options, env={**ENV, **(env or {})})

    return build


def test_it_passes_conda_smithys_lint(prefix, tmp_path):
    shutil.copytree(ROOT / "recipe", tmp_path / "recipe")
    (tmp_path / "conda-forge.yml").write_text("conda_build_tool: rattler-build\n")
    lint = [f"{prefix('rattler')}/bin/conda-smithy", "recipe-lint", "--feedstock-dir=.", "recipe"]
    assert "in fine form" in run(*lint, cwd=tmp_path, env=ENV).text


@pytest.mark.parametrize("backend", ["cpu", *VARIANTS])
def test_each_backends_packages(backend, rattler):
    outputs = [o["recipe"]["package"] for o in json.loads(rattler(backend, "--render-only").stdout)]
    names = SHARED if backend == "cpu" else {f"libtriarch-{backend}", *CHOOSERS}
    assert {(o["name"], o["version"]) for o in outputs} == {(name, __version__) for name in names}


def test_conda_build_reads_the_same_recipe(prefix):
    # Unlike `conda build`, this command does not find the recipe's own variants.
    command = ["render", ROOT / "recipe", "-m", ROOT / "recipe/conda_build_config.yaml"]
    said = run(f"{prefix('conda')}/bin/conda", *command, env={"PYTHONPATH": ""})
    assert all(f"{name}-{__version__}-" in said.text for name in SHARED)


@pytest.mark.matrix
@pytest.mark.parametrize("backend", ["cuda", "sycl"])
def test_a_modules_package(backend, rattler, prefix, toolchain, tmp_path):
    rattler("cpu")
    rattler(backend, env=toolchain(backend) if backend == "sycl" else {})
    channels = ["--override-channels", "-c", (tmp_path / "channel").as_uri(), "-c", "conda-forge"]
    run("micromamba", "create", "-y", "-p", tmp_path / "env", *channels, f"libtriarch-{backend}")
    module = tmp_path / f"env/lib/libtriarch_{backend}.so"
    assert holds(module) == [VARIANTS[backend]["architectures"]]


@pytest.mark.matrix
def test_conda_micromamba_and_pixi_install_them(rattler, prefix, toolchain, tmp_path):
    rattler("cpu")
    rattler("hip", env=toolchain("hip"))
    channels = ["-c", (tmp_path / "channel").as_uri(), "-c", "conda-forge"]
    wanted = ["triarch", "libtriarch-hip"]
    environments = [tmp_path / "conda", tmp_path / "mamba", tmp_path / "pixi/.pixi/envs/default"]
    for program, place in zip((f"{prefix('conda')}/bin/conda", "micromamba"), environments):
        run(
            program, "create", "-y", "-p", place, "--override-channels", *channels, *wanted, env=ENV
        )
    pixi = f"{prefix('rattler')}/bin/pixi"
    run(pixi, "init", *channels, tmp_path / "pixi", env=ENV)
    run(pixi, "add", *wanted, cwd=tmp_path / "pixi", env=ENV)
    for place in environments:
        assert holds(place / "lib/libtriarch_hip.so") == ["gfx90a"]
        run(place / "bin/python", ROOT / "recipe/tests/use_kernels.py", env=ENV)


@pytest.mark.matrix
def test_conda_build_gives_the_shared_packages(prefix, tmp_path):
    command = ["build", ROOT / "recipe", "-c", "conda-forge", "--output-folder", tmp_path]
    run(f"{prefix('conda')}/bin/conda", *command, env={"PYTHONPATH": ""})
    assert {path.name.rsplit("-", 2)[0] for path in tmp_path.glob("*/*.conda")} == SHARED
