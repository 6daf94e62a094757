"""The core takes only a module of its own version and C++ library."""

import re

import pytest
from support.programs import ROOT, run
from support.trees import libtriarch_tree

pytestmark = pytest.mark.slow

MODULE = """
#include "backends/backend.hpp"
using namespace triarch::impl;
struct Module : BackendOf<Module> {
  void require_device() override {}
  void* allocate(std::size_t, const RunOptions&) override { reject("the module was reached"); }
  void release(void*, const RunOptions&) override {}
  void copy(void*, const void*, std::size_t, const RunOptions&) override {}
  void synchronize(const RunOptions&) override {}
  template <class Job> void start(const Job&, const RunOptions&) {}
  std::size_t scratch_bytes() override { return 0; }
  void release_scratch() override {}
};
TRIARCH_DEFINE_MODULE(Module)
"""
PROGRAM = """
#include <stdio.h>
#include <triarch/triarch.h>
int main(void) {
  void* memory;
  triarch_context context = TRIARCH_CONTEXT_INIT;
  context.backend = TRIARCH_BACKEND_HIP;
  printf("%d ", triarch_malloc(&memory, 8, &context) == TRIARCH_ERROR_MISSING_MODULE);
  puts(triarch_last_error());
}
"""


def test_a_module_of_another_version_or_abi_is_refused(tmp_path):
    tree = libtriarch_tree(tmp_path, {"TRIARCH_BACKEND": "cpu"})
    tree.configure("-DTRIARCH_BUILD_BENCHMARKS=OFF")
    tree.build()
    lib, includes = tree.folder / "lib", [f"-I{ROOT}/csrc", f"-I{ROOT}/csrc/include"]
    build = re.search(rb"([0-9.]+\+[0-9a-f]{7}) for", (lib / "libtriarch.so").read_bytes())[
        1
    ].decode()
    (tmp_path / "m.cpp").write_text(MODULE)
    (tmp_path / "p.c").write_text(PROGRAM)
    run("cc", *includes, "p.c", lib / "libtriarch.so", f"-Wl,-rpath,{lib}", cwd=tmp_path)

    def answer(version, *flags):
        options = ["-shared", "-fPIC", "-std=c++17", f'-DTRIARCH_BUILD="{version}"', *flags]
        run("c++", *options, *includes, tmp_path / "m.cpp", "-o", lib / "libtriarch_hip.so")
        return run(tmp_path / "a.out").text

    assert answer(build) == "0 triarch_malloc: the module was reached"
    assert re.match(r"1 .* is from Triarch 0\.0 for libstdc\+\+, not", answer("0.0"))
    for flag, words in (("_GLIBCXX_USE_CXX11_ABI=0",) * 2, ("_GLIBCXX_DEBUG", "in debug mode")):
        assert re.match(rf"1 .*{words}, not .* for libstdc\+\+\.", answer(build, f"-D{flag}"))
