"""The search for shared libraries, held to the system's own loader through ldd."""

import os
import re
import shutil

import pytest
from support.programs import run

from triarch._inspect import loader

RPATH, RUNPATH = "-Wl,--disable-new-dtags,-rpath,", "-Wl,--enable-new-dtags,-rpath,"


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    (folder / "main.c").write_text("int main(void) { return 0; }")
    run("cc", "-c", "-fPIC", "main.c", cwd=folder)
    run("cc", "-shared", "main.o", "-Wl,-soname,libinner.so", "-o", "libinner.so", cwd=folder)
    return folder


@pytest.fixture
def build(parts, tmp_path, monkeypatch):
    """Makes bin/app, which needs lib/libouter.so, which needs one of the copies of libinner.so."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LD_LIBRARY_PATH", raising=False)
    for folder in ("bin", "lib", "a", "b", "lib/deep"):
        os.mkdir(folder)
    for folder in ("a", "b", "lib/deep", "."):
        shutil.copy(parts / "libinner.so", folder)

    def link(app, outer):
        common = ["cc", parts / "main.o", "-Wl,--no-as-needed", "-Wl,-rpath-link,a"]
        run(*common, "-shared", "-La", "-linner", *outer, "-o", "lib/libouter.so")
        run(*common, "-Llib", *app, "-o", "bin/app")

    return link


def found(path, env):
    libraries = loader.shared_libraries(loader.read_binary(path), env)
    paths = {library.name: library.path and os.path.realpath(library.path) for library in libraries}
    return {name: path for name, path in paths.items() if not name.startswith("ld-")}


def by_ldd(path, env):
    lines = re.findall(r"(?m)^\t(\S+)(?: => (not found|\S+))?", run("ldd", path, env=env).stdout)
    return {
        name: "" if path == "not found" else os.path.realpath(path or name)
        for name, path in lines
        if not re.search("ld-linux|vdso", name)
    }


LIB, BOTH = "$ORIGIN/../lib", "$ORIGIN/../lib:${ORIGIN}/../a"
CASES = {
    "an RPATH is inherited": ([RPATH + BOTH], [], {}, "a"),
    "a RUNPATH is not": ([RUNPATH + BOTH], [], {}, None),
    "a RUNPATH hides the RPATH above": ([RPATH + BOTH], [RUNPATH + "/none"], {}, None),
    "the nearer RPATH is first": ([RPATH + BOTH], [RPATH + "$ORIGIN/deep"], {}, "lib/deep"),
    "an RPATH is before the variable": ([RPATH + BOTH], [], {"LD_LIBRARY_PATH": "b"}, "a"),
    "the variable is before a RUNPATH": (
        [RUNPATH + LIB],
        [RUNPATH + "$ORIGIN/deep"],
        {"LD_LIBRARY_PATH": "/none;b"},
        "b",
    ),
    "an empty entry is here": ([RUNPATH + LIB], [], {"LD_LIBRARY_PATH": "/none:"}, "."),
    "an empty variable is not": ([RUNPATH + LIB], [], {"LD_LIBRARY_PATH": ""}, None),
    "$ORIGIN in the variable": ([RUNPATH + LIB], [], {"LD_LIBRARY_PATH": "$ORIGIN/../b"}, "b"),
    "a name is loaded once": ([RUNPATH + BOTH, "-La", "-linner"], [RPATH + "b"], {}, "a"),
}


@pytest.mark.parametrize(("app", "outer", "env", "folder"), CASES.values(), ids=CASES)
def test_the_order_of_the_search(app, outer, env, folder, build):
    build(["-louter", *app], outer)
    ours = found("bin/app", env)
    assert ours["libinner.so"] == (os.path.realpath(f"{folder}/libinner.so") if folder else "")
    assert ours == by_ldd("bin/app", env)


def test_a_program_that_forbids_the_systems_folders(build):
    build(["-louter", RPATH + BOTH, "-Wl,-z,nodefaultlib"], [])
    assert "libc.so.6: cannot open" in run("bin/app", status=127).stderr
    assert found("bin/app", {})["libc.so.6"] == ""


def test_the_systems_own_libraries():
    program = shutil.which("ls")
    assert found(program, os.environ) == by_ldd(program, {}) != {}


def test_a_path_as_a_name_and_a_preloaded_library(build):
    build(["lib/libouter.so"], [RPATH + "a"])
    env = {"LD_PRELOAD": "b/libinner.so"}
    assert found("bin/app", env) == by_ldd("bin/app", env)
    assert found("bin/app", env).keys() == {"b/libinner.so", "lib/libouter.so", "libc.so.6"}


def test_a_library_for_another_processor_is_passed_over(build):
    build(["-louter", RPATH + BOTH + ":b"], [])
    with open("a/libinner.so", "r+b") as file:
        file.seek(18)
        file.write(b"\x16\0")  # IBM Z
    assert found("bin/app", {}) == by_ldd("bin/app", {})
    assert found("bin/app", {})["libinner.so"] == os.path.realpath("b/libinner.so")


def test_a_link_to_a_program_keeps_its_origin(build):
    build(["-louter", RPATH + BOTH], [])
    os.symlink("../../bin/app", "lib/deep/link")
    run("lib/deep/link")
    assert found("lib/deep/link", {}) == by_ldd("bin/app", {})


def test_libraries_that_need_each_other(build, parts):
    build(["-louter", RPATH + BOTH], [])
    cycle = ["-Wl,--no-as-needed", "-Llib", "-louter"]
    run("cc", "-shared", parts / "main.o", *cycle, "-o", "a/libinner.so")
    assert found("bin/app", {}) == by_ldd("bin/app", {})
