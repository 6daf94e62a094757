"""Asks Intel's runtimes about their GPUs, where the driver's files do not say enough."""

from __future__ import annotations

import ctypes
import re
import struct
from collections.abc import Iterator

from triarch._backends.sycl import places
from triarch._hardware import probes
from triarch._hardware.system import Probe, ProbeResult, ReportedGpu
from triarch._system.installations import tool_folder


def _handles(library: ctypes.CDLL, function: str, *parent: object) -> list[ctypes.c_void_p]:
    count = ctypes.c_uint32()
    probes.call(library, function, *parent, ctypes.byref(count), None)
    handles = (ctypes.c_void_p * count.value)()
    probes.call(library, function, *parent, ctypes.byref(count), handles)
    return [ctypes.c_void_p(handle) for handle in handles]


def _level_zero() -> Iterator[ReportedGpu]:
    loader = probes.load_library("libze_loader.so.1")
    gpus_only, device_properties, pci_properties = 1, 0x3, 0x10008
    probes.call(loader, "zeInit", gpus_only)
    seen = set()
    for driver in _handles(loader, "zeDriverGet"):
        for device in _handles(loader, "zeDeviceGet", driver):
            # Both structures start with their type and a pointer, 16 bytes in all.
            properties = ctypes.create_string_buffer(struct.pack("I", device_properties), 1024)
            probes.call(loader, "zeDeviceGetProperties", device, properties)
            vendor, device_id, flags = struct.unpack_from("3I", properties, 20)
            place = ctypes.create_string_buffer(struct.pack("I", pci_properties), 1024)
            address = ""
            if not loader.zeDevicePciGetPropertiesExt(device, place):
                address = "{:04x}:{:02x}:{:02x}.{:x}".format(*struct.unpack_from("4I", place, 16))
            if vendor == 0x8086 and (not address or address not in seen):  # tiles share a card
                seen.add(address)
                yield ReportedGpu(
                    device_id=f"{device_id:04x}",
                    address=address,
                    integrated=flags & 1 > 0,
                )


def parse_sycl_ls(output: str) -> list[ReportedGpu] | None:
    """Returns Intel's GPUs from Level Zero or else OpenCL; None if no device at all is listed."""
    rows = re.findall(r"(?m)^\[(?:ext_oneapi_)?(\w+):(\w+)[^ ]* [^,\n]*, (.*)$", output)
    ids = dict(re.findall(r"Name *: (.*)\n(?:(?! *Name).*\n)*? *DeviceID *: ([0-9]{1,5})", output))
    for runtime in ("level_zero", "opencl"):
        found = []
        for _, _, text in (row for row in rows if row[:2] == (runtime, "gpu")):
            name = re.sub(r" (OpenCL )?[0-9]+\.[0-9.]+ .*", "", text)
            in_name = re.search(r"\[0x([0-9a-f]{4})\]", name)
            device_id = f"{int(ids[name]):04x}" if name in ids else in_name[1] if in_name else ""
            discrete = re.search(r"\b[AB][0-9]{2,3}|Data Center", name)
            if "Intel" in name:
                found.append(ReportedGpu(name, "", "", device_id, not discrete))
        if found:
            return found
    return [] if rows else None


def _sycl_ls() -> ProbeResult:
    folder = tool_folder("sycl-ls", "CMPLR_ROOT", places.USUAL)
    return probes.run([probes.program("sycl-ls", folder), "--verbose"], parse_sycl_ls)


LEVEL_ZERO = probes.in_child("level-zero", _level_zero)
SYCL_LS = Probe("sycl-ls", _sycl_ls)
