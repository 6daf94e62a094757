import json

import pytest
from support.programs import triarch

from triarch._grids.declaration import Declaration
from triarch._grids.names import instance_name, source_name
from triarch._model.errors import TriarchError


@pytest.mark.parametrize(
    ("symbol", "instance", "name"),
    [
        ("plain_c", "plain_c", "plain_c"),
        ("_Z4evenPf", "even", "even"),
        ("_ZL5localPf.intern.1f", "local", "local"),
        ("_ZN3sim12_GLOBAL__N_14stepEPFviE", "sim::step", "sim::step"),
        ("_ZN3sim5scaleIjLi3EEEvPT_", "sim::scale<unsigned int, 3>", "sim::scale"),
        ("_ZN3BoxIiE4fillEv", "Box<int>::fill", "Box::fill"),
        ("_Z4eachIZ4mainEUliE_EvT_", "each<main::{lambda(int)#1}>", "each"),
        ("_Z3bigILi4EENSt9enable_ifIXgtT_Li2EEvE4typeEv", "big<4>", "big"),
        ("_ZN3sim6futureI?!EEv", "sim::future", "sim::future"),
    ],
)
def test_names_are_those_of_the_source(symbol, instance, name):
    assert (instance_name(symbol), source_name(symbol)) == (instance, name)


def test_an_instance_wins_over_its_template_and_that_over_the_default():
    declared = Declaration("nonuniform", ("::sim::scale",), ("sim::scale<unsigned int,3>",))
    symbols = "_ZN3sim5scaleIjLi3EEEvPT_ _ZN3sim5scaleIfLi3EEEvPT_ _Z5scalev".split()
    assert [declared.kind_of(s) for s in symbols] == ["nonuniform", "uniform", "nonuniform"]


@pytest.mark.parametrize("name", ["scale", "sim::scael", "sim::scale<char, 1>"])
def test_an_unknown_name_gets_the_nearest(name):
    with pytest.raises(TriarchError, match=r"matches none\. Did you mean sim::scale\?"):
        Declaration(None, (name,)).require_known(["_ZN3sim5scaleIjLi3EEEvPT_", "other"], "k")


@pytest.mark.parametrize(
    ("options", "printed"),
    {
        "--grid UNIFORM": "-foffload-uniform-block",
        "--grid nonuniform": "-fno-offload-uniform-block",
        "--grid uniform --opencl": "-cl-std=CL2.0 -cl-uniform-work-group-size",
        "--grid nonuniform --opencl": "-cl-std=CL2.0",
        "--grid nonuniform --backend cuda": "",
    }.items(),
)
def test_flags_for_a_kind(options, printed):
    assert triarch("flags", *options.split()).stdout == printed + "\n"


def test_flags_for_a_declared_kernel(tmp_path):
    path = tmp_path / "k.json"
    path.write_text(json.dumps(Declaration(None, ("whole",), ("tail",)).as_json()), "utf-16")
    flags = ["flags", "--grids", path, "--kernel"]
    assert triarch(*flags, "whole<int>").text == "-foffload-uniform-block"
    assert triarch(*flags, "tail").text == "-fno-offload-uniform-block"
    unknown = triarch(*flags, "hwole")
    assert unknown.stdout == "-fno-offload-uniform-block\n" and "mean whole?" in unknown.stderr
    assert "with --grids FILE" in triarch("flags", "--kernel", "whole", status=2).text
    for text, words in (
        ('{"format": 2, "uniform": [], "nonuniform": []}', "Use a newer Triarch"),
        ('{"format": 1, "uniform": "k", "nonuniform": []}', "must list names"),
        ("[]", "lacks one of the keys"),
        ('{"format": 1, "unif', "cut short"),
    ):
        path.write_text(text)
        assert words in triarch(*flags, "whole", status=2).text
