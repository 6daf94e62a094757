"""triarch.rtc, with the real hiprtc."""

import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest
from support.programs import EMULATOR, run, sample, script

from triarch import rtc
from triarch._backends.hip.binary import machine_code
from triarch._model.errors import TriarchError

pytestmark = pytest.mark.slow

PYTHON = sys.executable
SOURCE = """
#include "given.h"
template <class T> __global__ void fill(T* p) { p[blockIdx.x * blockDim.x + threadIdx.x] = VALUE; }
"""


@pytest.fixture(params=["hip", "hip7"])
def rocm(request, prefix, monkeypatch, tmp_path):
    """Makes that toolchain's hiprtc the one that is loaded, and gives the folder that it is in."""
    root = Path(prefix(request.param))
    libraries = root / "lib"
    if request.param == "hip7":
        (libraries,) = root.glob("opt/debian/usr/lib/*-linux-gnu")
        python = f'exec "{root}/bin/with-runtime" "{sys.executable}" "$@"'
        monkeypatch.setattr(sys, "executable", str(script(tmp_path / "python", python)))
        root = tmp_path / "rocm-7.2"
        root.mkdir()
        (root / "lib").symlink_to(libraries)
    monkeypatch.setenv("ROCM_PATH", str(root))
    return libraries


@pytest.fixture
def compile_(rocm, tmp_path):
    given = {"headers": {"given.h": "#define VALUE 1"}, "kernels": ["fill<int>"]}
    return partial(rtc.compile, arch="gfx90a", cache_dir=tmp_path / "cache", **given)


def test_any_grid_unless_the_options_say_uniform(compile_):
    for options, uniform in (([], False), (["-foffload-uniform-block"], True)):
        program = compile_(SOURCE, options=options)
        (kernel,) = machine_code(program.code).kernels
        assert (kernel.symbol, kernel.uniform) == (program.symbols["fill<int>"], uniform)
        assert ("-fno-offload-uniform-block" in program.options) != uniform and not program.cached
        assert compile_(SOURCE, options=options) == program._replace(cached=True)


def test_each_part_of_the_job_is_in_the_key(compile_, monkeypatch):
    compile_(SOURCE)
    assert not compile_(SOURCE + "\n").cached
    assert not compile_(SOURCE, headers={"given.h": "#define VALUE 2"}).cached
    assert not compile_(SOURCE, kernels=["fill<float>"]).cached
    monkeypatch.setenv("TRIARCH_MACHINE", sample("mi300a"))
    assert machine_code(compile_(SOURCE, arch=None).code).arch == "gfx942"
    assert compile_(SOURCE, arch="MI250").cached


def test_headers_on_disk_are_watched(compile_, tmp_path):
    first, second = tmp_path / "first", tmp_path / 'second $ # "\\'
    first.mkdir(), second.mkdir()
    source = '#if __has_include("extra.h")\n#error found\n#endif\n' + SOURCE
    build = partial(compile_, source, headers={}, options=[f"-I{first}", "-I", str(second)])
    header = second / "given.h"
    header.write_text("#define VALUE 1\n")
    one = build()
    assert build().cached
    times = header.stat()
    header.write_text("#define VALUE 2\n")
    os.utime(header, ns=(times.st_atime_ns, times.st_mtime_ns))
    two = build()
    (first / "given.h").write_text("#define VALUE 3\n")
    assert len({one.code, two.code, build().code}) == 3
    (second / "extra.h").touch()
    with pytest.raises(rtc.CompileError, match="found"):
        build()


def test_another_compiler_in_the_same_place(compile_, rocm, monkeypatch, tmp_path):
    (tmp_path / "rocm/lib").mkdir(parents=True)
    for entry in os.scandir(rocm):
        copy = shutil.copy if entry.name == "libhiprtc.so" else os.symlink
        copy(entry.path, tmp_path / "rocm/lib" / entry.name)
    compile_(SOURCE)
    monkeypatch.setenv("ROCM_PATH", str(tmp_path / "rocm"))
    assert not compile_(SOURCE).cached and compile_(SOURCE).cached
    os.utime(tmp_path / "rocm/lib/libhiprtc.so")
    assert not compile_(SOURCE).cached


def test_concurrent_writers_and_a_cut_file(compile_, tmp_path):
    with ThreadPoolExecutor(3) as pool:
        codes = [program.code for program in pool.map(compile_, [SOURCE] * 3)]
    (entry,) = (tmp_path / "cache").iterdir()
    assert compile_(SOURCE).cached and compile_(SOURCE).code in codes
    entry.write_bytes(entry.read_bytes()[:-100])
    mended = compile_(SOURCE)
    assert not mended.cached and machine_code(mended.code).kernels and compile_(SOURCE).cached
    with pytest.warns(UserWarning, match="not cached"):
        assert compile_(SOURCE, cache_dir=entry / "below a file").code


def test_a_refusal_is_an_exception(compile_):
    with pytest.raises(rtc.CompileError, match="undeclared identifier 'VALUE'") as refusal:
        compile_(SOURCE, headers={"given.h": ""})
    assert "kernel.hip:3" in refusal.value.log


@pytest.mark.parametrize("rocm", ["hip"], indirect=True)
def test_a_crash_is_an_exception(compile_):
    with pytest.raises(rtc.CompilerCrashError, match=r"crashed with signal .*gfx950"):
        compile_(SOURCE, arch="gfx950")


LAUNCH = """
import ctypes as c, sys
hip, module, fill, memory = c.CDLL(None), c.c_void_p(), c.c_void_p(), c.c_void_p()
assert not hip.hipModuleLoadData(c.byref(module), open(sys.argv[1], "rb").read())
assert not hip.hipModuleGetFunction(c.byref(fill), module, sys.argv[2].encode())
assert not hip.hipHostMalloc(c.byref(memory), c.c_size_t(4 * 128), 0)
arguments, none = (c.c_void_p * 1)(c.addressof(memory)), [None] * 4
sizes = 100, 1, 1, 64, 1, 1, c.c_size_t(0)
status = hip.hipExtModuleLaunchKernel(fill, *sizes, None, arguments, *none)
hip.hipDeviceSynchronize()
print(status, list((c.c_int * 128).from_address(memory.value)).count(1))
"""


@pytest.mark.parametrize(
    ("options", "result"), [([], "0 100"), (["-foffload-uniform-block"], "1 0")]
)
def test_its_code_runs_a_partial_block_unless_it_is_uniform(compile_, options, result, tmp_path):
    program = compile_(SOURCE.replace("blockDim.x", "64"), arch="gfx942", options=options)
    (tmp_path / "code").write_bytes(program.code)
    launch = [PYTHON, "-c", LAUNCH, tmp_path / "code", program.symbols["fill<int>"]]
    assert run(EMULATOR, *launch).stdout.strip() == result


@pytest.mark.parametrize(
    ("given", "error", "words"),
    [
        ({"arch": "sm_90"}, TriarchError, "one AMD architecture"),
        ({"arch": "gfx90a gfx942"}, TriarchError, "one AMD architecture"),
        ({"options": "-O3"}, TypeError, "Pass a list"),
        ({"options": ["--offload-arch=gfx942"]}, TriarchError, "Pass it as arch"),
    ],
)
def test_bad_input(given, error, words):
    with pytest.raises(error, match=words):
        rtc.compile(SOURCE, **{"arch": "gfx90a", **given})


def test_without_rocm(tmp_path):
    code = "from triarch import rtc; rtc.compile('', arch='gfx90a')"
    error = run(sys.executable, "-c", code, env={"ROCM_PATH": tmp_path}, status=1).text
    assert "cannot load hiprtc" in error and "point ROCM_PATH at ROCm" in error
