"""Builds the snapshots of made-up machines."""

import json

from triarch._backends.machines import detect_machine
from triarch._hardware.snapshot import SavedSystem
from triarch._planning.cards import detect

BUS = "/sys/bus/pci/devices"
KFD = "/sys/class/kfd/kfd/topology/nodes"
H100, A100, V100 = 0x2330, 0x20B0, 0x1DB5
MI100, MI210, MI300X, RAPHAEL = (0x738C, 90008), (0x740F, 90010), (0x74A1, 90402), (0x164E, 100306)
MAX1550, B580, A770, UHD770 = 0x0BD5, 0xE20B, 0x56A0, 0xA780


def address(bus):
    return f"0000:{bus:02x}:00.0"


class Rig:
    """Cards take the buses 1, 2, 3 and so on."""

    def __init__(self, **env):
        self.files, self.links, self.denied, self.env, self.probes = {}, {}, [], env, {}
        self.bus = self.nodes = 0

    def pci(self, vendor, device, driver=None, code=0x030000, at=None):
        self.bus += 1
        folder = f"{BUS}/{at or address(self.bus)}"
        for name, value in (("vendor", vendor), ("device", device), ("class", code)):
            self.files[f"{folder}/{name}"] = f"{value:#06x}\n"
        if driver:
            self.links[f"{folder}/driver"] = driver
        return self

    def nvidia(self, device, node=True, driver="580.65.06", extra="", at=None):
        self.pci(0x10DE, device, "nvidia", 0x030200, at)
        self.files[f"/proc/driver/nvidia/gpus/{at or address(self.bus)}/information"] = (
            f"Model: \t Card {device:04x}\nGPU UUID: \t GPU-a{self.bus}b{self.bus}-0000\n"
            f"Device Minor: \t {self.bus}\n{extra}"
        )
        self.files["/proc/driver/nvidia/version"] = f"NVRM version: for x86_64  {driver}  Tue\n"
        self.files["/dev/nvidiactl"] = ""
        if node:
            self.files[f"/dev/nvidia{self.bus}"] = ""
        return self

    def amd(self, card, partitions=1, node=True):
        device, version = card
        self.pci(0x1002, device, "amdgpu", 0x038000)
        self.files["/dev/kfd"] = ""
        for partition in range(partitions):
            self.nodes += 1
            self.files[f"{KFD}/{self.nodes}/properties"] = (
                f"simd_count 64\ndevice_id {device}\nlocation_id {self.bus << 8 | partition}\n"
                f"drm_render_minor {200 + self.nodes}\nunique_id {0xAB00 + self.bus << 48}\n"
            ) + (f"gfx_target_version {version}\n" if version else "")
            if node:
                self.files[f"/dev/dri/renderD{200 + self.nodes}"] = ""
        return self

    def intel(self, device, node=True, at=None):
        self.pci(0x8086, device, "xe", at=at)
        self.files[f"{BUS}/{at or address(self.bus)}/drm/renderD{127 + self.bus}/dev"] = ""
        if node:
            self.files[f"/dev/dri/renderD{127 + self.bus}"] = ""
        return self

    def tool(self, name, *gpus):
        self.probes[name] = {"gpus": list(gpus)}
        return self

    def document(self):
        keys = ("files", "links", "denied", "env", "probes")
        return {"format": 1, **{key: getattr(self, key) for key in keys}}

    def machine(self):
        return detect_machine(SavedSystem(self.document()))

    def detect(self):
        return detect([self.machine()])

    def answer(self):
        plan = self.detect()
        return " ".join([plan.backend, *plan.names])

    def save(self, path):
        path.write_text(json.dumps(self.document()))
        return path
