import json

import pytest
from support.programs import ROOT, run, triarch, triarch_json
from support.trees import oldest_cmake, project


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


def test_comments_are_read_and_never_lost(missing, tmp_path):
    text = """{"version": 6, "vendor": {"a": "x // \\" /* y"},
    "configurePresets": [{"name": "cpu"} /* the site's, "quoted" */] // mine
    }"""
    project(tmp_path, CMakePresets_json=text)
    cmake = oldest_cmake() or missing("needs CMake 3.25, as the newest refuse comments")
    assert '"cpu"' in run(cmake, "--list-presets", cwd=tmp_path).stdout
    error = triarch("init", tmp_path, status=2).text
    assert "its comments, from line 2 on, would be lost" in error and "Nothing was changed" in error
    assert (tmp_path / "CMakePresets.json").read_text() == text

    (tmp_path / "CMakePresets.json").rename(tmp_path / "CMakeUserPresets.json")
    assert triarch_json("init", tmp_path)["kept"] == ["cpu"]


def test_a_projects_own_settings_for_clangd_are_kept(tmp_path):
    assert "Wrote .clangd" in triarch("init", project(tmp_path)).stdout
    (tmp_path / ".clangd").write_text("mine")
    assert ".clangd" not in triarch("init", tmp_path).stdout
    assert (tmp_path / ".clangd").read_text() == "mine"
