"""`triarch grids record`: on OpenCL's CPU device, and on a stand-in for HIP."""

import json
import sys

import pytest
from support.programs import ROOT, run, triarch

HIP_PROGRAM = """
#include <stddef.h>
typedef unsigned u;
#define LAUNCH(name, ...) int name(void*, u, u, u, u, u, u, __VA_ARGS__)
LAUNCH(hipExtModuleLaunchKernel, size_t, void*, void*, void*, void*, void*, unsigned);
LAUNCH(hipHccModuleLaunchKernel, size_t, void*, void*, void*, void*, void*);
LAUNCH(hipModuleLaunchKernel, unsigned, void*, void*, void*);
int hipModuleGetFunction(void**, void*, const char*);
int main(void) {
  void *scale, *rows, *whole;
  hipModuleGetFunction(&scale, 0, "_ZN3sim5scaleIfEEvPT_");
  hipModuleGetFunction(&rows, 0, "rows");
  hipModuleGetFunction(&whole, 0, "whole");
  for (int step = 0; step < 3; ++step) {
    hipExtModuleLaunchKernel(scale, 1024, 1, 1, 256, 1, 1, 0, 0, 0, 0, 0, 0, 0);
    hipExtModuleLaunchKernel(scale, 1000, 1, 1, 256, 1, 1, 0, 0, 0, 0, 0, 0, 0);
    hipHccModuleLaunchKernel(rows, 64, 30, 1, 16, 16, 1, 0, 0, 0, 0, 0, 0);
    hipModuleLaunchKernel(whole, 3, 1, 1, 64, 1, 1, 0, 0, 0, 0);
  }
  return 0;
}
"""
LOOKUP = """
import ctypes, os, sys
hip, function = ctypes.CDLL(sys.argv[1]), ctypes.c_void_p()
assert not hasattr(hip, "clEnqueueNDRangeKernel")
assert not hasattr(ctypes.CDLL(None), "clEnqueueNDRangeKernel")
hip.hipModuleGetFunction(ctypes.byref(function), None, sys.argv[2].encode())
hip.hipExtModuleLaunchKernel(function, 10, 1, 1, 4, 1, 1, *[None] * 7)
os.kill(os.getpid(), 9)
"""


def record(*words, **options):
    return triarch("grids", "record", *words, **options)


@pytest.mark.parametrize("flag", ["-g", "-DNO_NAME_QUERY"])
def test_hip_launches_in_a_form_for_cmake(hip_stand_in, flag, tmp_path):
    (tmp_path / "p.c").write_text(HIP_PROGRAM)
    run("cc", "-fno-plt", tmp_path / "p.c", hip_stand_in(flag), "-o", tmp_path / "p")
    done = record("--output", tmp_path / "report", "--", "sh", "-c", tmp_path / "p")
    report = (tmp_path / "report").read_text()
    assert done.stdout == run(tmp_path / "p").stdout + report
    assert (
        report.splitlines()[0] == "# Triarch saw only this run: 2 of 3 kernels had a partial block."
    )
    assert report.splitlines()[2:] == [
        "NONUNIFORM_KERNELS",
        "  rows  # global 64x30, block 16x16",
        "  sim::scale  # global 1000, block 256",
    ]
    found = json.loads(record("--json", "--", tmp_path / "p").stdout)
    assert (found["uniform"], found["nonuniform"]) == (["whole"], ["rows", "sim::scale"])


def test_a_runtime_that_is_looked_up_by_a_program_that_dies(hip_stand_in, tmp_path):
    name = 'x")message(FATAL_ERROR${y}'
    report = record("--", sys.executable, "-c", LOOKUP, hip_stand_in(), name, status=137).stdout
    assert "ended with status 137" in report and "global 10, block 4" in report
    pasted = report[report.index("# Triarch") :]
    (tmp_path / "s.cmake").write_text(f'set(words\n{pasted})\nmessage("${{words}}")\n')
    assert run("cmake", "-P", tmp_path / "s.cmake").text.startswith('NONUNIFORM_KERNELS;x")message')


def test_other_lookups_still_know_who_asks(tmp_path):
    """Another preloaded library finds the next `getppid` after its own, not its own again."""
    (tmp_path / "n.c").write_text(
        "#define _GNU_SOURCE\n#include <dlfcn.h>\n"
        'int getppid(void) { return dlsym(RTLD_NEXT, "getppid") == getppid ? 1 : 42; }\n'
    )
    run("cc", "-shared", "-fPIC", tmp_path / "n.c", "-o", tmp_path / "n.so")
    preload = f'LD_PRELOAD="$LD_PRELOAD:{tmp_path}/n.so"'
    command = f"{preload} {sys.executable} -c 'import os; print(os.getppid())'"
    report = record("--", "sh", "-c", command).stdout
    assert report.startswith("42\n") and "There was no HIP module launch" in report


def test_what_cannot_be_run():
    assert "cannot run /no/program" in record("--", "/no/program", status=2).text
    assert "Set CC to gcc or clang" in record("--", "true", env={"CC": "/no/cc"}, status=2).text


@pytest.mark.slow
def test_opencl_runs_a_partial_group_until_it_is_declared_uniform(prefix, tmp_path):
    root, source = prefix("sycl"), ROOT / "tests/projects/launches/opencl.c"
    env = {"OCL_ICD_VENDORS": f"{root}/etc/OpenCL/vendors"}
    link = [f"-idirafter{root}/include", f"{root}/lib/libOpenCL.so", f"-Wl,-rpath,{root}/lib"]
    run("cc", source, *link, "-o", tmp_path / "p")
    run("cc", "-shared", "-fPIC", source, *link, "-o", tmp_path / "p.so")

    def options(*words):
        return triarch("flags", "--opencl", *words).stdout.strip()

    grids = tmp_path / "grids.json"
    any_grid = options("--grid", "nonuniform")
    done = record("--json", "--output", grids, "--", tmp_path / "p", any_grid, env=env)
    assert "groups of 64 and 36, then 1" in done.stderr
    assert json.loads(done.stdout)["launches"] == [
        {
            "runtime": "opencl",
            "kernel": "tail",
            "global_size": [100, 1, 1],
            "local_size": [64, 1, 1],
        }
    ]
    assert options("--grids", grids, "--kernel", "tail") == any_grid
    uniform = options("--grids", grids, "--kernel", "whole")
    assert run(tmp_path / "p", uniform, env=env, status=1).text == "CL_INVALID_WORK_GROUP_SIZE"

    # As in a Python extension, whose libraries are hidden from the rest of the process.
    code = f"import ctypes; ctypes.CDLL('{tmp_path}/p.so').launch(b'{any_grid}')"
    report = record("--", sys.executable, "-c", code, env=env).stdout
    assert "groups of 64 and 36" in report and "  tail  # global 100, block 64" in report
