"""Asks the drivers' tools, each in a child process with a time limit."""

from __future__ import annotations

import csv
import json
import os
import re
import shutil
import sys
from collections.abc import Callable

from triarch import process
from triarch.hardware.facts import Answer, Sighting
from triarch.hardware.pci import normal_address

SECONDS = 10.0
_CHILD = os.path.join(os.path.dirname(__file__), "probe_child.py")


def ask(tool: str) -> Answer:
    """The GPUs that a tool sees, or why it did not say."""
    if tool == "nvidia-smi":
        query = ["--format=csv,noheader", "--query-gpu=name,pci.bus_id,pci.device_id"]
        program = _program(tool, "/usr/lib/wsl/lib")
        answer = _run([program, query[0], query[1] + ",compute_cap"], parse_nvidia_smi)
        # Drivers up to R495 do not know that field.
        refused = "compute_cap" in answer.failure
        return _run([program, *query], parse_nvidia_smi) if refused else answer
    if tool == "rocminfo":
        rocm = os.environ.get("ROCM_PATH") or "/opt/rocm"
        return _run([_program(tool, f"{rocm}/bin")], parse_rocminfo)
    if tool == "sycl-ls":
        oneapi = os.environ.get("CMPLR_ROOT") or "/opt/intel/oneapi/compiler/latest"
        return _run([_program(tool, f"{oneapi}/bin"), "--verbose"], parse_sycl_ls)
    return _run([sys.executable, _CHILD, tool], _parse_child)


def _program(name: str, usual_folder: str) -> str:
    return shutil.which(name) or os.path.join(usual_folder, name)


def _run(command: list[str], parse: Callable[[str], list[Sighting] | None]) -> Answer:
    outcome = process.run(command, SECONDS)
    sightings = None if outcome.failure else parse(outcome.output)
    if sightings is not None:
        return Answer(tuple(sightings))
    said = f": {_anonymous(outcome.complaint())}" if outcome.output + outcome.errors else ""
    return Answer(failure=(outcome.failure or "gave no usable answer") + said.rstrip("."))


def _anonymous(text: str) -> str:
    """A tool's complaint goes into snapshots, which hold no host or user name."""
    text = re.sub(r"(?<!\w)/(?!dev/)[^\s:]*/", ".../", text)
    host = os.uname().nodename
    for name in (host, host.partition(".")[0], os.environ.get("USER"), os.environ.get("LOGNAME")):
        if name:
            text = re.sub(rf"\b{re.escape(name)}\b", "...", text)
    return text


def _parse_child(output: str) -> list[Sighting] | None:
    try:
        # A driver may print before the answer does.
        return [Sighting(**gpu) for gpu in json.loads(output.splitlines()[-1])]
    except (ValueError, TypeError, IndexError):
        return None


def parse_nvidia_smi(output: str) -> list[Sighting] | None:
    """None if no line describes a GPU: nvidia-smi prints its errors there too."""
    found = []
    for row in csv.reader(output.replace("\0", "").splitlines(), skipinitialspace=True):
        name, address, ids, capability = [*row, "", "", "", ""][:4]
        device_id = re.fullmatch(r"0x([0-9a-f]{4})10de", ids.lower())
        digits = re.fullmatch(r"([0-9]{1,2})\.([0-9])", capability)
        if device_id or digits:
            arch = f"sm_{digits[1]}{digits[2]}" if digits else ""
            address = normal_address(address)
            found.append(Sighting(name, arch, address, device_id[1] if device_id else ""))
    return found or None


def parse_rocminfo(output: str) -> list[Sighting] | None:
    """None if it lists no agent, not even the CPU."""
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
                Sighting(fields.get("Marketing Name", ""), fields.get("Name", ""), address)
            )
    return found if agents else None


def parse_sycl_ls(output: str) -> list[Sighting] | None:
    """Intel's GPUs, from Level Zero or else OpenCL. None if it lists no device of any kind."""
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
                found.append(Sighting(name, "", "", device_id, not discrete))
        if found:
            return found
    return [] if rows else None
