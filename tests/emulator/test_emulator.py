"""The emulator refuses what the hardware and its runtime would."""

import json
import signal
from pathlib import Path

import pytest
from support.programs import EMULATOR, run, triarch

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("emulator")]


@pytest.fixture(scope="module")
def faults(toolchain, tmp_path_factory):
    """With a compressed bundle, which no other test has."""
    flags = json.loads(triarch("flags", "--json", "--arch=gfx942", env=toolchain("hip7")).stdout)
    program, source = tmp_path_factory.mktemp("e") / "p", Path(__file__).with_name("faults.hip")
    options = ["-O2", "--offload-compress", "-c", "-o", f"{program}.o"]
    run(*flags["compiler"], *flags["compile"], *options, source)
    run(*flags["linker"], f"{program}.o", *flags["link"], "-o", program)
    return program


@pytest.mark.parametrize(
    ("case", "status"),
    [
        ("at_every_limit", "hipSuccess"),
        ("too_much_lds", "hipErrorInvalidValue"),
        ("block_of_1025", "hipErrorInvalidValue"),
        ("block_beyond_bounds", "hipErrorLaunchFailure"),
        ("partial_block", "hipErrorInvalidValue"),
    ],
)
def test_launches(faults, case, status):
    assert run(EMULATOR, faults, case).text == status


@pytest.mark.parametrize(
    ("case", "words"),
    [
        *((c, "outside any allocation") for c in ("read_before", "write_after", "freed")),
        ("host_memory", "outside any allocation"),
        ("other_device", "device 1 reaches for the memory of device 0"),
        ("lds_overrun", "LDS is written at 65536, and the block has 65536 bytes"),
        ("unknown", "unknown instruction. Add its meaning in tests/emulator. in `v_lerp_u8 v0,"),
    ],
)
def test_faults(faults, case, words):
    assert words in run(EMULATOR, faults, case, status=70).text


def test_approximations_are_as_inexact_as_the_manual_allows(faults):
    """A line has the share that is not correctly rounded, and the worst error in ulps."""
    said = run(EMULATOR, faults, "approximations").stdout.splitlines()
    assert len(said) == 7 and said.pop() == "0 0 -inf"
    for line in said:
        inexact, worst = map(float, line.split())
        assert inexact > 0.4 and 0.9 < worst <= 1, line


def test_the_host_cannot_read_device_memory(faults):
    run(EMULATOR, faults, "read_by_the_host", status=-signal.SIGSEGV)


def test_code_for_another_architecture_does_not_load(faults):
    run(EMULATOR, "--arch=gfx90a", faults, "at_every_limit", status=1)
