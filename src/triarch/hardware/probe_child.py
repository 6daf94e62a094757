"""Calls a driver's library and prints the GPUs it sees as JSON. Run as a script, by probes.py."""

from __future__ import annotations

import ctypes
import importlib
import json
import struct
import sys
from collections.abc import Iterator

Gpu = dict[str, object]


def _library(name: str) -> ctypes.CDLL:
    for path in (name, f"/usr/lib/wsl/lib/{name}"):
        try:
            return ctypes.CDLL(path)
        except OSError:
            continue
    sys.exit(f"{name} is not installed")


def _call(library: ctypes.CDLL, function: str, *arguments: object) -> None:
    status = getattr(library, function)(*arguments)
    if status:
        sys.exit(f"{function} returned error {status}")


def _libcuda() -> Iterator[Gpu]:
    driver = _library("libcuda.so.1")
    no_device = 100
    if driver.cuInit(0) == no_device:
        return
    count, device, value = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
    name = ctypes.create_string_buffer(256)

    def attribute(which: int) -> int:
        _call(driver, "cuDeviceGetAttribute", ctypes.byref(value), which, device)
        return value.value

    integrated, bus, slot, domain, major, minor = 18, 33, 34, 50, 75, 76
    _call(driver, "cuDeviceGetCount", ctypes.byref(count))
    for ordinal in range(count.value):
        _call(driver, "cuDeviceGet", ctypes.byref(device), ordinal)
        _call(driver, "cuDeviceGetName", name, len(name), device)
        yield {
            "name": name.value.decode(errors="replace"),
            "arch": f"sm_{attribute(major)}{attribute(minor)}",
            "address": f"{attribute(domain):04x}:{attribute(bus):02x}:{attribute(slot):02x}.0",
            "integrated": bool(attribute(integrated)),
        }


def _hip_python() -> Iterator[Gpu]:
    try:
        hip = importlib.import_module("hip").hip
    except ImportError:
        sys.exit("hip-python is not installed")
    status, count = hip.hipGetDeviceCount()
    for ordinal in range(count if not int(status) else 0):
        status, found = hip.hipGetDeviceProperties(ordinal)
        if int(status):
            break
        name, arch = (
            text.decode() if isinstance(text, bytes) else str(text)
            for text in (found.name, found.gcnArchName)
        )
        address = f"{found.pciDomainID:04x}:{found.pciBusID:02x}:{found.pciDeviceID:02x}.0"
        yield {"name": name, "arch": arch.partition(":")[0], "address": address}
    if int(status):
        sys.exit(f"HIP returned error {int(status)}")


def _handles(library: ctypes.CDLL, function: str, *parent: object) -> list[ctypes.c_void_p]:
    count = ctypes.c_uint32()
    _call(library, function, *parent, ctypes.byref(count), None)
    handles = (ctypes.c_void_p * count.value)()
    _call(library, function, *parent, ctypes.byref(count), handles)
    return [ctypes.c_void_p(handle) for handle in handles]


def _level_zero() -> Iterator[Gpu]:
    loader = _library("libze_loader.so.1")
    gpus_only, device_properties, pci_properties = 1, 0x3, 0x10008
    _call(loader, "zeInit", gpus_only)
    seen = set()
    for driver in _handles(loader, "zeDriverGet"):
        for device in _handles(loader, "zeDeviceGet", driver):
            # Both structures start with their type and a pointer, 16 bytes in all.
            properties = ctypes.create_string_buffer(struct.pack("I", device_properties), 1024)
            _call(loader, "zeDeviceGetProperties", device, properties)
            vendor, device_id, flags = struct.unpack_from("3I", properties, 20)
            place = ctypes.create_string_buffer(struct.pack("I", pci_properties), 1024)
            address = ""
            if not loader.zeDevicePciGetPropertiesExt(device, place):
                address = "{:04x}:{:02x}:{:02x}.{:x}".format(*struct.unpack_from("4I", place, 16))
            if vendor == 0x8086 and (not address or address not in seen):  # tiles share a card
                seen.add(address)
                yield {
                    "device_id": f"{device_id:04x}",
                    "address": address,
                    "integrated": flags & 1 > 0,
                }


if __name__ == "__main__":
    del sys.path[0]  # this folder's modules must not shadow others
    probes = {"libcuda": _libcuda, "hip-python": _hip_python, "level-zero": _level_zero}
    try:
        print("\n" + json.dumps(list(probes[sys.argv[1]]())))
    except (RuntimeError, AttributeError) as error:  # hip-python without ROCm; an old driver
        sys.exit(f"error: {error}")
