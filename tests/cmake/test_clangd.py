"""clangd reads the compile commands of every backend, with the settings from `triarch init`."""

import json

import pytest
from support.programs import run, triarch
from support.trees import project

pytestmark = pytest.mark.slow


# CMake lists the commands of a language of Triarch's own only for Ninja.
@pytest.mark.parametrize(
    ("name", "generator"),
    [("cpu", "Ninja"), ("cuda", "Unix Makefiles"), ("hip7", "Ninja"), ("sycl", "Ninja")],
)
def test_it_finds_no_error_but_the_sources_own(name, generator, tree_for, prefix, tmp_path):
    source = project(tmp_path / "p")
    with open(source / "k.cpp", "a") as file:
        file.write("int wrong = nowhere;\n")
    triarch("init", source)
    tree = tree_for(name, source, generator=generator)
    tree.configure("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    (entry,) = json.loads((tree.folder / "compile_commands.json").read_text())
    assert "cmake" not in entry["command"].split()[0]

    # As the manual says for a CUDA toolkit from conda.
    (tmp_path / "clangd").mkdir()
    added = {"CompileFlags": {"Add": f"--cuda-path={prefix('cuda')}/targets/x86_64-linux"}}
    (tmp_path / "clangd/config.yaml").write_text(json.dumps(added) if name == "cuda" else "")
    env = {"XDG_CONFIG_HOME": tmp_path}
    clangd = [f"{prefix('hip7')}/llvm/bin/clangd", f"--compile-commands-dir={tree.folder}"]
    said = run(*clangd, f"--check={source}/k.cpp", "--check-lines=1", env=env, status=3).text
    assert "undeclared identifier 'nowhere'" in said and "completed, 1 errors" in said
