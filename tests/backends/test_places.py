"""Compilers, tools and libraries are looked for in the same installations."""

from support.programs import ROOT, run, script

from triarch._backends.hip import places
from triarch._backends.hip.probes import ROCMINFO
from triarch._wheel import runtime


def test_libtriarchs_table_is_up_to_date():
    made = run(ROOT / "tools/make_vendor_places.py").stdout
    assert made == (ROOT / "csrc/api/vendor_places.hpp").read_text()


def test_the_newest_core_sdk_gives_the_tools_and_the_runtime(tmp_path, monkeypatch):
    usual = tuple(f"{tmp_path}{pattern}" for pattern in places.USUAL)
    monkeypatch.setattr(places, "USUAL", usual)
    monkeypatch.setenv("PATH", str(tmp_path))
    for version in ("7.14", "10.0"):
        agent = f"Agent 1\\n Name: gfx942\\n Marketing Name: {version}\\n Device Type: GPU\\n"
        script(tmp_path / f"opt/rocm/core-{version}/bin/rocminfo", f'printf "{agent}"')
    assert [gpu.name for gpu in ROCMINFO.run().gpus] == ["10.0"]
    folders = runtime._folders(places.RUNTIME._replace(usual=usual))
    assert next(f for f in folders if "core-" in f) == f"{tmp_path}/opt/rocm/core-10.0/lib"


OPENER = """
#include <cstdio>
#include <dlfcn.h>
#include "api/vendor_runtime.hpp"
int main(int, char** words) {
  const auto opened = triarch::impl::open_with_runtime(TRIARCH_BACKEND_HIP, words[1]);
  if (opened.handle) std::printf("%d", reinterpret_cast<int (*)()>(dlsym(opened.handle, "ask"))());
}
"""


def test_libtriarch_looks_where_a_wheels_loader_does(tmp_path):
    def library(path, code, *more):
        path.parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "l.c").write_text(code)
        run(
            "cc",
            "-shared",
            "-fPIC",
            tmp_path / "l.c",
            f"-Wl,-soname,{path.name}",
            *more,
            "-o",
            path,
        )
        return path

    site = tmp_path / "env[1]/lib/python3/site-packages"
    roots = [tmp_path / "named", site / "_rocm_sdk_10", site / "_rocm_sdk_9", tmp_path / "env[1]"]
    runtimes = [
        library(root / "lib/libamdhip64.so.99", f"int which() {{ return {number}; }}")
        for number, root in enumerate(roots)
    ]
    asks = "int which(); int ask() { return which(); }"
    module = library(site / "p/lib/libtriarch_hip.so", asks, runtimes[0])
    (site / "p/__init__.py").touch()
    (tmp_path / "opener.cpp").write_text(OPENER)
    sources = [tmp_path / "opener.cpp", ROOT / "csrc/api/vendor_runtime.cpp"]
    includes = [f"-I{ROOT}/csrc", f"-I{ROOT}/csrc/include"]
    run("c++", "-std=c++17", *includes, *sources, "-ldl", "-o", tmp_path / "opener")
    for number, found in enumerate(runtimes):
        assert run(tmp_path / "opener", module, env={"HIP_PATH": roots[0]}).text == str(number)
        found.unlink()
