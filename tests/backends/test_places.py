"""Compilers, tools and libraries are looked for in the same installations."""

import sys

import pytest
from support.programs import ROOT, run, script

from triarch._backends.hip import places
from triarch._backends.hip.probes import ROCMINFO
from triarch._wheel import runtime


def library(path, code, *more, name=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    (path.parent / "l.c").write_text(code)
    soname = f"-Wl,-soname,{name or path.name}"
    run("cc", "-shared", "-fPIC", path.parent / "l.c", soname, *more, "-o", path)
    return path


def test_libtriarchs_table_is_up_to_date():
    made = run(ROOT / "tools/make_vendor_places.py").stdout
    assert made == (ROOT / "csrc/api/vendor_places.hpp").read_text()


def test_the_newest_core_sdk_gives_the_tools_and_the_runtime(tmp_path, monkeypatch):
    usual = tuple(f"{tmp_path}{pattern}" for pattern in places.USUAL)
    monkeypatch.setattr(places, "USUAL", usual)
    for version in ("7.14", "10.0"):
        agent = f"Agent 1\\n Name: gfx942\\n Marketing Name: {version}\\n Device Type: GPU\\n"
        script(tmp_path / f"opt/rocm/core-{version}/bin/rocminfo", f'printf "{agent}"')
        library(tmp_path / f"opt/rocm/core-{version}/lib/libamdhip64.so.99", "int unused;")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert [gpu.name for gpu in ROCMINFO.run().gpus] == ["10.0"]
    found = runtime._installed(places.RUNTIME._replace(usual=usual), "libamdhip64.so.99")
    assert found[0] == f"{tmp_path}/opt/rocm/core-10.0/lib/libamdhip64.so.99"


LOADS_THEN_IMPORTS_TORCH = """
import ctypes
from triarch._backends.hip.places import RUNTIME
from triarch._wheel import runtime
assert runtime.load(RUNTIME, ["libamdhip64.so.99"]) == ""
import torch
print(ctypes.CDLL("libamdhip64.so.99").which(), torch.runtime.which())
"""


@pytest.mark.parametrize(
    ("torchs", "major", "loaded"),
    [
        ("torch/lib/libamdhip64.so", 99, "1 1"),
        ("_rocm_sdk_core/lib/libamdhip64.so.99", 99, "1 1"),
        ("torch/lib/libamdhip64.so", 98, "0 1"),
    ],
    ids=["in its wheel", "in ROCm's wheels", "too old"],
)
def test_a_wheel_takes_the_runtime_that_pytorch_will_load(torchs, major, loaded, tmp_path):
    site = tmp_path / "site"
    system = tmp_path / "rocm/lib/libamdhip64.so.99"
    for number, (path, version) in enumerate([(system, 99), (site / torchs, major)]):
        library(path, f"int which() {{ return {number}; }}", name=f"libamdhip64.so.{version}")
    (site / "torch").mkdir(exist_ok=True)
    (site / "torch/__init__.py").write_text(
        f"import ctypes\nruntime = ctypes.CDLL({str(site / torchs)!r})"
    )
    if torchs.startswith("_rocm"):
        (site / "torch/_rocm_init.py").touch()
    env = {"ROCM_PATH": tmp_path / "rocm", "PYTHONPATH": f"{site}:{ROOT}/src"}
    assert run(sys.executable, "-c", LOADS_THEN_IMPORTS_TORCH, env=env).text == loaded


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
