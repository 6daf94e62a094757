import pytest
from support.machines import A100, BUS, H100, V100, Rig, address


@pytest.mark.parametrize(
    ("device", "arch"),
    {
        0x15F8: 60, 0x1B38: 61, 0x1DF6: 70, 0x1EB8: 75, 0x20F1: 80, 0x2235: 86, 0x26B9: 89,
        0x2342: 90, 0x2901: 100, 0x3182: 103, 0x2B00: 110, 0x2B85: 120, 0x2E12: 121,
    }.items(),
)  # fmt: skip
def test_each_generation(device, arch):
    assert Rig().nvidia(device).answer() == f"cuda sm_{arch}"


def test_switches_display_chips_and_npus_are_no_gpus():
    rig = Rig().pci(0x10DE, 0x22A3, code=0x068000).pci(0x102B, 0x0536).pci(0x1414, 0x008E)
    rig.pci(0x8086, 0x643E, code=0x120000).pci(0x10DE, 0x22BA, code=0x040300)
    assert rig.machine().devices == ()


def test_a_container_counts_only_the_cards_it_was_granted():
    rig = Rig().nvidia(V100, node=False).nvidia(A100).nvidia(H100)
    rig.denied.append("/dev/nvidia3")
    assert rig.answer() == "cuda sm_80"
    assert [selection.reason for selection in rig.detect().selections] == [
        "/dev/nvidia1 is missing",
        "usable",
        "/dev/nvidia3 may not be opened by this user",
    ]


def test_with_no_usable_card_those_that_lack_a_driver_count_with_a_warning():
    plan = Rig().pci(0x10DE, A100, "nouveau").pci(0x10DE, H100, "vfio-pci").detect()
    assert plan.names == ("sm_80",)
    assert "not usable: bound to nouveau, not nvidia" in plan.warnings[0]


def test_an_excluded_card_never_counts():
    assert Rig().nvidia(H100, extra="GPU Excluded:\t Yes\n").answer() == "cpu"


def test_one_unreadable_device_hides_no_other():
    rig = Rig().nvidia(V100).pci(0x10DE, A100).nvidia(H100, at="10000:01:00.0")
    rig.denied += [
        f"/proc/driver/nvidia/gpus/{address(1)}/information",
        f"{BUS}/{address(2)}/class",
    ]
    assert rig.answer() == "cuda sm_90"
    assert f"Skipped the PCI device {address(2)}" in rig.detect().notes[0]


@pytest.mark.parametrize(
    ("value", "answer"),
    {
        "0,2,-1,1": "cuda sm_70 sm_90",
        "2, 1": "cuda sm_80 sm_90",
        "3,0": "cpu",
        "": "cpu",
        "NoDevFiles": "cpu",
        "GPU-a2": "cuda sm_80",
        "GPU-a": "cpu",
        "GPU-ffff": "cpu",
        "MIG-GPU-a3b3-0000/1/0": "cuda sm_90",
    }.items(),
)
def test_visible_devices_in_bus_order(value, answer):
    rig = Rig(CUDA_VISIBLE_DEVICES=value, CUDA_DEVICE_ORDER="PCI_BUS_ID")
    assert rig.nvidia(V100).nvidia(A100).nvidia(H100).answer() == answer


@pytest.mark.parametrize("value", ["0", "MIG-1234"])
def test_an_entry_that_files_cannot_resolve_takes_the_drivers_word_or_every_candidate(value):
    rig = Rig(CUDA_VISIBLE_DEVICES=value).nvidia(A100).nvidia(H100)
    assert rig.answer() == "cuda sm_80 sm_90"
    assert any("may mean this card" in note for note in rig.detect().notes)
    assert rig.tool("libcuda", {"address": address(2)}).answer() == "cuda sm_90"


def test_indices_count_the_granted_cards():
    rig = Rig(CUDA_VISIBLE_DEVICES="0").nvidia(V100, node=False).nvidia(H100)
    assert (rig.answer(), rig.detect().notes) == ("cuda sm_90", ())


def test_a_hidden_card_does_not_bring_in_one_without_a_node():
    assert Rig(CUDA_VISIBLE_DEVICES="").nvidia(V100, node=False).nvidia(H100).answer() == "cpu"


def test_an_unknown_card_is_reported_by_id_until_the_driver_names_it():
    rig = Rig().nvidia(0x3FFF)
    assert rig.answer() == "cuda" and "(10de:3fff)" in rig.detect().warnings[0]
    rig.tool("nvidia-smi", {"address": address(1), "arch": "sm_130"})
    assert rig.answer() == "cuda sm_130"


@pytest.mark.parametrize("node", ["/dev/dxg", "/dev/nvidiactl"])
def test_wsl_and_sandboxes_without_pci_ask_the_driver(node):
    rig = Rig().pci(0x1414, 0x008E, code=0x030200).tool("libcuda", {"name": "RTX", "arch": "sm_89"})
    rig.files[node] = ""
    assert rig.answer() == "cuda sm_89"


def test_nvidia_smi_ignores_visibility_so_it_is_applied_after():
    rig = Rig(CUDA_VISIBLE_DEVICES="").tool("nvidia-smi", {"device_id": "2684"})
    rig.files["/dev/dxg"] = ""
    assert rig.answer() == "cpu"
    rig.env.clear()
    assert rig.answer() == "cuda sm_89"


def test_thor_is_one_card_though_on_the_bus_and_in_the_device_tree():
    rig = Rig().nvidia(0x2B00)
    rig.files["/proc/device-tree/compatible"] = "nvidia,p3834\0nvidia,tegra264\0"
    assert [(d.arch, d.integrated) for d in rig.machine().devices] == [("sm_110", True)]


def test_a_jetson_container_without_the_device_tree():
    rig = Rig()
    rig.files = {"/sys/devices/soc0/family": "Tegra\n", "/sys/devices/soc0/soc_id": "35\n"}
    assert rig.answer() == "cuda sm_87"


def test_a_sandbox_that_shows_the_bus_but_not_the_drivers_files():
    rig = Rig().pci(0x10DE, V100, "nvidia").pci(0x10DE, H100, "nvidia")
    rig.files["/dev/nvidiactl"] = ""
    assert rig.answer() == "cuda sm_70 sm_90"
    assert rig.tool("libcuda", {"address": address(2), "arch": "sm_90"}).answer() == "cuda sm_90"


def test_virtual_functions_for_guests_are_no_cards():
    rig = Rig().nvidia(H100).pci(0x10DE, H100, "vfio-pci", 0x030200, "0000:01:00.4")
    rig.links["/sys/bus/pci/devices/0000:01:00.4/physfn"] = "0000:01:00.0"
    assert [(s.device.arch, s.selected) for s in rig.detect().selections] == [("sm_90", True)]
