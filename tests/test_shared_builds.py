"""The tests' builds of libtriarch share their objects. Nothing else fails if they stop."""

import re

import pytest
from support.trees import build_preset, cached_for_pip, checkout, libtriarch_tree
from support.wheels import pip

CPU = {"TRIARCH_BACKEND": "cpu"}


@pytest.mark.slow
def test_a_preset_serves_a_plain_tree_and_pip(prefix, tmp_path):
    prefix("ccache")
    build_preset("auto", CPU, tmp_path / "preset", targets=["triarch"])
    log = tmp_path / "log"
    env = {**CPU, "CCACHE_STATSLOG": log}

    tree = libtriarch_tree(tmp_path / "plain", CPU)
    tree.configure()
    tree.build("--target", "triarch", env=env)
    options = ["--no-deps", "--no-build-isolation", "-w", tmp_path]
    pip("wheel", *options, checkout(tmp_path / "pip"), env={**cached_for_pip(), **env})

    outcomes = re.findall(r"cpu/scatter\.cpp\n([^#]*)", log.read_text())
    assert ["direct_cache_hit" in outcome for outcome in outcomes] == [True, True]
