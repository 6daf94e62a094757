"""Real conda packages: built by `triarch package`, solved for and installed."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support.machines import Rig
from support.programs import EMULATOR, ROOT, holds, run, sample, triarch, triarch_json
from support.trees import Tree, checkout

from triarch import __version__
from triarch._conda import conda_triarch

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("conda")]

RELEASE = "c61ad94"  # the commit of version 0.1.0
ARCHITECTURES = {"hip": ["gfx90a"], "sycl": ["spir64"], "cuda": ["sm_80", "sm_90"]}


class Conda:
    def __init__(self, root, folder, toolchain):
        self.program, self.channel, self.toolchain = (
            f"{root}/bin/conda",
            folder / "channel",
            toolchain,
        )
        self.path = {"PATH": f"{os.environ['PATH']}:{root}/bin"}
        self.channels = ["--override-channels", "-c", self.channel.as_uri(), "-c", "conda-forge"]
        self.plugin = folder / "plugin"
        conda_triarch.install(self.plugin)

    def package(self, backend):
        module = f"libtriarch-{backend}" if backend in ARCHITECTURES else "libtriarch"
        if not list(self.channel.glob(f"*/{module}-*")):
            options = [
                f"--backend={backend}",
                *(f"--arch={name}" for name in ARCHITECTURES.get(backend, ())),
            ]
            env = {**self.path, **({} if backend == "cuda" else self.toolchain(backend))}
            done = triarch("package", *options, "--output", self.channel, cwd=ROOT, env=env)
            wanted = f"triarch {module}" if backend in ARCHITECTURES else "triarch"
            assert f" {wanted}\n" in done.stdout and "compiling" in done.stderr

    def __call__(self, command, prefix, *specs, machine=None, cuda=""):
        """With a machine, conda has the plugin."""
        env = {"PYTHONPATH": self.plugin if machine else "", "CONDA_OVERRIDE_CUDA": cuda}
        env["TRIARCH_MACHINE"] = sample(machine or "login-node")
        words = [command, "--yes", "--json", "-p", prefix, *self.channels, *specs]
        return json.loads(run(self.program, *words, env=env).stdout)

    def picks(self, machine, tmp_path, *specs, chooser="triarch", **options):
        """Returns the chooser's build, and the modules that come with it."""
        specs = specs or [chooser]
        solved = self("create", tmp_path / "dry", "--dry-run", *specs, machine=machine, **options)
        builds = {entry["name"]: entry["build_string"] for entry in solved["actions"]["LINK"]}
        modules = [name for name in builds if name.startswith("libtriarch-") and name != chooser]
        return builds[chooser].rsplit("_", 3)[0], modules


@pytest.fixture(scope="module")
def conda(prefix, toolchain, pytestconfig, tmp_path_factory):
    folder = Path(pytestconfig.getoption("--conda-folder") or tmp_path_factory.mktemp("conda"))
    made = Conda(prefix("conda"), folder.resolve(), toolchain)
    # A GPU's package compiles the module once more, and can share no objects.
    made.package("hip" if pytestconfig.option.matrix else "cpu")
    return made


@pytest.fixture
def every_backend(conda):
    for backend in ("sycl", "cuda"):
        conda.package(backend)


def pkg_config_example(prefix, tmp_path):
    folder = shutil.copytree(ROOT / "examples/pkg-config", tmp_path / "c")
    run("make", "-C", folder, env={"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"})
    return folder / "ranks"


def assert_portable(module, *builders_paths):
    content = module.read_bytes()
    assert not [
        path for path in (*builders_paths, ROOT, "/tmp/triarch-") if os.fsencode(path) in content
    ]
    versions = re.findall(r"GLIBC_2\.([0-9]+)", run("objdump", "-T", module).stdout)
    assert max(map(int, versions)) <= 28


@pytest.mark.matrix
def test_conda_picks_hip_for_an_amd_card(conda, tmp_path):
    assert conda.picks("mi250x", tmp_path) == ("hip_gfx90a", ["libtriarch-hip"])
    assert conda.picks("mi300a", tmp_path) == ("hip", ["libtriarch-hip"])
    assert conda.picks("login-node", tmp_path) == ("cpu", [])


@pytest.mark.matrix
def test_without_the_plugin_a_backend_installs_by_name_and_stays(conda, prefix, tmp_path):
    env = tmp_path / "env"
    conda("create", env, "triarch", "libtriarch-hip")
    conda("update", env, "--all")
    module = env / "lib/libtriarch_hip.so"
    assert holds(module) == ["gfx90a"]
    assert_portable(module, prefix("hip"))
    assert_it_works_on_the_cpu(env, tmp_path)


def assert_it_works_on_the_cpu(env, tmp_path):
    code = "from triarch import kernels; print(list(kernels.argsort(b'cab')))"
    assert run(env / "bin/python", "-c", code, env={"PYTHONPATH": ""}).text == "[1, 2, 0]"
    assert run(pkg_config_example(env, tmp_path)).text == "highest first: 2 0 1, on cpu"

    package = run(env / "bin/triarch", "--cmake-dir", env={"PYTHONPATH": ""}).text
    tree = Tree(
        ROOT / "examples/transport", tmp_path / "t", {"TRIARCH_BACKEND": "cpu", "PYTHONPATH": ""}
    )
    tree.configure(package=package)
    tree.build()
    assert "particles pass on cpu" in run(tree.folder / "transport").text


def test_an_old_driver_gets_the_cpu_package_and_is_told(conda, tmp_path):
    conda("create", tmp_path / "env", "python=3.13", "triarch", cuda="11.4")
    old = Rig().nvidia(0x20B0, driver="470.82").save(tmp_path / "old.json")
    use = [tmp_path / "env/bin/python", "-c", "from triarch import kernels"]
    said = run(*use, env={"PYTHONPATH": "", "TRIARCH_MACHINE": old}).text
    assert "for the CPU alone" in said and "whose driver is 470.82" in said
    assert not run(*use, env={"PYTHONPATH": "", "TRIARCH_MACHINE": sample("login-node")}).text
    assert_portable(tmp_path / "env/lib/libtriarch.so")
    assert_it_works_on_the_cpu(tmp_path / "env", tmp_path)


def test_a_package_for_the_machines_own_rocm_7(conda, toolchain, tmp_path):
    """The toolchain's own runtime does not load here, so the emulator is the machine's."""
    channel = shutil.copytree(conda.channel, tmp_path / "channel")
    runtime = os.path.dirname(run(EMULATOR, "printenv", "LD_PRELOAD").stdout.partition(":")[0])
    env = {**conda.path, **toolchain("hip7"), "LD_LIBRARY_PATH": runtime}
    options = ["--arch=gfx950", "--hip-runtime=system", "--output", channel]
    answer = triarch_json("package", *options, cwd=ROOT, env=env)
    assert answer["channel"] == str(channel) and answer["install"][-1] == "libtriarch-hip"
    assert any(name.startswith("libtriarch-hip-") for name in answer["added"])

    prefix, channels = tmp_path / "env", ["--override-channels", "-c", channel.as_uri()]
    packages = ["-c", "conda-forge", "libtriarch-hip=*=gfx950*"]
    run(conda.program, "create", "--yes", "-p", prefix, *channels, *packages)
    assert not list(prefix.glob("lib/libamdhip64*"))
    assert_portable(prefix / "lib/libtriarch_hip.so", env["ROCM_PATH"])
    done = run(EMULATOR, "--arch=gfx950", pkg_config_example(prefix, tmp_path))
    assert done.text == "highest first: 2 0 1, on hip"


@pytest.mark.matrix
def test_so_it_does_with_micromamba(conda, missing, tmp_path):
    micromamba = shutil.which("micromamba") or missing("needs micromamba")
    common = ["--yes", "-p", tmp_path / "env", *conda.channels]
    run(micromamba, "create", *common, "triarch", "libtriarch-hip")
    run(micromamba, "update", *common, "--all")
    assert holds(tmp_path / "env/lib/libtriarch_hip.so") == ["gfx90a"]


def test_a_failed_and_an_interrupted_build_leave_the_channel_usable(conda, tmp_path):
    def content():
        return {p: p.read_bytes() for p in conda.channel.glob("*/*") if p.suffix == ".conda"}

    before, source = content(), checkout(tmp_path / "triarch")
    picked = conda.picks("mi250x", tmp_path)
    (source / "recipe/recipe.yaml").write_text("package: [")
    options = ["package", "--backend=cpu", "--output", str(conda.channel)]
    assert "nothing of it was added" in triarch(*options, cwd=source, env=conda.path, status=2).text

    shutil.copy(ROOT / "recipe/recipe.yaml", source / "recipe")
    (source / "src/changed").touch()
    command = [sys.executable, "-m", "triarch", *options]
    environment = {**os.environ, **conda.path}
    with subprocess.Popen(command, cwd=source, env=environment, stderr=subprocess.PIPE) as child:
        assert b"Building the cpu packages" in child.stderr.readline()
        assert (
            "another build is writing"
            in triarch(*options, cwd=source, env=conda.path, status=2).text
        )
        child.send_signal(signal.SIGTERM)
        assert child.wait() == 130
    assert content() == before and conda.picks("mi250x", tmp_path) == picked


@pytest.mark.matrix
@pytest.mark.parametrize("backend", ["cuda", "hip"])
def test_a_downstream_recipe(backend, conda, toolchain, tmp_path):
    """Its own tests import it, and require its architectures."""
    env = {**conda.path, "PYTHONPATH": "", **(toolchain("hip") if backend == "hip" else {})}
    options = ["--variants", f"{{backend: [{backend}]}}", "--croot", tmp_path, *conda.channels]
    run(conda.program, "build", ROOT / "examples/python/recipe", *options, env=env)
    (package,) = tmp_path.glob("linux-*/saxpy-*")
    assert package.name.startswith(f"saxpy-1.0-{backend}_")


@pytest.mark.matrix
def test_conda_picks_each_backend(conda, every_backend, tmp_path):
    assert conda.picks("h100", tmp_path, cuda="13.0") == ("cuda_sm80_sm90", ["libtriarch-cuda"])
    assert conda.picks(None, tmp_path, cuda="12.4") == ("cuda", ["libtriarch-cuda"])
    assert conda.picks("intel-max-1550", tmp_path) == ("sycl", ["libtriarch-sycl"])


@pytest.mark.matrix
def test_a_program_linked_once_uses_a_module_that_comes_later(
    conda, every_backend, prefix, tmp_path
):
    env = tmp_path / "env"
    conda("create", env, "libtriarch")
    program = pkg_config_example(env, tmp_path)
    assert run(program).text == "highest first: 2 0 1, on cpu"
    conda("install", env, "libtriarch-sycl", "intel-opencl-rt")
    assert run(program).text == "highest first: 2 0 1, on sycl"
    conda("install", env, "libtriarch-cuda", "libtriarch-hip")
    assert run(program).text.startswith("highest first: 2 0 1")
    for backend, architectures in ARCHITECTURES.items():
        assert holds(env / f"lib/libtriarch_{backend}.so") == architectures
        assert_portable(env / f"lib/libtriarch_{backend}.so", prefix("sycl"))


@pytest.fixture(scope="module")
def downstream(conda, tmp_path_factory):
    """The options for a channel with a C++ package that links libtriarch, built by conda-build."""
    channel = tmp_path_factory.mktemp("downstream")
    options = ["-m", ROOT / "recipe/conda_build_config.yaml", "--output-folder", channel]
    recipe = Path(__file__).with_name("downstream")
    run(conda.program, "build", recipe, *options, *conda.channels[1:], env={"PYTHONPATH": ""})
    return ["-c", channel.as_uri()]


def test_a_package_that_links_the_library_brings_its_chooser(conda, downstream, tmp_path):
    conda("create", tmp_path / "env", *downstream, "ranks")
    assert run(tmp_path / "env/bin/ranks").text == "1 2 3 on cpu"
    installed = [path.name for path in tmp_path.glob("env/conda-meta/*.json")]
    assert any(name.startswith("libtriarch-auto-") for name in installed)
    assert not any(name.startswith("python") for name in installed)


@pytest.mark.matrix
def test_such_a_package_gets_the_machines_module(conda, downstream, every_backend, tmp_path):
    def picks(machine, **options):
        wanted = [*downstream, "ranks"]
        return conda.picks(machine, tmp_path, *wanted, chooser="libtriarch-auto", **options)

    assert picks("h100", cuda="13.0") == ("cuda_sm80_sm90", ["libtriarch-cuda"])
    assert picks("login-node") == ("cpu", [])
    assert conda.picks("mi250x", tmp_path, "triarch=*=cpu*") == ("cpu", [])
    conda("create", tmp_path / "env", *downstream, "ranks", machine="mi250x")
    done = run(EMULATOR, "--arch=gfx90a", tmp_path / "env/bin/ranks")
    assert done.text == "1 2 3 on hip"


@pytest.mark.matrix
def test_an_older_python_adds_only_its_own_package(conda, tmp_path):
    channel = shutil.copytree(conda.channel, tmp_path / "channel")
    options = ["--backend=cpu", "--python=3.11", "--python=3.14", "--output", channel]
    (added,) = triarch_json("package", *options, cwd=ROOT, env=conda.path)["added"]
    assert added.startswith("triarch-kernels-") and "-py311h" in added
    assert not triarch_json("package", *options, cwd=ROOT, env=conda.path)["added"]
    for version in ("3.11", "3.14"):
        env = tmp_path / version
        conda("create", env, "-c", channel.as_uri(), f"python={version}", "triarch")
        run(env / "bin/python", ROOT / "recipe/tests/use_kernels.py", env={"PYTHONPATH": ""})


@pytest.mark.matrix
def test_an_environment_of_the_last_release_is_updated_whole(conda, prefix, toolchain, tmp_path):
    released = tmp_path / "released"
    run("git", "clone", "--quiet", ROOT, released)
    run("git", "-C", released, "checkout", "--quiet", RELEASE)
    both = Conda(prefix("conda"), tmp_path, toolchain)
    options = ["--arch=gfx90a", "--output", both.channel]
    env = {**conda.path, **toolchain("hip"), "PYTHONPATH": released / "src"}
    triarch("package", *options, cwd=released, env=env)
    both("create", tmp_path / "env", "triarch", machine="mi250x")

    def versions():
        records = (
            json.loads(p.read_text()) for p in tmp_path.glob("env/conda-meta/*triarch*.json")
        )
        return {record["name"]: record["version"] for record in records}

    before = versions()
    assert "libtriarch-hip" in before and set(before.values()) == {"0.1.0"}
    said = triarch("package", "--backend=cpu", *options[1:], cwd=ROOT, env=conda.path).stderr
    assert "has libtriarch-hip only from other sources" in said
    triarch("package", *options, cwd=ROOT, env={**conda.path, **toolchain("hip")})
    both("update", tmp_path / "env", "triarch", machine="mi250x")
    assert versions() == dict.fromkeys(before, __version__)
    assert both.picks("mi250x", tmp_path, "triarch=0.1") == ("hip_gfx90a", ["libtriarch-hip"])
