"""The drivers' tools, played by scripts and small libraries."""

import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.programs import run, script

from triarch._backends.cuda.probes import LIBCUDA, NVIDIA_SMI, parse_nvidia_smi
from triarch._backends.hip.probes import HIP_PYTHON, ROCMINFO, parse_rocminfo
from triarch._backends.machines import detect_machine
from triarch._backends.sycl.probes import LEVEL_ZERO, SYCL_LS, parse_sycl_ls
from triarch._hardware import probes
from triarch._hardware.snapshot import SavedSystem, document_of
from triarch._hardware.system import LiveSystem, ReportedGpu


@pytest.fixture
def tool(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    return lambda name, body: script(tmp_path / name, body)


@pytest.fixture
def library(tmp_path, monkeypatch):
    def build(name, source):
        (tmp_path / "driver.c").write_text(source)
        run("cc", "-w", "-shared", "-fPIC", tmp_path / "driver.c", "-o", tmp_path / name)
        monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))

    return build


def test_nvidia_smi(tool):
    tool("nvidia-smi", "echo 'WARNING: x'; echo 'NVIDIA H100, 00000000:3B:00.0, 0x233010DE, 9.0'")
    assert NVIDIA_SMI.run().gpus == (ReportedGpu("NVIDIA H100", "sm_90", "0000:3b:00.0", "2330"),)


def test_an_nvidia_smi_without_compute_cap_gives_the_id(tool):
    refuse = """case "$*" in *compute_cap*) echo 'Field "compute_cap" is not valid'; exit 2; esac"""
    tool("nvidia-smi", f"{refuse}\necho 'V100, 00000000:3B:00.0, 0x1DB510DE'")
    assert NVIDIA_SMI.run().gpus[0].device_id == "1db5"


@pytest.mark.parametrize(
    ("body", "failure"),
    {
        "echo 'Failed to initialize NVML'": "gave no usable answer: Failed to initialize NVML",
        "echo broken >&2; exit 9": "failed with status 9: broken",
        "kill -SEGV $$": "crashed with signal 11",
        "sleep 600 & sleep 600": "gave no answer in 2 s",
        'echo "/home/someone/lib.so on $(uname -n)"': "gave no usable answer: .../lib.so on ",
    }.items(),
)
def test_a_failing_tool(tool, monkeypatch, body, failure):
    monkeypatch.setattr(probes, "SECONDS", 2)
    tool("nvidia-smi", body)
    answer = NVIDIA_SMI.run()
    assert answer.failure.startswith(failure) and os.uname().nodename not in answer.failure.split()


def test_a_missing_tool(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("ROCM_PATH", str(tmp_path))
    assert ROCMINFO.run().failure == "is not installed"


def test_libcuda(library):
    library(
        "libcuda.so.1",
        """#include <string.h>
        int cuInit(int f) { return 0; }
        int cuDeviceGetCount(int* n) { *n = 1; return 0; }
        int cuDeviceGet(int* d, int i) { *d = i; return 0; }
        int cuDeviceGetName(char* s, int n, int d) { strcpy(s, "Card"); return 0; }
        int cuDeviceGetAttribute(int* v, int a, int d) {
          *v = a == 75 ? 12 : a == 76 ? 1 : a == 33 ? 0xc1 : 0; return 0; }""",
    )
    assert LIBCUDA.run().gpus == (ReportedGpu("Card", "sm_121", "0000:c1:00.0"),)


def test_level_zero_lists_a_card_once_for_its_two_tiles(library):
    library(
        "libze_loader.so.1",
        """struct device { int type; void* next; int kind, vendor, id, flags; };
        struct pci { int type; void* next; int domain, bus, slot, function; };
        int zeInit(int f) { return 0; }
        int zeDriverGet(int* n, void** h) { *n = 1; return 0; }
        int zeDeviceGet(void* d, int* n, void** h) { *n = 2; return 0; }
        int zeDeviceGetProperties(void* d, struct device* p) {
          p->vendor = 0x8086; p->id = 0xbd5; return 0; }
        int zeDevicePciGetPropertiesExt(void* d, struct pci* p) { p->bus = 0x18; return 0; }""",
    )
    assert LEVEL_ZERO.run().gpus == (ReportedGpu("", "", "0000:18:00.0", "0bd5"),)


def test_a_crashing_driver_becomes_a_note_that_a_snapshot_keeps(library, tool, tmp_path):
    library("libcuda.so.1", "int cuInit(int f) { return *(volatile int*)0; }")
    tool("nvidia-smi", "echo 'RTX 4090, 00000000:01:00.0, 0x268410DE, 8.9'")
    (tmp_path / "dev").mkdir()
    (tmp_path / "dev/dxg").touch()
    live = LiveSystem(str(tmp_path))
    machine = detect_machine(live)
    assert machine.devices[0].arch == "sm_89"
    assert machine.notes[0] == "Asked libcuda for NVIDIA GPUs, but it crashed with signal 11."
    assert detect_machine(SavedSystem(document_of(live))) == machine


def test_rocminfo():
    output = """ROCk module is loaded
Agent 1
  Name:                    AMD EPYC
  Device Type:             CPU
Agent 2
  Name:                    gfx90a
  Marketing Name:          AMD Instinct MI210
  Device Type:             GPU
  BDFID:                   49408
  ISA Info:
      Name:                    amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-
"""
    assert parse_rocminfo(output) == [ReportedGpu("AMD Instinct MI210", "gfx90a", "0000:c1:00.0")]
    assert parse_rocminfo("ROCk module is NOT loaded") is None


def test_a_radeon_on_wsl2_is_asked_for_through_dxg(tool):
    agent = "Agent 1\\n Name: gfx1201\\n Device Type: GPU\\n"
    tool("rocminfo", f'test "$HSA_ENABLE_DXG_DETECTION" = 1 && printf "{agent}"')
    assert [gpu.arch for gpu in ROCMINFO.run().gpus] == ["gfx1201"]


def test_sycl_ls():
    output = """[level_zero:gpu][level_zero:0] Intel(R) Level-Zero, Intel(R) Arc(TM) A770 Graphics 12.55.8 [1.6.3]
[opencl:gpu][opencl:1] Intel(R) OpenCL Graphics, Intel(R) Arc(TM) A770 Graphics OpenCL 3.0 NEO  [24.4]
        Name              : Intel(R) Arc(TM) A770 Graphics
        Vendor            : Intel(R) Corporation
        DeviceID          : 22176
"""  # noqa: E501
    assert parse_sycl_ls(output) == [ReportedGpu("Intel(R) Arc(TM) A770 Graphics", "", "", "56a0")]


def test_the_real_sycl_ls_and_hip_python(prefix, monkeypatch, missing):
    monkeypatch.setenv("CMPLR_ROOT", prefix("sycl"))
    monkeypatch.setenv("ONEAPI_DEVICE_SELECTOR", "opencl:cpu")
    assert SYCL_LS.run() == ((), "")
    if "hip-python" not in run(sys.executable, "-m", "pip", "list").text.replace("_", "-"):
        missing("needs hip-python")
    monkeypatch.setenv("ROCM_PATH", prefix("hip"))
    monkeypatch.setenv("ROCR_VISIBLE_DEVICES", "")
    assert "HIP returned error 100" in HIP_PYTHON.run().failure


PIECES = [
    "Agent 1\n",
    "Device Type: GPU\n",
    "BDFID: ",
    "[opencl:gpu] x, Intel",
    "9.0",
    ", ",
    '"',
    "\n",
]


@given(st.lists(st.sampled_from(PIECES) | st.text()).map("".join))
def test_any_output_gives_gpus_or_none(output):
    for parse in (parse_nvidia_smi, parse_rocminfo, parse_sycl_ls):
        assert all(isinstance(found, ReportedGpu) for found in parse(output) or ())
