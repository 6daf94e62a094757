"""In each of ROCm's layouts the real compiler is found, and what it builds runs."""

import json
import os
import shlex
import shutil
import subprocess
import sys

import pytest
from support.programs import EMULATOR, ROOT, run, script, triarch
from support.rocm import Rocm, link
from support.selection import in_matrix
from support.trees import USE, oldest_cmake, project

pytestmark = pytest.mark.slow

# It needs the device libraries, rocThrust's and rocPRIM's headers, and #include_next.
SOURCE = """
#include <triarch/device.hpp>
#include <rocprim/rocprim_version.hpp>
#include <thrust/version.h>
#include <cmath>
#include <cstdio>
int main() {
  triarch::device_buffer<double> memory(1);
  double e, *const p = memory.data();
  triarch::for_each(1, [=] TRIARCH_HOST_DEVICE(std::size_t i) { *p = std::exp(i + 1.0); });
  triarch::copy(p, p + 1, &e);
  std::printf("%.6f with HIP %d.%d\\n", e, HIP_VERSION_MAJOR, HIP_VERSION_MINOR);
}
"""
PROGRAM = """add_executable(p)
triarch_target_sources(p p.cpp)
target_link_libraries(p PRIVATE triarch::sort)
"""


class Site:
    """A machine whose /usr and /opt also hold what is in those folders of `top`."""

    def __init__(self, top):
        self.top, self.env = top, {}

    def run(self, *command, env=None, **options):
        env = {**(self.env if env is None else env), "TRIARCH_ARCH": "gfx942"}
        mounts = "".join(
            f"mount -t overlay overlay -o lowerdir={shlex.quote(str(self.top / name))}:/{name} "
            f"/{name} && "
            for name in ("usr", "opt")
            if (self.top / name).exists()
        )
        inside = ["unshare", "-rm", "sh", "-c", mounts + 'exec "$@"', "sh"] if mounts else []
        if subprocess.run([*inside, "true"], capture_output=True).returncode:
            pytest.skip("needs mount namespaces and overlays, to put a ROCm in /usr or /opt")
        return run(*inside, *command, env=env, **options)

    def triarch(self, *arguments, **options):
        return self.run(sys.executable, "-m", "triarch", *arguments, **options)


def opt_rocm(rocm, site):
    rocm.all_in(site.top / "opt/rocm-7.2.4")
    link(site.top / "opt/rocm", "rocm-7.2.4")
    return "/opt/rocm/bin/amdclang++"


def versions_side_by_side(rocm, site):
    """The newest is taken, and 10 comes after 7."""
    for version in ("7.10", "7.2"):
        rocm.all_in(site.top / f"opt/rocm-{version}")
    return "/opt/rocm-7.10/bin/amdclang++"


def core_sdk(rocm, site):
    """Without the meta package, nothing links to it from /opt/rocm itself."""
    for version in ("7.9", "7.14"):
        rocm.all_in(site.top / f"opt/rocm/core-{version}")
    return "/opt/rocm/core-7.14/bin/amdclang++"


def a_module(rocm, site):
    """It sets the usual search paths, and not ROCM_PATH."""
    prefix = site.top / "sw/rocm/7.2"
    rocm.all_in(prefix)
    site.env = {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "CPATH": prefix / "include"}
    site.env["HIP_PATH"] = prefix / "hip"  # as ROCm 5 had it
    return prefix / "bin/amdclang++"


def debian(rocm, site):
    usr = site.top / "usr"
    rocm.compiler(usr / "lib/llvm-22")
    rocm.device_libraries(usr / "lib/llvm-22/lib/clang/22/amdgcn/bitcode")
    rocm.headers(usr)
    rocm.libraries(usr, f"lib/{rocm.multiarch}")
    return "/usr/lib/llvm-22/bin/clang++"


def fedora(rocm, site):
    usr = site.top / "usr"
    rocm.compiler(usr / "lib64/rocm/llvm")
    rocm.device_libraries(usr / "lib64/rocm/llvm/lib/clang/22/lib/amdgcn/bitcode")
    rocm.headers(usr)
    rocm.libraries(usr, "lib64")
    return "/usr/lib64/rocm/llvm/bin/clang++"


def spack(rocm, site):
    """With what `spack load` sets."""
    prefixes = {
        name: site.top / f"{name}-7.2-hash" for name in ("llvm", "hip", "rocthrust", "rocprim")
    }
    llvm, hip = prefixes.pop("llvm"), prefixes["hip"]
    rocm.compiler(llvm)
    rocm.device_libraries(site.top / "rocm-device-libs-7.2-hash/amdgcn/bitcode")
    for name, prefix in prefixes.items():
        rocm.headers(prefix, name)
    rocm.libraries(hip)
    site.env = {
        "ROCM_PATH": hip,
        "HIP_PATH": hip,
        "HIP_CLANG_PATH": llvm / "bin",
        "HIP_DEVICE_LIB_PATH": site.top / "rocm-device-libs-7.2-hash/amdgcn/bitcode",
        "CMAKE_PREFIX_PATH": os.pathsep.join(map(str, prefixes.values())),
    }
    return llvm / "bin/clang++"


def conda(rocm, site):
    prefix = site.top / "env"
    rocm.compiler(prefix)
    rocm.device_libraries(prefix / "lib/amdgcn/bitcode")
    rocm.headers(prefix)
    rocm.libraries(prefix)
    site.env = {"CONDA_PREFIX": prefix}
    return prefix / "bin/clang++"


def wheels(rocm, site):
    """The compiler is in the core wheel. The other links to it, and adds the rest."""
    core, devel = (site.top / f"site-packages/_rocm_sdk_{name}" for name in ("core", "devel"))
    rocm.compiler(core / "lib/llvm")
    rocm.device_libraries(core / "lib/llvm/amdgcn/bitcode")
    rocm.headers(core, "hip")
    link(devel / "lib/llvm", core / "lib/llvm")
    rocm.headers(devel)
    rocm.libraries(devel)
    site.env = {"PYTHONPATH": f"{os.environ['PYTHONPATH']}:{site.top}/site-packages"}
    return devel / "lib/llvm/bin/clang++"


def wheels_of_another_python(rocm, site):
    compiler = wheels(rocm, site)
    root = compiler.parents[3]
    script(site.top / "venv/bin/rocm-sdk", f'[ "$*" = "path --root" ] && echo "{root}"')
    script(site.top / "venv/bin/amdclang++", f'exec "{compiler.resolve().parent}/clang++" "$@"')
    site.env = {"PATH": f"{site.top}/venv/bin:{os.environ['PATH']}"}
    return compiler


@pytest.fixture
def rocm(prefix):
    return Rocm(prefix("hip7"))


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "site")


LAYOUTS = [
    *((layout, "new") for layout in (opt_rocm, core_sdk, debian, spack, conda, wheels)),
    *(in_matrix(layout, "new") for layout in (versions_side_by_side, a_module, fedora)),
    in_matrix(wheels_of_another_python, "new"),
    in_matrix(debian, "old"),
    (fedora, "old"),
]


@pytest.mark.parametrize(("layout", "cmake"), LAYOUTS)
def test_cmake_builds_a_program_that_runs(layout, cmake, rocm, site, missing, tmp_path):
    cmake = shutil.which("cmake") if cmake == "new" else oldest_cmake() or missing("needs 3.25")
    compiler, tree = layout(rocm, site), tmp_path / "build"
    source = project(tmp_path / "p", USE + PROGRAM, p_cpp=SOURCE)
    options = ["-GNinja", f"-DTriarch_DIR={ROOT}/cmake", "-DCMAKE_BUILD_TYPE=Release"]
    assert f": {compiler} " in site.run(cmake, "-S", source, "-B", tree, *options).text
    # In another shell, where the build configures again by itself.
    (source / "CMakeLists.txt").touch()
    assert f": {compiler} " in site.run(cmake, "--build", tree, env={}).text
    assert run(EMULATOR, tree / "p").text == "2.718282 with HIP 7.2"


@pytest.mark.parametrize("layout", [debian, spack, wheels])
def test_so_do_the_flags(layout, rocm, site, tmp_path):
    layout(rocm, site)
    flags = json.loads(site.triarch("flags", "--json").stdout)
    source, program = tmp_path / "p.cpp", tmp_path / "p"
    source.write_text(SOURCE)
    site.run(*flags["compiler"], *flags["compile"], "-O2", "-c", source, env={}, cwd=tmp_path)
    site.run(*flags["linker"], tmp_path / "p.o", *flags["link"], "-o", program, env={})
    assert run(EMULATOR, program).text == "2.718282 with HIP 7.2"


def test_env_names_device_libraries_that_clang_would_not_find(rocm, site):
    llvm = wheels(rocm, site).parents[1]
    variables = json.loads(site.triarch("env", "--json").stdout)
    assert variables["HIP_DEVICE_LIB_PATH"] == f"{llvm}/amdgcn/bitcode"


def test_a_distributions_older_headers_do_not_shadow_spacks(rocm, site, prefix, tmp_path):
    Rocm(prefix("hip")).headers(site.top / "usr")
    test_so_do_the_flags(spack, rocm, site, tmp_path)


def refusal(**env):
    return triarch("plan", "--arch=gfx942", env=env, status=2).text


def test_another_rocm_than_the_one_meant_is_an_error(rocm, prefix, tmp_path):
    old, new = prefix("hip"), rocm.root
    error = refusal(ROCM_PATH=new, HIPCXX=f"{old}/bin/clang++")
    assert f"would build with ROCm 6.4 in {old}, but ROCM_PATH in the environment is {new}" in error
    assert "which holds ROCm 7.2" in error and "Point ROCM_PATH at the ROCm to use" in error
    assert "HIP_PATH in the environment" in refusal(ROCM_PATH=new, HIP_PATH=old)

    # One that is unfit, or mistyped, is not passed over for the next to be found.
    rocm.headers(tmp_path / "bare", "hip")
    assert "which holds ROCm 7.2" in refusal(ROCM_PATH=tmp_path / "bare", CONDA_PREFIX=old)
    assert "which holds no HIP headers" in refusal(ROCM_PATH=tmp_path / "rcom", CONDA_PREFIX=old)


def test_a_folder_without_device_libraries_is_named(rocm, tmp_path):
    error = refusal(ROCM_PATH=rocm.root, HIP_DEVICE_LIB_PATH=tmp_path)
    assert f"is {tmp_path}, which holds no ROCm device libraries" in error
