import os

import pytest
from support.programs import ROOT, triarch

from triarch._backends.cuda import arch as cuda
from triarch._conda import variants
from triarch._model.errors import TriarchError
from triarch._model.package import PackageOptions
from triarch._model.request import Request, Setting
from triarch._planning.arch_list import parse


@pytest.mark.parametrize(
    ("options", "words"),
    {
        "--backend cuda": "must name its architectures",
        "--arch native": "must name its architectures",
        "--arch all": "does not tell the backend",
        "--backend hip --arch sm_90": "sm_90",
        "--arch sm_70 --cuda 13.0": "CUDA 13.0 cannot build sm_70",
        "--arch sm_100 --cuda 12.6": "CUDA 12.6 cannot build sm_100",
        "--arch sm_90 --hip-runtime system": "--hip-runtime is for another backend",
        "--backend cpu --python three": "such as 3.12",
        "--backend cpu --python 3.8": "from 3.9 on",
        "--backend cpu": "found no conda-build",
    }.items(),
)
def test_a_bad_request_writes_nothing(options, words, tmp_path):
    command = ["package", *options.split(), "--output", tmp_path / "channel"]
    assert (
        words in triarch(*command, cwd=ROOT, env={"PATH": tmp_path, "CONDA_EXE": ""}, status=2).text
    )
    assert not (tmp_path / "channel").exists()


def test_outside_a_checkout(tmp_path):
    assert "not in a checkout" in triarch("package", "--output=c", cwd=tmp_path, status=2).text


def test_architectures_reach_the_build_string_and_the_gate():
    def keys(names):
        request = Request({"TRIARCH_ARCH": Setting(names, "")}, {})
        return variants.for_backend(request, PackageOptions()).keys

    one, two = keys("H100"), keys("sm_90 sm_80")
    assert (one["arch_tag"], two["arch_tag"]) == ("sm90", "sm80_sm90")
    assert (one["arch_gate"], two["arch_gate"]) == ("__cuda_arch >=9.0", "__cuda_arch >=8.0")
    assert int(one["arch_rank"]) > int(two["arch_rank"])


@pytest.mark.slow
def test_whose_hip_runtime_a_package_runs_with(toolchain):
    environment = {**os.environ, **toolchain("hip7")}
    request = Request({"TRIARCH_ARCH": Setting("gfx942", "")}, environment)

    def variant(asked, on_conda_forge):
        return variants.for_backend(request, PackageOptions(None, asked, on_conda_forge.__eq__))

    assert variant(None, "hip-runtime-amd=7").keys["hip_runtime"] == "conda"
    fallback = variant(None, "hip-runtime-amd=6")
    assert fallback.keys["hip_runtime"] == "system" and "libamdhip64.so.7" in fallback.warnings[0]
    with pytest.raises(TriarchError, match="no hip-runtime-amd 7"):
        variant("conda", "hip-runtime-amd=6")


@pytest.mark.parametrize(
    ("names", "ptx"),
    {
        "90": ["compute_90"],
        "90-real": [],
        "80+PTX;sm_90": ["compute_80"],
        "80;90": ["compute_80", "compute_90"],
        "80-virtual;90-real": ["compute_80"],
    }.items(),
)
def test_the_recipe_is_asked_for_the_ptx_that_the_user_asked_for(names, ptx):
    keys = variant_keys(names)
    assert list(cuda.with_ptx(parse(keys["architectures"], "").architectures)) == ptx
    assert (keys["arch_tag"] in ("sm90", "sm80_sm90")) == (names == "90")


def variant_keys(names, version=None):
    options = {"TRIARCH_ARCH": Setting(names, ""), "TRIARCH_BACKEND": Setting("cuda", "")}
    return variants.for_backend(Request(options, {}), PackageOptions(version)).keys


def test_a_group_is_what_that_toolkit_builds():
    assert variant_keys("all", "13.0")["architectures"].startswith("sm_75,")
    assert variant_keys("all", "12.6")["architectures"].endswith(",sm_90")
