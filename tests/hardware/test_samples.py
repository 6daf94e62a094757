import json
from pathlib import Path

import pytest
from support.machines import Rig
from support.programs import ROOT, run, sample, triarch, triarch_json

from triarch._planning.cards import detect

EXPECTED = json.loads(Path(sample("expected")).read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_sample_gives_its_answer_whatever_the_live_variables(name):
    live = {"CUDA_VISIBLE_DEVICES": "", "HSA_OVERRIDE_GFX_VERSION": "9.0.6", "ZE_AFFINITY_MASK": 99}
    answer = triarch_json("detect", "--machine", sample(name), env=live)
    assert {key: answer[key] for key in EXPECTED[name]} == EXPECTED[name]
    for device in answer["devices"]:
        assert {"vendor", "name", "arch", "address", "integrated", "selected"} < device.keys()
        assert device["reason"]


@pytest.mark.parametrize(
    ("arch", "ids"),
    {
        "gfx950": "75b0 75b3 75b8",
        "gfx942": "74a8 74b5 74b6 74b9 74bc 74bd",
        "gfx90a": "7410",
    }.items(),
)
def test_an_instincts_virtual_function_needs_no_driver_to_be_known(arch, ids):
    for device in ids.split():
        machine = Rig().pci(0x1002, int(device, 16), code=0x120000).machine()
        assert detect([machine]).names == (arch,), device


def test_snapshots_of_one_vendor_give_the_union():
    machines = [f"--machine={sample(name)}" for name in ("h100", "login-node", "v100")]
    assert triarch_json("detect", *machines)["architectures"] == ["sm_70", "sm_90"]
    by_variable = {"TRIARCH_MACHINE": f"{sample('mi300a')}:{sample('mi250x')}"}
    assert triarch_json("detect", env=by_variable)["architectures"] == ["gfx90a", "gfx942"]


def test_snapshots_of_two_vendors_are_refused():
    machines = [f"--machine={sample(name)}" for name in ("h100", "mi250x")]
    error = triarch("detect", *machines, status=2).text
    assert "h100.json has NVIDIA's" in error and "mi250x.json has AMD's" in error


def test_detect_starts_no_process_on_an_ordinary_machine():
    program = (
        "import sys; from triarch.cli import main\n"
        "starts = ('subprocess.', 'os.fork', 'os.exec', 'os.posix_spawn', 'os.system')\n"
        "sys.addaudithook(lambda event, _: event.startswith(starts) and sys.exit(event))\n"
        "sys.exit(main(['detect']))"
    )
    assert "backend:" in run("python3", "-c", program).stdout


def test_python_3_9_needs_nothing_installed(prefix, toolchain):
    python = [f"{prefix('python39')}/bin/python", "-S", "-m", "triarch"]
    assert json.loads(run(*python, "snapshot").stdout)["format"] == 1
    for command in ("detect", "plan", "env", "flags"):
        done = run(*python, command, "--machine", sample("h100"), env=toolchain("cuda"))
        assert "90" in done.stdout
    assert "Did you mean gfx942?" in run(*python, "plan", "--arch=gfx924", status=2).text
    assert "pip install pyelftools" in run(*python, "inspect", "/bin/sh", status=2).text


def test_the_id_tables_come_from_the_chip_names(tmp_path):
    (tmp_path / "pci.ids").write_text(
        "1002  AMD\n\t7408  Aldebaran/MI200 [Instinct MI250X]\n\t\t1002 0001  A board\n"
        "\t75a0  Aqua Vanjaram [Instinct MI350X]\n\t73a4  Navi 21 USB\n\t164e  Raphael\n"
        "10de  NVIDIA\n\t20b0  GA100 [A100]\n\t22a3  GH100 [H100 NVSwitch]\n\t3200  GB112\n"
        "8086  Intel\n\te20b  Battlemage G21 [Arc B580]\n"
    )
    run(ROOT / "tools/make_id_tables.py", tmp_path / "pci.ids", "--output", tmp_path)
    rows = {
        name: (tmp_path / backend / "cards.tsv").read_text().splitlines()[2:]
        for name, backend in {"amd": "hip", "nvidia": "cuda", "intel": "sycl"}.items()
    }
    assert rows["nvidia"] == ["20b0\tsm_80\tdiscrete\tA100", "3200\t?\tdiscrete\tGB112"]
    assert [row.split("\t")[1:3] for row in rows["amd"]] == [
        ["gfx1036", "integrated"],
        ["gfx90a", "discrete"],
        ["gfx950", "discrete"],
    ]
    assert "e20b\tbmg-g21\tdiscrete\tArc B580" in rows["intel"]


def test_every_spelling_of_detects_options_means_the_same():
    path = sample("v100")
    usual = triarch("detect", "--json", "--machine", path).stdout
    assert usual == triarch("detect", f"--machine={path}", "--json").stdout
    assert "expected one argument" in triarch("detect", "--machine", status=2).stderr
    assert "unrecognized arguments" in triarch("detect", "--arch", "90", status=2).stderr
