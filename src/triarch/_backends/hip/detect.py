"""Detects AMD's GPUs from the KFD topology and PCI.

The probes are imported only where a driver must be asked, to keep the import of a wheel fast.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from triarch._backends.hip import arch as hip
from triarch._hardware import pci, visibility
from triarch._hardware.system import SystemReader
from triarch._model.machine import Device, State, Vendor

_CARDS = os.path.join(os.path.dirname(__file__), "cards.tsv")
VENDOR = Vendor("hip", "amd", "AMD", 0x1002, _CARDS, accelerators_are_gpus=True)
VARIABLES: tuple[str, ...] = (
    "ROCR_VISIBLE_DEVICES",
    "HIP_VISIBLE_DEVICES",
    "HSA_OVERRIDE_GFX_VERSION",
)
_TOPOLOGIES = ("/sys/class/kfd/kfd/topology/nodes", "/sys/devices/virtual/kfd/kfd/topology/nodes")
_OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"
# The PCI ID Project lacks these ids, most of which are virtual functions. Each maps to the listed
# id of the same card.
_SAME_CARD = {
    0x7410: 0x740F,  # MI210
    **dict.fromkeys((0x74A8, 0x74B6, 0x74BC), 0x74A2),  # MI308X
    0x75B0: 0x75A0,  # MI350X
    0x75B3: 0x75A3,  # MI355X
    0x75B8: 0x75A8,  # MI350P
}


class _Node(NamedTuple):
    """A device as the runtime numbers them: a card, or one partition of a card."""

    card: Device
    uuid: str = ""


def devices(system: SystemReader, cards: Sequence[pci.Card]) -> list[Device]:
    """Returns every AMD card, with its state."""
    nodes = _topology(system, cards)
    if not nodes and not cards and system.is_wsl():
        return _on_wsl(system)
    listed = {node.card.address for node in nodes}
    for card in cards:
        if card.address not in listed:
            device = _override(system, _identify(card.device_id, card.address))
            nodes.append(_Node(pci.unclaimed(device, card, "amdgpu")))
    unknown = [i for i, node in enumerate(nodes) if not node.card.arch and not node.card.remark]
    if unknown:
        from triarch._backends.hip.probes import HIP_PYTHON, ROCMINFO

        gpus = system.ask("about an unknown card", HIP_PYTHON, ROCMINFO)[1]
        told = {gpu.address: _checked(gpu.arch) for gpu in gpus}
        for i in unknown:
            device, uuid = nodes[i]
            nodes[i] = _Node(device._replace(arch=told.get(device.address)), uuid)
    # A card is as usable as its best partition.
    best: dict[str, Device] = {}
    for node in sorted(_apply_visibility(system, nodes), key=lambda n: list(State).index(n.state)):
        best.setdefault(node.address, node)
    return sorted(best.values(), key=lambda device: pci.bus_order(device.address))


def _identify(device_id: int | None, address: str) -> Device:
    return pci.identify(VENDOR, _SAME_CARD.get(device_id or 0, device_id), address)


def _checked(arch: str) -> str | None:
    parsed = hip.read(hip.processor(arch))
    return parsed.name if parsed else None


def _on_wsl(system: SystemReader) -> list[Device]:
    from triarch._backends.hip.probes import HIP_PYTHON, ROCMINFO

    gpus = system.ask("for AMD GPUs", HIP_PYTHON, ROCMINFO)[1]
    return [
        Device(VENDOR, s.name or "AMD GPU", _checked(s.arch), s.address, s.arch in hip.INTEGRATED)
        for s in gpus
    ]


def _topology(system: SystemReader, cards: Sequence[pci.Card]) -> list[_Node]:
    folder = next((path for path in _TOPOLOGIES if system.names(path)), _TOPOLOGIES[0])
    numbers = sorted(n for n in map(pci.number, system.names(folder)) if n is not None)
    nodes, addresses = [], {card.address for card in cards}
    for number in numbers:
        text = system.read(f"{folder}/{number}/properties")
        if text is None:
            system.notes.append(f"Skipped KFD node {number}: this process is not granted that GPU.")
            continue
        pairs = (line.strip().partition(" ") for line in text.splitlines())
        properties = {key: pci.number(value) or 0 for key, _, value in pairs}
        if properties.get("simd_count"):
            nodes.append(_node(system, number, properties, addresses))
    return nodes


def _node(
    system: SystemReader, number: int, properties: dict[str, int], addresses: set[str]
) -> _Node:
    location = properties.get("location_id", 0)
    slot = f"{properties.get('domain', 0):04x}:{location >> 8 & 0xFF:02x}:{location >> 3 & 31:02x}"
    # A partition's number takes the place of the PCI function.
    exact = f"{slot}.{location & 7}"
    address = exact if exact in addresses else f"{slot}.0"
    device = _identify(properties.get("device_id") or None, address)
    version = properties.get("gfx_target_version", 0)
    if 0 < version < 1000000 and version // 100 % 100 < 10 and version % 100 < 16:
        arch = hip.name_of(version // 10000, version // 100 % 100, version % 100)
        device = device._replace(arch=arch, integrated=arch in hip.INTEGRATED)
    units = properties["simd_count"] // (properties.get("simd_per_cu") or 4)
    device = _override(system, device._replace(compute_units=units), number)
    problem = system.node_problem("/dev/kfd")
    if properties.get("drm_render_minor"):
        problem = (
            system.node_problem(f"/dev/dri/renderD{properties['drm_render_minor']}") or problem
        )
    unique = properties.get("unique_id")
    uuid = f"gpu-{unique:016x}" if unique else ""
    return _Node(device.with_state(State.UNREADY, problem) if problem else device, uuid)


def _override(system: SystemReader, device: Device, node: int | None = None) -> Device:
    for name in [_OVERRIDE] if node is None else [f"{_OVERRIDE}_{node}", _OVERRIDE]:
        value = (system.variable(name) or "").strip()
        if not value:
            continue
        match = re.fullmatch(r"([1-9][0-9]?)\.([0-9])\.([0-9]|1[0-5])", value)
        if not match:
            remark = f"{name}={value} is malformed, so ROCm will not start: write it as 10.3.0"
            return device._replace(arch=None, remark=remark)
        arch = hip.name_of(*map(int, match.groups()))
        remark = f"{name}={value} makes this {device.arch or 'card'} run {arch} code"
        return device if arch == device.arch else device._replace(arch=arch, remark=remark)
    return device


def _apply_visibility(system: SystemReader, nodes: list[_Node]) -> list[Device]:
    """Returns a device for each node, hidden if a visibility variable excludes it.

    ROCr's variable filters first, and HIP's indexes into what is left.
    """
    result = [node.card for node in nodes]
    if not nodes:
        return result
    numbered = set(visibility.numbered(result))
    shown = [i for i, card in enumerate(result) if card in numbered]
    hip_variable = "HIP_VISIBLE_DEVICES"
    if system.variable(hip_variable) is None:
        hip_variable = "CUDA_VISIBLE_DEVICES"
    for name in ("ROCR_VISIBLE_DEVICES", hip_variable):
        value = system.variable(name)
        if value is None:
            continue
        uuids = [nodes[i].uuid for i in shown]
        shown = [shown[i] for i in _listed(value, uuids, rocr=name.startswith("ROCR"))]
        for i in set(range(len(result))) - set(shown):
            if result[i].state is not State.HIDDEN:
                result[i] = result[i].with_state(State.HIDDEN, f"hidden by {name}={value}")
    return result


def _listed(value: str, uuids: list[str], *, rocr: bool) -> list[int]:
    def resolve(entry: str) -> list[int]:
        if not entry.lower().startswith("gpu-"):
            position = visibility.index(entry, len(uuids))
            return [] if position is None else [position]
        matches = [i for i, uuid in enumerate(uuids) if uuid.startswith(entry.lower())]
        if not rocr:
            return matches[:1]
        # The partitions of a card share its UUID.
        unique = len({uuids[i] for i in matches}) == 1
        return matches if unique and 5 <= len(entry) <= 20 else []

    return visibility.listed(value, resolve, repeat_ends=rocr)
