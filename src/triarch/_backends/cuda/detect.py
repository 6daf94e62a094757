"""Detects NVIDIA's GPUs from PCI, /proc/driver/nvidia and the device tree.

The probes are imported only where a driver must be asked, to keep the import of a wheel fast.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from triarch._hardware import pci, visibility
from triarch._hardware.system import ReportedGpu, SystemReader
from triarch._model.machine import Device, State, Vendor

_CARDS = os.path.join(os.path.dirname(__file__), "cards.tsv")
VENDOR = Vendor("cuda", "nvidia", "NVIDIA", 0x10DE, _CARDS)
VARIABLES: tuple[str, ...] = ("CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER")
_DRIVER = "/proc/driver/nvidia"
_TEGRA = {
    "tegra210": ("Jetson TX1 or Nano", "sm_53"),
    "tegra186": ("Jetson TX2", "sm_62"),
    "tegra194": ("Jetson Xavier", "sm_72"),
    "tegra234": ("Jetson Orin", "sm_87"),
    "tegra264": ("Jetson Thor", "sm_110"),
}


def devices(system: SystemReader, cards: Sequence[pci.Card]) -> list[Device]:
    """Returns every NVIDIA card, with its state."""
    found, uuids = _on_bus(system, cards)
    if not any(device.integrated for device in found):
        found += _tegra(system)
    numbered_by_driver = False
    # WSL2 and sandboxes such as gVisor have a working driver, but not its files.
    unlisted = not uuids and not any(device.integrated for device in found)
    if unlisted and (system.is_wsl() or not system.node_problem("/dev/nvidiactl")):
        from triarch._backends.cuda.probes import LIBCUDA, NVIDIA_SMI

        tool, gpus = system.ask("for NVIDIA GPUs", LIBCUDA, NVIDIA_SMI)
        seen = {gpu.address for gpu in gpus}
        found = [*map(_from_report, gpus), *(d for d in found if d.address not in seen)]
        numbered_by_driver = tool is LIBCUDA and bool(gpus)
    elif any(device.arch is None and device.state is State.USABLE for device in found):
        from triarch._backends.cuda.probes import LIBCUDA, NVIDIA_SMI

        gpus = system.ask("about an unknown card", LIBCUDA, NVIDIA_SMI)[1]
        told = {gpu.address: _from_report(gpu).arch for gpu in gpus}
        found = [device._replace(arch=device.arch or told.get(device.address)) for device in found]
    if found and not numbered_by_driver:
        found = _apply_visibility(system, found, uuids)
    version = _driver_version(system) if found else ""
    return [device._replace(driver_version=version) for device in found]


def _driver_version(system: SystemReader) -> str:
    path = f"{_DRIVER}/version"
    text = system.read(path)
    if text is not None:
        # The rest of the file names the user and the host that built the driver, so it is redacted.
        head = re.match(r"NVRM version:[^\n(@]*?[0-9]+\.[0-9.]+", text)
        system.redact(path, head[0] + "\n" if head else "")
    text = text or system.read("/sys/module/nvidia/version") or ""
    match = re.search(r"\b[0-9]{3,4}\.[0-9]{1,4}(\.[0-9]{1,4})?\b", text.partition("\n")[0])
    return match[0] if match else ""


def _from_report(gpu: ReportedGpu) -> Device:
    arch = gpu.arch if re.fullmatch(r"sm_[1-9][0-9]{1,2}", gpu.arch) else None
    known = pci.identify(VENDOR, pci.number(gpu.device_id, 16), gpu.address)
    return known._replace(
        name=gpu.name or known.name, arch=arch or known.arch, integrated=gpu.integrated
    )


def _on_bus(system: SystemReader, cards: Sequence[pci.Card]) -> tuple[list[Device], dict[str, str]]:
    by_address = {card.address: card for card in cards}
    listed = {pci.normal_address(name): name for name in system.names(f"{_DRIVER}/gpus")}
    listed.pop("", None)
    found, uuids = [], {}
    for address in sorted({*by_address, *listed}, key=pci.bus_order):
        card = by_address.get(address) or pci.Card(address, VENDOR.pci_id, None, "nvidia")
        device = pci.identify(VENDOR, card.device_id, address)
        path = f"{_DRIVER}/gpus/{listed.get(address, address)}/information"
        text = system.read(path) if card.driver != "vfio-pci" else None
        if text is None:
            found.append(pci.unclaimed(device, card, "nvidia"))
            continue
        lines = (line.partition(":") for line in text.splitlines())
        fields = {key.strip(): value.strip() for key, _, value in lines}
        uuids[address] = fields.get("GPU UUID", "")
        found.append(_as_driver_lists(system, device, fields, card.device_id))
    return found, uuids


def _as_driver_lists(
    system: SystemReader, device: Device, fields: dict[str, str], device_id: int | None
) -> Device:
    model = fields.get("Model", "Unknown")
    if model and model != "Unknown":
        unknown = device.arch is None and device_id is not None
        device = device._replace(name=f"{model} (10de:{device_id:04x})" if unknown else model)
    if fields.get("GPU Excluded") == "Yes":
        return device.with_state(State.HIDDEN, "excluded by the driver")
    minor = pci.number(fields.get("Device Minor"))
    problem = system.node_problem("/dev/nvidiactl")
    if minor is not None:
        problem = system.node_problem(f"/dev/nvidia{minor}") or problem
    return device.with_state(State.UNREADY, problem) if problem else device


def _tegra(system: SystemReader) -> list[Device]:
    # Containers mask the device tree, and leave the chip's id.
    text = system.read("/proc/device-tree/compatible") or ""
    chips = [name.partition("nvidia,")[2] for name in text.split("\0")]
    if not text and (system.read("/sys/devices/soc0/family") or "").strip() == "Tegra":
        ids = {33: "tegra210", 24: "tegra186", 25: "tegra194", 35: "tegra234"}
        chips = [ids.get(pci.number(system.read("/sys/devices/soc0/soc_id")) or 0, "")]
    for chip in chips:
        if chip in _TEGRA:
            name, arch = _TEGRA[chip]
            device = Device(VENDOR, f"NVIDIA {name}", arch, "", integrated=True)
            nodes = ("/dev/nvidiactl", "/dev/nvgpu/igpu0/ctrl", "/dev/nvhost-ctrl-gpu")
            problems = [system.node_problem(node) for node in nodes]
            return [device.with_state(State.UNREADY, problems[0]) if all(problems) else device]
    return []


def _apply_visibility(
    system: SystemReader, found: list[Device], uuids: dict[str, str]
) -> list[Device]:
    value = system.variable("CUDA_VISIBLE_DEVICES")
    by_bus = system.variable("CUDA_DEVICE_ORDER") == "PCI_BUS_ID"
    if value is None:
        return found
    cards = visibility.numbered(found)
    known = [uuids.get(card.address, "").lower() for card in cards]
    alike = len({card.arch or card.name for card in cards}) == 1
    everyone = list(range(len(cards)))
    certain = True

    def resolve(entry: str) -> list[int]:
        nonlocal certain
        position = visibility.index(entry, len(cards))
        # CUDA puts the fastest card first, and the files do not say which that is.
        if position is not None and (by_bus or alike):
            return [position]
        entry = entry.lower()
        candidates = everyone
        if entry.startswith(("gpu-", "mig-gpu-")):
            prefix = entry.removeprefix("mig-").partition("/")[0]
            matches = [i for i in everyone if known[i].startswith(prefix)]
            if matches:
                return matches if len(matches) == 1 else []
            candidates = [i for i in everyone if not known[i] or "?" in known[i]]
        elif position is None and not entry.startswith("mig-"):
            return []
        certain &= len(candidates) < 2
        return candidates

    shown = [cards[i] for i in visibility.listed(value, resolve, repeat_ends=False)]
    if set(visibility.entries(value)[: len(cards)]) == set(map(str, everyone)):
        certain = True
    if not certain and not alike and cards[0].state is State.USABLE:
        from triarch._backends.cuda.probes import LIBCUDA

        gpus = system.ask("which card CUDA_VISIBLE_DEVICES means", LIBCUDA)[1]
        told = visibility.reported(cards, gpus)
        shown, certain = told or shown, bool(told)
    return visibility.hide_others(found, shown, f"CUDA_VISIBLE_DEVICES={value}", certain=certain)
