"""CMake projects and their build trees."""

import functools
import shutil
import sys
from pathlib import Path

import pytest

from support.programs import ROOT, installed, run

KERNEL = """
#include <triarch/device.hpp>
void fill(int* p) { triarch::for_each(9, [=] TRIARCH_HOST_DEVICE(std::size_t i) { p[i] = 1; }); }
"""
USE = "find_package(Triarch REQUIRED)\ntriarch_enable_gpu()\n"
LIBRARY = "triarch_add_library(k SHARED SOURCES k.cpp)\n"
# ccache knows a copy of a source by its path from where the compiler runs. A preset's Makefiles run
# it in build/PRESET/csrc, and Ninja at the top of its tree, which must therefore be as deep.
NINJA_TREE = "build/ninja/tree"
# The tests that share those modules' objects. Side by side, each would compile them.
sm_90_and_gfx942 = pytest.mark.xdist_group("sm_90_and_gfx942")
gfx90a_by_clang_18 = pytest.mark.xdist_group("gfx90a_by_clang_18")


def oldest_cmake():
    """tools/test installs 3.25 beside the newest."""
    for path in (Path(sys.prefix, "oldest-cmake/cmake/data/bin/cmake"), Path("/usr/bin/cmake")):
        if path.exists() and "version 3.25" in run(path, "--version").stdout:
            return path
    return None


@functools.cache
def cached():
    """Variables with which a build shares its objects with the others."""
    prefix = installed("ccache")
    names = [f"CMAKE_{language}_COMPILER_LAUNCHER" for language in ("CXX", "CUDA", "HIP")]
    return dict.fromkeys(names, f"{prefix}/bin/ccache") if prefix else {}


def cached_for_pip():
    """ccache tells g++, which pip would choose, from the c++ that CMake does."""
    return {**cached(), "SKBUILD_BUILD_DIR": NINJA_TREE, "CXX": "c++"}


def project(folder, body=USE + LIBRARY, languages="CXX", **files):
    """File names have _ for the dot."""
    folder.mkdir(parents=True, exist_ok=True)
    head = f"cmake_minimum_required(VERSION 3.25)\nproject(p {languages})\n"
    tail = 'message(STATUS "<${TRIARCH_BACKEND_USED} ${TRIARCH_ARCH_USED}>")\n'
    (folder / "CMakeLists.txt").write_text(head + body + tail)
    for name, text in {"k_cpp": KERNEL, **files}.items():
        (folder / name.replace("_", ".")).write_text(text)
    return folder


def checkout(folder):
    """What a fresh clone holds."""
    return Path(shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "build", "dist")))


class Tree:
    def __init__(self, source, folder, env=None, cmake="cmake", generator="Ninja"):
        self.source, self.folder = source, folder
        self.env = {**cached(), **(env or {})}
        self.cmake, self.generator = cmake, generator

    def configure(self, *options, env=None, package=ROOT / "cmake", **more):
        command = [self.cmake, "-S", self.source, "-B", self.folder, "-G", self.generator]
        found = [f"-DTriarch_DIR={package}"] if package else []
        return run(*command, *found, *options, env={**self.env, **(env or {})}, **more)

    def build(self, *options, **more):
        """Without the environment of the configure, as in another shell."""
        return run(self.cmake, "--build", self.folder, "--config", "Release", *options, **more)

    def file(self, name):
        (found,) = self.folder.rglob(name)
        return found

    def assert_up_to_date(self):
        def times():
            made = (p for p in self.folder.rglob("*") if p.suffix in (".o", ".a", ".so"))
            return {path: path.stat().st_mtime_ns for path in made}

        before = times()
        output = self.build().text
        assert before and times() == before
        assert not any(word in output for word in ("Building", "Linking", "Configuring"))


def libtriarch_tree(folder, env=None, cmake="cmake"):
    source = checkout(folder / "triarch")
    return Tree(source, source / NINJA_TREE, env, cmake)


def build_preset(preset, env, tmp_path, *options, targets=()):
    source = checkout(tmp_path / "triarch")
    run("cmake", "--preset", preset, *options, cwd=source, env={**cached(), **env})
    only = ["--target", *targets] if targets else []
    run("cmake", "--build", "--preset", preset, "-j2", *only, cwd=source)
    if not targets:
        Tree(source, source / "build" / preset).assert_up_to_date()
    return source / "build" / preset
