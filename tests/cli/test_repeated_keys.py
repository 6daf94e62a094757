"""A key that comes twice, as after a merge, in each kind of JSON file that users keep."""

import json

import pytest
from support.programs import triarch
from support.trees import project

from triarch._model.errors import TriarchError
from triarch._system.files import parse_json

MERGED = """{"version": 6,
  "configurePresets": [{"name": "ours"}],
  "configurePresets": [{"name": "theirs"}]}"""
NESTED = """{"version": 6, "configurePresets": [{"name": "a"},
  {"name": "b", "cacheVariables": {"N": "1", "N": "2"}}]}"""
PROFILES = '{"format": 1, "profiles": {"mine": {"includes": ["default"]}, "mine": {}}}'
SNAPSHOT = '{"format": 1, "files": {}, "env": {"A": "0", "A": "1"}}'
GRIDS = '{"format": 1, "uniform": [], "nonuniform": ["k"], "nonuniform": []}'
OUTERMOST = "the outermost object"


@pytest.mark.parametrize(
    ("command", "file", "text", "key", "place"),
    [
        ("init", "CMakePresets.json", MERGED, "configurePresets", OUTERMOST),
        ("init", "CMakePresets.json", NESTED, "N", "configurePresets[1].cacheVariables"),
        ("init", "CMakeUserPresets.json", MERGED, "configurePresets", OUTERMOST),
        ("init", "site.json", MERGED, "configurePresets", OUTERMOST),
        ("tune -- true", "CMakeUserPresets.json", MERGED, "configurePresets", OUTERMOST),
        ("run --list", "TriarchProfiles.json", PROFILES, "mine", "profiles"),
        (
            "flags --backend=cpu --profile=mine",
            "TriarchProfiles.json",
            PROFILES,
            "mine",
            "profiles",
        ),
        ("detect --machine=node.json", "node.json", SNAPSHOT, "A", "env"),
        ("flags --grids=g.json --kernel=k", "g.json", GRIDS, "nonuniform", OUTERMOST),
    ],
    ids=lambda value: value[:20],
)
def test_the_key_is_named_and_no_file_changes(command, file, text, key, place, tmp_path):
    including = json.dumps({"version": 6, "include": ["site.json"]})
    project(tmp_path, CMakePresets_json=including, site_json='{"version": 6}')
    (tmp_path / file).write_text(text)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    said = triarch(*command.split(), cwd=tmp_path, status=2).stderr
    assert file in said and f'The key "{key}" comes more than once in {place},' in said
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ('{"a": 1, "\\u0061": 1}', '"a" comes more than once in the outermost'),
        ('{"a": {"b": 1, "b": 2}, "a": 0}', '"a" comes more than once in the outermost'),
        ('[[0, {"a": 1, "b": 1, "b": 2}], {}]', '"b" comes more than once in [0][1],'),
        ('{"é": 1,\r\n"é": 2}'.encode("utf-16"), '"é" comes more than once'),
    ],
)
def test_however_it_is_written(data, words):
    with pytest.raises(TriarchError) as error:
        parse_json(data, "", "")
    assert words in str(error.value)


def test_one_key_in_several_objects_is_no_repeat():
    assert parse_json('{"a": {"a": 1}, "A": [{"a": 2}]}', "", "") == {
        "a": {"a": 1},
        "A": [{"a": 2}],
    }


@pytest.mark.parametrize("value", ["1e999", '"\\ud800"', '"\\udc80"'])
def test_presets_with_a_value_that_rewriting_would_spoil(value, tmp_path):
    text = f'{{"version": 6, "vendor": {{"x": {value}}}}}'
    project(tmp_path, CMakePresets_json=text)
    assert "Nothing was changed" in triarch("init", tmp_path, status=2).stderr
    assert (tmp_path / "CMakePresets.json").read_text() == text
