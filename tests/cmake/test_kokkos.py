"""Kokkos follows the plan, or configuring says why it cannot. No test needs Kokkos's sources."""

import json
import os
import re

import pytest
from support.programs import holds, run, script, triarch, triarch_json
from support.trees import KERNEL, USE, project

from triarch._backends import BACKENDS
from triarch._cmake import kokkos
from triarch._model.arch import Arch
from triarch._model.errors import TriarchError
from triarch._model.kokkos import AS_LANGUAGE, KokkosBuild
from triarch._model.plan import Plan
from triarch._model.request import Request
from triarch._model.toolchain import Command, Toolchain

HIP, CUDA = "Kokkos_ENABLE_HIP", "Kokkos_ENABLE_CUDA"


def described(backend, arch="", host="/usr/bin/g++", shell=None):
    tools = Toolchain("/kit/bin/device", "a compiler", "/kit", ()) if arch else None
    architectures = tuple(map(Arch, arch.split()))
    plan = Plan(BACKENDS[backend], "asked for", architectures, "named", toolchain=tools)
    plan = plan._replace(host_compiler=Command(host))
    return kokkos.describe(plan, Request({}, shell or {"PATH": "/nowhere"}))


def options(plan, source, **given):
    fields = json.loads(described(*plan))
    wanted = kokkos.Wanted(**{**fields, "build": KokkosBuild(**fields["build"])})
    return kokkos.options_for(wanted, given, source)


@pytest.mark.parametrize(
    ("plan", "given", "expected"),
    [
        (["cuda", "sm_90a"], {}, {CUDA: "ON", "Kokkos_ARCH_HOPPER90": "ON", AS_LANGUAGE: "ON"}),
        (["cuda", "sm_90"], {CUDA: "ON"}, {AS_LANGUAGE: "ON"}),
        (["cuda", "sm_90", "g++", {"CUDA_ROOT": "/kit"}], {}, {AS_LANGUAGE: "ON"}),
        (["cuda", "sm_90", "g++", {"CUDA_ROOT": "/kit"}], {CUDA: "ON"}, {AS_LANGUAGE: "OFF"}),
        (["hip", "gfx942"], {HIP: "ON", "Kokkos_ARCH_ZEN4": "ON"}, {AS_LANGUAGE: "ON"}),
        (["hip", "gfx942", "/kit/bin/hipcc"], {HIP: "ON"}, {AS_LANGUAGE: "OFF"}),
        (
            ["hip", "gfx942"],
            {"Kokkos_ARCH_AMD_GFX942_APU": "ON"},
            {"Kokkos_ARCH_AMD_GFX942_APU": "ON", "Kokkos_ARCH_AMD_GFX942": None},
        ),
        (
            ["hip", "gfx90a:xnack+"],
            {"Kokkos_ENABLE_ROCTHRUST": "ON"},
            {
                "Kokkos_IMPL_AMDGPU_FLAGS": "--offload-arch=gfx90a:xnack+",
                "Kokkos_ENABLE_ROCTHRUST": "ON",
            },
        ),
        (["hip", "gfx90a gfx942"], {HIP: "off"}, {HIP: "OFF", "Kokkos_ARCH_AMD_GFX90A": None}),
        (["hip", "gfx942"], {"Kokkos_ENABLE_OPENMPTARGET": "ON"}, {HIP: None}),
        (
            ["sycl", "pvc", "/kit/bin/device"],
            {},
            {"Kokkos_ENABLE_SYCL": "ON", "Kokkos_ARCH_INTEL_PVC": "ON", AS_LANGUAGE: "OFF"},
        ),
        (["cpu"], {CUDA: "OFF"}, {CUDA: None, AS_LANGUAGE: None}),
    ],
)
def test_the_options_for_a_plan(plan, given, expected, tmp_path):
    chosen = options(plan, tmp_path, **given)
    assert {name: chosen.get(name) for name in expected} == expected


@pytest.mark.parametrize(
    ("plan", "given", "words"),
    [
        (["hip", "gfx942"], {CUDA: "ON"}, [CUDA, "hip (asked for)", "TRIARCH_BACKEND=cuda"]),
        (["cpu"], {HIP: "1"}, [HIP, "TRIARCH_BACKEND=hip"]),
        (["hip", "gfx942"], {"Kokkos_ARCH_VEGA90A": "ON"}, ["VEGA90A", "TRIARCH_ARCH=gfx90a"]),
        (["hip", "gfx942"], {"Kokkos_ARCH_HOPPER90": "ON"}, ["HOPPER90", "gfx942 (named)"]),
        (["cuda", "sm_80 sm_90"], {}, ["one architecture", "sm_80 sm_90", f"{CUDA}=OFF"]),
        (["cuda", "sm_90"], {AS_LANGUAGE: "OFF"}, [AS_LANGUAGE, "/kit/bin/device"]),
        (["hip", "gfx1151"], {}, ["no option", "gfx1151", f"{HIP}=OFF"]),
        (["hip", "gfx950"], {}, ["no option Kokkos_ARCH_AMD_GFX950"]),
        (["sycl", "pvc"], {}, ["/usr/bin/g++", "-DCMAKE_CXX_COMPILER=/kit/bin/device"]),
        (["hip"], {}, ["needs a compiler for hip"]),
    ],
)
def test_what_kokkos_cannot_follow_is_refused(plan, given, words, tmp_path):
    (tmp_path / "cmake").mkdir()
    (tmp_path / "cmake/kokkos_arch.cmake").write_text("AMD_GFX942 (HOPPER90 INTEL_PVC)")
    with pytest.raises(TriarchError) as refusal:
        options(plan, tmp_path, **given)
    assert [word for word in words if word not in str(refusal.value)] == []


@pytest.mark.parametrize(
    ("plan", "devices", "arch", "given", "said"),
    [
        (["hip", "gfx942:xnack+"], "SERIAL;HIP", "ZEN4;AMD_GFX942_APU", [], ""),
        (["cuda", "sm_80 sm_86"], "OPENMP;CUDA", "AMPERE80", [], ""),
        (["cpu"], "OPENMP", "", [], ""),
        (["hip", "gfx942"], "SERIAL", "", [f"{HIP}=OFF"], ""),
        (["hip", "gfx942"], "SERIAL", "", [], "WARNING.*the host alone"),
        (["hip", "gfx942"], "SERIAL;CUDA", "HOPPER90", [], "FATAL_ERROR.*built for cuda"),
        (["cpu"], "SERIAL;SYCL", "", [], "FATAL_ERROR.*built for sycl"),
        (["hip", "gfx90a gfx942"], "HIP", "AMD_GFX942", [], "FATAL_ERROR.*AMD_GFX942 alone"),
    ],
)
def test_an_installed_kokkos_is_compared(plan, devices, arch, given, said, tmp_path, capsys):
    record = f"set(Kokkos_DEVICES {devices})\nset(Kokkos_ARCH {arch})\n"
    (tmp_path / "KokkosConfigCommon.cmake").write_text(record)
    kokkos.main(described(*plan), "installed", str(tmp_path), *given)
    commands = capsys.readouterr().out
    assert re.search(said, commands) if said else commands == ""


def test_a_kokkos_with_no_record_of_its_build_gets_a_warning(tmp_path, capsys):
    kokkos.main(described("hip", "gfx942"), "installed", str(tmp_path))
    assert re.search("WARNING.*cannot tell", capsys.readouterr().out)


# It reads its options as Kokkos does: some before project(), and all of them from the cache.
STAND_IN = """
cmake_minimum_required(VERSION 3.16)
set(KOKKOS_COMPILE_LANGUAGE CXX)
project(Kokkos CXX)
set(devices SERIAL)
foreach(name IN ITEMS ENABLE_HIP ARCH_AMD_GFX90A ARCH_AMD_GFX942)
  set(Kokkos_${name} OFF CACHE BOOL "")
  set(Kokkos_${name} ${Kokkos_${name}} CACHE BOOL "Kokkos's own description" FORCE)
  if(Kokkos_${name} AND name MATCHES "^ARCH_(.*)")
    list(APPEND arch ${CMAKE_MATCH_1})
  elseif(Kokkos_${name})
    list(APPEND devices HIP)
  endif()
endforeach()
file(WRITE "${Kokkos_BINARY_DIR}/KokkosConfigCommon.cmake"
     "set(Kokkos_DEVICES ${devices})\\nset(Kokkos_ARCH ${arch})\\n")
set_source_files_properties(core.cpp PROPERTIES LANGUAGE ${KOKKOS_COMPILE_LANGUAGE})
add_library(kokkoscore core.cpp)
if(Kokkos_ENABLE_HIP)
  target_link_options(kokkoscore PUBLIC -fno-gpu-rdc)
endif()
message(STATUS "stand-in: ${devices} ${arch} ${KOKKOS_COMPILE_LANGUAGE}.")
"""
ADD = "add_subdirectory(kokkos)\n"
PROGRAM = "triarch_add_executable(app SOURCES app.cpp)\ntarget_link_libraries(app kokkoscore)\n"


def with_stand_in(folder, body):
    source = project(folder, body, app_cpp="int main() {}")
    (source / "kokkos").mkdir(exist_ok=True)
    (source / "kokkos/CMakeLists.txt").write_text(STAND_IN)
    (source / "kokkos/core.cpp").write_text("#include <hip/hip_runtime.h>\n__global__ void k() {}")
    return source


@pytest.mark.slow
def test_a_subproject_follows_each_plan_of_its_tree(tree_for, tmp_path):
    source = with_stand_in(tmp_path / "p", USE + ADD + PROGRAM)
    (tmp_path / "own.cmake").write_text('message(STATUS "the user\'s own file")')
    tree = tree_for("hip7", source)
    said = tree.configure(f"-DCMAKE_PROJECT_Kokkos_INCLUDE={tmp_path}/own.cmake").text
    assert "stand-in: SERIAL;HIP AMD_GFX942 HIP." in said and "the user's own file" in said
    tree.build()
    assert holds(tree.file("libkokkoscore.a")) == ["gfx942"]
    assert "--sysroot" in run("ninja", "-C", tree.folder, "-t", "commands", "kokkoscore").text

    assert "SERIAL;HIP AMD_GFX90A HIP." in tree.configure("-DTRIARCH_ARCH=gfx90a").text
    said = tree.configure(f"-D{HIP}=OFF").text
    assert "stand-in: SERIAL CXX." in said and "Warning" not in said
    assert "stand-in: SERIAL CXX." in tree.configure().text
    assert "SERIAL;HIP AMD_GFX90A HIP." in tree.configure(f"-D{HIP}=ON").text
    said = tree.configure("-DKokkos_ARCH_AMD_GFX942=ON", status="failure").text
    assert "Kokkos_ARCH_AMD_GFX942 is on" in said


SYCL_STAND_IN = """
project(Kokkos CXX)
add_library(kokkoscore core.cpp)
target_compile_options(kokkoscore PRIVATE -fsycl -fno-sycl-rdc -fsycl-targets=spir64)
target_link_options(kokkoscore PUBLIC -fsycl -fsycl-targets=spir64)
"""
SYCL_CORE = """
#include <sycl/sycl.hpp>
int core() {
  sycl::queue queue;
  int* p = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *p = 7; }).wait();
  return *p;
}
"""


@pytest.mark.slow
def test_kokkoss_sycl_kernels_are_linked_with_a_device_source(tree_for, prefix, tmp_path):
    source = with_stand_in(tmp_path / "p", USE + ADD + PROGRAM)
    (source / "kokkos/CMakeLists.txt").write_text(SYCL_STAND_IN)
    (source / "kokkos/core.cpp").write_text(SYCL_CORE)
    (source / "app.cpp").write_text(KERNEL + "int core();\nint main() { return core(); }")
    tree = tree_for("sycl", source)
    tree.configure(f"-DCMAKE_CXX_COMPILER={prefix('sycl')}/bin/icpx")
    tree.build()
    run(tree.folder / "app", env={"LD_LIBRARY_PATH": f"{prefix('sycl')}/lib"}, status=7)


@pytest.mark.slow
def test_a_kokkos_that_came_before_the_plan_or_is_installed(tree_for, tmp_path):
    tree = tree_for("hip7", with_stand_in(tmp_path / "p", ADD + USE))
    assert "Call triarch_enable_gpu() before Kokkos is added" in tree.configure().text
    said = tree.configure(f"-D{HIP}=ON", "-DKokkos_ARCH_AMD_GFX90A=ON", status="failure").text
    assert "is built for AMD_GFX90A alone" in said

    (tree.folder / "kokkos/KokkosConfig.cmake").touch()
    user = tree_for("cpu", project(tmp_path / "q", f"{USE}find_package(Kokkos REQUIRED)\n"), "b")
    said = user.configure(f"-DKokkos_DIR={tree.folder}/kokkos", status="failure").text
    assert "is built for hip" in said and "Point Kokkos_DIR" in said


def test_env_leads_kokkos_to_the_plans_nvcc(toolchain, tmp_path):
    other = script(tmp_path / "nvcc", "exit 1")
    env = {**toolchain("cuda12"), "PATH": f"{other.parent}:{os.environ['PATH']}"}
    variables = triarch_json("env", "--arch=sm_90", env=env)
    assert "release 12.9" in run(f"{variables['CUDA_ROOT']}/bin/nvcc", "--version").text
    assert variables["NVCC_WRAPPER_DEFAULT_COMPILER"] == variables["CUDAHOSTCXX"]
    assert AS_LANGUAGE not in variables["TRIARCH_CMAKE_ARGS"]
    # A file for `cmake -C` cannot set CUDA_ROOT for the build.
    assert AS_LANGUAGE in triarch("env", "--arch=sm_90", "--format=cmake", env=env).stdout


def test_env_carries_the_flags_that_the_compiler_needs(toolchain):
    env = {**toolchain("hip7"), "HIPFLAGS": "-DMINE='a b'"}
    needed = triarch_json("flags", "--arch=gfx942", env=env)["compile"]
    needed = [flag for flag in needed if flag.startswith(("--sysroot", "--gcc-", "--rocm-"))]
    variables = triarch_json("env", "--arch=gfx942", env=env)
    assert len(needed) == 3 and variables["HIPFLAGS"] == " ".join([*needed, "-DMINE='a b'"])
    assert os.path.isdir(f"{variables['rocthrust_ROOT']}/share/cmake/rocthrust")
    again = triarch_json("env", "--arch=gfx942", env={**env, **variables})
    assert again["HIPFLAGS"] == variables["HIPFLAGS"]
    assert " ".join(needed) in triarch("env", "--arch=gfx942", "--format=cmake", env=env).stdout
