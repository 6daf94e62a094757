"""Asks NVIDIA's driver about its GPUs, where the driver's files do not say enough."""

from __future__ import annotations

import csv
import ctypes
import re
from collections.abc import Iterator

from triarch._hardware import probes
from triarch._hardware.pci import normal_address
from triarch._hardware.system import Probe, ProbeResult, ReportedGpu


def _libcuda() -> Iterator[ReportedGpu]:
    driver = probes.load_library("libcuda.so.1")
    no_device = 100
    if driver.cuInit(0) == no_device:
        return
    count, device, value = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
    name = ctypes.create_string_buffer(256)

    def attribute(which: int) -> int:
        probes.call(driver, "cuDeviceGetAttribute", ctypes.byref(value), which, device)
        return value.value

    integrated, bus, slot, domain, major, minor = 18, 33, 34, 50, 75, 76
    probes.call(driver, "cuDeviceGetCount", ctypes.byref(count))
    for ordinal in range(count.value):
        probes.call(driver, "cuDeviceGet", ctypes.byref(device), ordinal)
        probes.call(driver, "cuDeviceGetName", name, len(name), device)
        yield ReportedGpu(
            name=name.value.decode(errors="replace"),
            arch=f"sm_{attribute(major)}{attribute(minor)}",
            address=f"{attribute(domain):04x}:{attribute(bus):02x}:{attribute(slot):02x}.0",
            integrated=bool(attribute(integrated)),
        )


def parse_nvidia_smi(output: str) -> list[ReportedGpu] | None:
    """Returns the GPUs, or None if no line describes one, as nvidia-smi prints errors here too."""
    found = []
    for row in csv.reader(output.replace("\0", "").splitlines(), skipinitialspace=True):
        name, address, ids, capability = [*row, "", "", "", ""][:4]
        device_id = re.fullmatch(r"0x([0-9a-f]{4})10de", ids.lower())
        digits = re.fullmatch(r"([0-9]{1,2})\.([0-9])", capability)
        if device_id or digits:
            arch = f"sm_{digits[1]}{digits[2]}" if digits else ""
            address = normal_address(address)
            found.append(ReportedGpu(name, arch, address, device_id[1] if device_id else ""))
    return found or None


def _nvidia_smi() -> ProbeResult:
    command = [probes.program("nvidia-smi", "/usr/lib/wsl/lib"), "--format=csv,noheader"]
    query = "--query-gpu=name,pci.bus_id,pci.device_id"
    result = probes.run([*command, query + ",compute_cap"], parse_nvidia_smi)
    # Drivers up to R495 do not know the field compute_cap.
    refused = "compute_cap" in result.failure
    return probes.run([*command, query], parse_nvidia_smi) if refused else result


LIBCUDA = probes.in_child("libcuda", _libcuda)
NVIDIA_SMI = Probe("nvidia-smi", _nvidia_smi)
