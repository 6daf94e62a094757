import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.machines import A100, B580, H100, MAX1550, MI210, MI300X, Rig
from support.programs import sample, triarch, triarch_json

from triarch._backends.machines import detect_machine
from triarch._hardware.snapshot import SavedSystem, document_of, load
from triarch._hardware.system import LiveSystem
from triarch._model.errors import TriarchError
from triarch._model.machine import Device
from triarch._planning.cards import detect

H100_TEXT = Path(sample("h100")).read_text()


def lay_out(document, root):
    for path, text in document["files"].items():
        (root / path[1:]).parent.mkdir(parents=True, exist_ok=True)
        (root / path[1:]).write_text(text)
    for path, target in document["links"].items():
        (root / path[1:]).symlink_to(f"../../drivers/{target}")
    for path in document["denied"]:
        (root / path[1:]).mkdir(parents=True)  # which even root cannot read as a file
    return LiveSystem(str(root))


@pytest.mark.parametrize("name", json.loads(Path(sample("expected")).read_text()))
def test_a_machine_and_its_snapshot_give_one_answer(name, tmp_path, monkeypatch):
    original = json.loads(Path(sample(name)).read_text())
    for variable, value in original["env"].items():
        monkeypatch.setenv(variable, value)
    live = lay_out(original, tmp_path)
    machine = detect_machine(live)
    assert machine == detect_machine(SavedSystem(original))
    assert machine == detect_machine(SavedSystem(json.loads(json.dumps(document_of(live)))))


def test_a_snapshot_holds_no_host_user_or_unrelated_variable(tmp_path, monkeypatch):
    document = json.loads(H100_TEXT)
    document["files"]["/proc/driver/nvidia/version"] = (
        "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  580.65.06  (secret@secret-host)\n"
    )
    monkeypatch.setenv("SLURM_JOB_USER", "secret")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    live = lay_out(document, tmp_path)
    detect_machine(live)
    saved = document_of(live)
    assert "secret" not in json.dumps(saved) and saved["env"] == {"CUDA_VISIBLE_DEVICES": "0"}
    assert detect_machine(SavedSystem(saved)).devices[0].driver_version == "580.65.06"


def test_this_machines_snapshot(tmp_path):
    triarch("snapshot", "-o", tmp_path / "here.json")
    saved, live = (
        triarch_json("detect", "--machine", tmp_path / "here.json"),
        triarch_json("detect"),
    )
    assert (saved["backend"], saved["architectures"]) == (live["backend"], live["architectures"])
    assert "cannot write" in triarch("snapshot", "-o", tmp_path / "no/here.json", status=2).text


@pytest.mark.parametrize("separator", ":;")
def test_the_option_takes_a_list_as_the_variable_does(separator):
    both = separator.join([sample("h100"), sample("v100")])
    detected = triarch_json("detect", "--machine", both)
    assert detected["architectures"] == ["sm_70", "sm_90"]
    assert detected == triarch_json("detect", env={"TRIARCH_MACHINE": both})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_byte_order_marks_and_crlf(encoding, tmp_path):
    (tmp_path / "s.json").write_bytes(H100_TEXT.replace("\n", "\r\n").encode(encoding))
    assert detect_machine(load(str(tmp_path / "s.json"))) == detect_machine(load(sample("h100")))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (H100_TEXT[:300], "cut short"),
        (H100_TEXT * 2, "in a single task"),
        ("", "It is empty"),
        (H100_TEXT + " " * (16 << 20), "limit of 16 MiB"),
        ("[" * 100000, "not JSON"),
        ('{"format": 2, "files": {}}', "format 2, and this Triarch reads up to format 1"),
        ('{"format": true, "files": {}}', 'no "format" number'),
        ('{"format": 1}', 'no "files" object'),
        ('{"format": 1, "files": {"/a": 1}}', '"files" must be an object of strings'),
        ('{"format": 1, "files": {}, "denied": "/a"}', '"denied" must be a list'),
        (None, "No such file"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_snapshot_is_refused_by_name(text, cause, tmp_path):
    if text is not None:
        (tmp_path / "node.json").write_text(text)
    done = triarch("detect", "--machine", tmp_path / "node.json", status=2)
    assert "node.json" in done.stderr and cause in done.stderr and not done.stdout


def test_text_from_a_snapshot_cannot_steer_the_terminal(tmp_path):
    (tmp_path / "s.json").write_text(H100_TEXT.replace("H100", r"\u001b[2J\ud800"))
    assert r"\x1b[2J\ud800" in triarch("detect", "--machine", tmp_path / "s.json").stdout


def crowd():
    return Rig().nvidia(H100).nvidia(A100).amd(MI210).amd(MI300X, 2).intel(MAX1550).intel(B580)


TEXT = st.text() | st.text("0123456789,.-:;! \nGPUMIx_²") | st.integers().map(str)
VARIABLES = (
    "CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES ZE_AFFINITY_MASK "
    "ONEAPI_DEVICE_SELECTOR HSA_OVERRIDE_GFX_VERSION"
).split()


@given(st.sampled_from(sorted(crowd().files)), TEXT)
def test_one_garbled_file_costs_at_most_one_card(path, text):
    rig = crowd()
    rig.files[path] = text
    assert len(set(rig.machine().devices) & set(crowd().machine().devices)) >= (
        4 if path.endswith("version") else 5
    )
    json.dumps(rig.detect().as_json())


@given(st.dictionaries(st.sampled_from(VARIABLES), TEXT))
def test_any_variable_leaves_every_card_listed(env):
    rig = crowd()
    rig.env = env
    assert len(rig.detect().selections) == 6


JSON = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda x: (
        st.lists(x)
        | st.dictionaries(
            st.sampled_from(
                ["libcuda", "rocminfo", "level-zero", "gpus", "arch", "device_id", "failure"]
            ),
            x,
        )
    ),
)


@given(st.dictionaries(st.sampled_from(["links", "denied", "env", "probes"]), JSON))
def test_any_json_is_read_or_refused_by_name(tmp_path_factory, fields):
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_text(json.dumps({"format": 1, "files": {"/dev/dxg": ""}, **fields}))
    try:
        assert detect([detect_machine(load(str(path)))]).summary()
    except TriarchError as error:
        assert "any.json" in error.what


@pytest.mark.parametrize(
    ("text", "stray"),
    [
        ("Welcome to the cluster\n" + H100_TEXT, "Line 1 has: Welcome to the cluster"),
        ("".join(f"0: {line}\n" for line in H100_TEXT.splitlines()), "Line 1 has: 0: {"),
        (H100_TEXT + "\nConnection closed.\n", "has: Connection closed."),
    ],
    ids=["banner", "labels", "farewell"],
)
def test_stray_text_is_shown(text, stray, tmp_path):
    (tmp_path / "node.json").write_text(text)
    error = triarch("detect", "--machine", tmp_path / "node.json", status=2).text
    assert stray in error and "snapshot -o FILE" in error


def test_the_limits_of_a_snapshot(tmp_path):
    deep, long = Rig(), Rig(CUDA_VISIBLE_DEVICES="0," * 9000)
    deep.files = {f"/{number}" + "/a" * 2040: "" for number in range(3900)}
    for rig, words in ((deep, "deep, and the limit is 64"), (long, "and the limit is 16384")):
        with pytest.raises(TriarchError, match=words):
            load(str(rig.save(tmp_path / "node.json")))


@pytest.mark.parametrize("vendor", ["nvidia", "intel"])
def test_the_comparisons_of_cards_grow_with_their_number_and_not_its_square(vendor, monkeypatch):
    count = 0

    def equal(one, other):
        nonlocal count
        count += 1
        return tuple.__eq__(one, other)

    monkeypatch.setattr(Device, "__eq__", equal)
    rig = Rig(CUDA_VISIBLE_DEVICES=",".join(map(str, range(500))), ZE_AFFINITY_MASK="0,1")
    for number in range(1000):
        getattr(rig, vendor)(H100 if vendor == "nvidia" else B580, at=f"{number:04x}:01:00.0")
    assert len(rig.detect().selections) == 1000 and count < 20 * 1000
