import json

import pytest
from support.programs import ROOT, run, triarch, triarch_json
from support.trees import project


def test_the_presets_work_and_a_second_run_changes_nothing(tmp_path):
    assert "auto" in triarch_json("init", cwd=project(tmp_path))["added"]
    run("cmake", "--workflow", "--preset", "cpu", cwd=tmp_path, env={"Triarch_DIR": ROOT / "cmake"})
    assert (tmp_path / "build/cpu/libk.so").exists()
    written = (tmp_path / "CMakePresets.json").read_bytes()
    assert triarch_json("init", tmp_path)["added"] == []
    assert (tmp_path / "CMakePresets.json").read_bytes() == written


def test_what_is_there_is_kept(tmp_path):
    def presets(name, **more):
        return {"version": 4, "configurePresets": [{"name": name, "displayName": "Größe"}], **more}

    own = presets("cuda", include=["site.json"], vendor={"x/y": {"z": 1}})
    project(
        tmp_path,
        site_json=json.dumps(presets("hip")),
        CMakeUserPresets_json=json.dumps(presets("cpu")),
    )
    (tmp_path / "CMakePresets.json").write_text(json.dumps(own), encoding="utf-8-sig")
    assert triarch_json("init", tmp_path)["kept"] == ["cpu", "cuda", "hip"]
    merged = json.loads((tmp_path / "CMakePresets.json").read_text())
    assert merged["configurePresets"][0] == own["configurePresets"][0]
    assert (merged["include"], merged["vendor"]) == (own["include"], own["vendor"])
    assert '"mi300"' in run("cmake", "--list-presets=workflow", cwd=tmp_path).stdout


@pytest.mark.parametrize("text", ['{"version": 6,', "[]", '{"version": 6, "buildPresets": [1]}'])
def test_a_broken_file_is_left_alone(text, tmp_path):
    project(tmp_path, CMakePresets_json=text)
    assert "Nothing was changed" in triarch("init", tmp_path, status=2).stderr
    assert (tmp_path / "CMakePresets.json").read_text() == text


def test_a_folder_that_is_no_project(tmp_path):
    assert "has no CMakeLists.txt" in triarch("init", tmp_path, status=2).stderr
