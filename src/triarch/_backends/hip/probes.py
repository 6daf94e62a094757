"""Asks AMD's runtime about its GPUs, where the driver's files do not say enough."""

from __future__ import annotations

import importlib
import os
import re
import sys
from collections.abc import Iterator

from triarch._backends.hip import places
from triarch._hardware import probes
from triarch._hardware.system import Probe, ProbeResult, ReportedGpu
from triarch._system.installations import tool_folder

# Without this variable, ROCm 7.2 does not look for WSL2's GPU. Elsewhere it changes nothing.
_FOR_WSL = {"HSA_ENABLE_DXG_DETECTION": "1"}


def _hip_python() -> Iterator[ReportedGpu]:
    os.environ.update({**_FOR_WSL, **os.environ})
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
        yield ReportedGpu(name=name, arch=arch.partition(":")[0], address=address)
    if int(status):
        sys.exit(f"HIP returned error {int(status)}")


def parse_rocminfo(output: str) -> list[ReportedGpu] | None:
    """Returns the GPUs, or None if the output lists no agent, not even the CPU."""
    agents = re.split(r"(?m)^Agent [0-9]+", output)[1:]
    found = []
    for agent in agents:
        fields: dict[str, str] = {}
        for line in agent.splitlines():
            key, _, value = line.partition(":")
            fields.setdefault(key.strip(), value.strip())
        if fields.get("Device Type") == "GPU":
            location = fields.get("BDFID", "")
            at = int(location) if re.fullmatch(r"[0-9]{1,5}", location) else 0
            address = f"0000:{at >> 8:02x}:{at >> 3 & 31:02x}.0" if at else ""
            found.append(
                ReportedGpu(fields.get("Marketing Name", ""), fields.get("Name", ""), address)
            )
    return found if agents else None


def _rocminfo() -> ProbeResult:
    folder = tool_folder("rocminfo", "ROCM_PATH", places.USUAL)
    command = [probes.program("rocminfo", folder)]
    return probes.run(command, parse_rocminfo, {**_FOR_WSL, **os.environ})


HIP_PYTHON = probes.in_child("hip-python", _hip_python)
ROCMINFO = Probe("rocminfo", _rocminfo)
