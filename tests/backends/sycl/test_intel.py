import pytest
from support.machines import A770, B580, BUS, MAX1550, UHD770, Rig, address


@pytest.mark.parametrize(
    ("mask", "hierarchy", "selected"),
    [
        ("", "FLAT", [True, True]),
        ("1", "FLAT", [True, False]),
        ("9,2", "COMBINED", [False, True]),
        ("1.0", "FLAT", [False, False]),
        ("1.0", "COMPOSITE", [False, True]),
        ("2", "COMPOSITE", [False, False]),
    ],
)
def test_the_affinity_mask_counts_tiles_or_cards(mask, hierarchy, selected):
    rig = Rig(ZE_AFFINITY_MASK=mask, ZE_FLAT_DEVICE_HIERARCHY=hierarchy)
    assert [v.selected for v in rig.intel(MAX1550).intel(MAX1550).detect().selections] == selected


def test_the_order_of_unlike_cards_is_not_assumed():
    rig = Rig(ZE_AFFINITY_MASK="0").intel(B580).intel(A770)
    assert rig.answer() == "sycl acm-g10 bmg-g21"
    assert rig.tool("level-zero", {"address": address(2)}).answer() == "sycl acm-g10"
    rig.env["ZE_ENABLE_PCI_ID_DEVICE_ORDER"] = "1"
    assert rig.answer() == "sycl bmg-g21"


@pytest.mark.parametrize(
    ("selector", "backend"),
    {
        "level_zero:0": "sycl",
        "*:gpu": "sycl",
        "!opencl:*": "sycl",
        "opencl:cpu": "cpu",
        "cuda:*": "cpu",
        "*:*;!*:gpu": "cpu",
    }.items(),
)
def test_the_device_selector(selector, backend):
    assert Rig(ONEAPI_DEVICE_SELECTOR=selector).intel(B580).detect().backend == backend


def test_an_unknown_card_gets_spir64_and_is_reported_by_id():
    plan = Rig().intel(0xEEEE).intel(0x3E92, at="0000:00:02.0").detect()
    assert plan.names == ("spir64",) and "8086:eeee" in plan.warnings[0]
    assert [(v.device.integrated, v.selected) for v in plan.selections] == [
        (True, False),
        (False, True),
    ]


def test_a_discrete_card_without_its_node_beats_a_usable_integrated_one():
    assert Rig().intel(UHD770).intel(B580, node=False).answer() == "sycl bmg-g21"


def test_wsl_asks_the_runtime():
    rig = Rig().tool("level-zero", {"device_id": "56a0"})
    rig.files["/dev/dxg"] = ""
    assert rig.answer() == "sycl acm-g10"


@pytest.mark.parametrize("granted", ["all", "one virtual function"])
def test_virtual_functions_are_their_card(granted):
    rig = Rig().intel(0x56C0, node=granted == "all")
    for function in (1, 2, 3):
        rig.intel(0x56C0, node=granted == "all" or function == 2, at=f"0000:01:00.{function}")
        rig.links[f"{BUS}/0000:01:00.{function}/physfn"] = f"../{address(1)}"
    ((card, selected, _),) = rig.detect().selections
    assert (card.arch, card.address, selected) == ("acm-g10", address(1), True)
    assert not rig.detect().warnings


def test_a_card_without_double_precision_is_noted():
    assert "has no double precision" in Rig().intel(A770).detect().notes[0]
    assert not Rig().intel(B580).detect().notes
