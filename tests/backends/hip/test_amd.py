import pytest
from support.machines import KFD, MI100, MI210, MI300X, RAPHAEL, Rig, address


def three_cards(**env):
    return Rig(**env).amd(MI100).amd(MI210).amd(MI300X)


@pytest.mark.parametrize(
    ("env", "answer"),
    [
        ({"ROCR_VISIBLE_DEVICES": "0,2,-1,1"}, "hip gfx908 gfx942"),
        ({"ROCR_VISIBLE_DEVICES": "0,0,1"}, "hip gfx908"),
        ({"HIP_VISIBLE_DEVICES": "0,0,1"}, "hip gfx908 gfx90a"),
        ({"ROCR_VISIBLE_DEVICES": ""}, "cpu"),
        ({"HIP_VISIBLE_DEVICES": ""}, "cpu"),
        ({"ROCR_VISIBLE_DEVICES": "2,1", "HIP_VISIBLE_DEVICES": "0"}, "hip gfx942"),
        ({"ROCR_VISIBLE_DEVICES": "1", "HIP_VISIBLE_DEVICES": "1"}, "cpu"),
        ({"CUDA_VISIBLE_DEVICES": "1"}, "hip gfx90a"),
        ({"CUDA_VISIBLE_DEVICES": "1", "HIP_VISIBLE_DEVICES": "2"}, "hip gfx942"),
        ({"ROCR_VISIBLE_DEVICES": "GPU-AB02"}, "hip gfx90a"),
        ({"ROCR_VISIBLE_DEVICES": "GPU-ab"}, "cpu"),
        ({"HIP_VISIBLE_DEVICES": "GPU-ab"}, "hip gfx908"),
        ({"GPU_DEVICE_ORDINAL": "0"}, "hip gfx908 gfx90a gfx942"),
        ({"HSA_OVERRIDE_GFX_VERSION": "9.0.10"}, "hip gfx90a"),
        ({"HSA_OVERRIDE_GFX_VERSION": ""}, "hip gfx908 gfx90a gfx942"),
        (
            {"HSA_OVERRIDE_GFX_VERSION": "9.0.8", "HSA_OVERRIDE_GFX_VERSION_3": "9.4.2"},
            "hip gfx908 gfx942",
        ),
    ],
)
def test_variables(env, answer):
    assert three_cards(**env).answer() == answer


def test_a_malformed_override_is_named():
    plan = Rig(HSA_OVERRIDE_GFX_VERSION="gfx1030").amd(MI210).detect()
    assert plan.names == () and "=gfx1030 is malformed" in plan.warnings[0]


def test_partitions_are_numbered_one_by_one_and_listed_as_one_card():
    rig = Rig(ROCR_VISIBLE_DEVICES="9").amd(MI300X, 8).amd(MI300X, 8).amd(MI210)
    assert [selection.selected for selection in rig.detect().selections] == [False, True, False]


def test_nodes_that_are_not_granted_get_no_number():
    rig = Rig(ROCR_VISIBLE_DEVICES="0").amd(MI100).amd(MI210, node=False).amd(MI300X)
    rig.denied.append(f"{KFD}/1/properties")
    assert rig.answer() == "hip gfx942"


def test_no_access_to_kfd_is_said():
    rig = Rig().amd(MI210)
    rig.denied.append("/dev/kfd")
    assert "/dev/kfd may not be opened" in rig.detect().warnings[0]


def test_an_old_kernel_leaves_the_device_id():
    assert Rig().amd((0x66A1, None)).answer() == "hip gfx906"


def test_a_card_newer_than_the_table_takes_the_kernels_word():
    assert Rig().amd((0x7FFF, 130000)).answer() == "hip gfx1300"


def test_a_card_that_neither_knows_is_asked_about():
    rig = Rig().amd((0x7FFF, None))
    assert "1002:7fff" in rig.detect().warnings[0]
    assert (
        rig.tool("rocminfo", {"address": address(1), "arch": "gfx1201"}).answer() == "hip gfx1201"
    )


def test_an_old_server_display_chip_is_no_reason_for_hip():
    assert Rig().pci(0x1002, 0x515E, "radeon").answer() == "cpu"


def test_discrete_beats_integrated_unless_it_is_hidden():
    assert Rig().amd(RAPHAEL).amd(MI210).answer() == "hip gfx90a"
    assert Rig(HIP_VISIBLE_DEVICES="0").amd(RAPHAEL).amd(MI210).answer() == "hip gfx1036"


def test_mi300a_ranks_as_discrete():
    assert Rig().amd(RAPHAEL).amd((0x74A0, 90402)).answer() == "hip gfx942"


def test_wsl_asks_the_runtime():
    rig = Rig().tool("hip-python", {"name": "RX 7900", "arch": "gfx1100"})
    rig.files["/dev/dxg"] = ""
    assert rig.answer() == "hip gfx1100"
