"""Every name that another tool has for a GPU is taken, and means the same chip."""

import re
import subprocess

import pytest
from support.programs import run, triarch_json

from triarch._backends import GPU_BACKENDS
from triarch._backends.cuda.arch import with_ptx
from triarch._backends.sycl.arch import BY_RELEASE
from triarch._model.errors import TriarchError
from triarch._planning.arch_list import parse


def names(text, setting=""):
    """With all the members of a group."""
    found = parse(text, "X", setting)
    gpu = GPU_BACKENDS[found.backend]
    members = [arch for word in found.keywords for arch in gpu.arch.group(word)]
    return gpu.merged([*found.architectures, *members])


def spelt(text, setting=""):
    return " ".join(arch.name for arch in names(text, setting))


@pytest.mark.parametrize(
    ("text", "code", "ptx"),
    [
        ("Maxwell", "50 52", "52"),
        ("Turing+PTX", "75", "75"),
        ("Ampere+Tegra", "87", "87"),
        ("Pascal;Hopper", "60 61 90", "61 90"),
        ("Ampere+PTX", "80 86", "80 86"),
        ("Blackwell", "100 103 120 121", "121"),
        ("Kepler+Tesla 5.2(5.0)+PTX", "37 52", "52"),
    ],
)
def test_pytorchs(text, code, ptx):
    found = names(text, "TORCH_CUDA_ARCH_LIST")
    assert [arch.name for arch in found] == [f"sm_{n}" for n in code.split()]
    assert list(with_ptx(found)) == [f"compute_{n}" for n in ptx.split()]


@pytest.mark.parametrize(
    ("text", "expected"),
    {
        "Blackwell": "sm_100 sm_120",
        "Hopper90 Kokkos_ARCH_AMPERE80 ADA89 nvidia70 nvidia_gpu_sm_75": "sm_70 sm_75 sm_80 sm_89 sm_90",  # noqa: E501
        "AMD_GFX942_APU VEGA90A NAVI1030 amd_gfx908 amd_gpu_gfx906": "gfx906 gfx908 gfx90a gfx942 gfx1030",  # noqa: E501
        "amdgcnspirv fiji": "amdgcnspirv gfx803",
        "INTEL_PVC INTEL_DG2 INTEL_GEN INTEL_GEN9": "spir64 skl acm-g10 pvc",
        "0x56c0 50495488 12.60.7 intel_gpu_20_1_4": "dg1 acm-g10 pvc bmg-g21",
        "dg1:acm-g11": "dg1 acm-g10 acm-g11",
        "xe-hpg:xe-hpc": "acm-g10 acm-g11 acm-g12 pvc",
    }.items(),
)
def test_others(text, expected):
    assert spelt(text) == expected


@pytest.mark.parametrize("word", ["MI400", "H300", "sm_81", "gfx907", "Fermi", "RTX4060", "A16"])
def test_another_chip_is_never_suggested(word):
    with pytest.raises(TriarchError) as error:
        parse(word, "X")
    assert "Did you mean" not in str(error.value)


def test_all_that_nvcc_and_clang_take(prefix):
    clang = [f"{prefix('clang23')}/bin/clang", "--print-supported-cpus"]
    texts = [run(*clang, f"--target={triple}").text for triple in ("nvptx64", "amdgcn-amd-amdhsa")]
    texts += [run(f"{prefix(name)}/bin/nvcc", "--help").text for name in ("cuda11", "cuda12")]
    listed = set(re.findall(r"\b(?:(?:sm|compute)_[0-9]+[af]?|gfx[\w-]+)\b", " ".join(texts)))
    assert len(listed) > 120 and [name for name in listed if spelt(name) != name] == []


@pytest.mark.slow
def test_all_that_ocloc_takes_are_the_chips_that_it_means(prefix):
    ocloc = f"{prefix('sycl')}/bin/ocloc"
    listed = re.search(r"can be: (.*?), ip version", run(ocloc, "compile", "--help").text)[1]
    assert len(listed.split(", ")) > 90
    for name in listed.split(", "):
        releases = re.findall(r"(?m)^(\d+\.\d+)\.", run(ocloc, "ids", name).stdout)
        chips = {BY_RELEASE[release] for release in releases if release in BY_RELEASE}
        found = set(spelt(name).split())
        is_early_stepping = found == {name} and re.search(r"-([ab][01]p?|sdv)$", name)
        assert found == chips or is_early_stepping or not chips, name


def test_all_that_icpx_takes(prefix):
    strings = subprocess.getoutput(f"strings {prefix('sycl')}/bin/compiler/clang")
    listed = set(re.findall(r"(?m)^intel_gpu_\w+$", strings))
    assert len(listed) > 60 and all(len(names(name)) == 1 for name in listed)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tools", "variable", "text", "has", "lacks"),
    [
        ("cuda11", "TORCH_CUDA_ARCH_LIST", "Common", "sm_35 sm_90", "sm_90a sm_100"),
        ("cuda", "TORCH_CUDA_ARCH_LIST", "Common", "sm_80 sm_90a sm_120a", "sm_50"),
        ("cuda12", "TORCH_CUDA_ARCH_LIST", "Blackwell+Tegra", "sm_101", "sm_110"),
        ("cuda12", "CUDAARCHS", "all-major", "sm_50 sm_70 sm_120", "sm_75 sm_86"),
        ("cuda", "CUDAARCHS", "all-major", "sm_75 sm_110", "sm_86"),
        ("cuda", "CUDAARCHS", "all", "sm_87 sm_121", "sm_70"),
        ("cuda", "TRIARCH_ARCH", "all 100f", "sm_90 sm_100f", "sm_100"),
        ("hip", "TRIARCH_ARCH", "all gfx90a:xnack+", "gfx90a:xnack+ gfx942", "gfx90a"),
        ("sycl", "TORCH_XPU_ARCH_LIST", "bmg,dg2,xe-lpg", "acm-g10 mtl-h bmg-g21", "spir64"),
    ],
)
def test_a_group_is_a_list_that_the_compiler_takes(tools, variable, text, has, lacks, toolchain):
    env = {**toolchain(tools), variable: text, "TRIARCH_BACKEND": tools.rstrip("0123456789")}
    planned = set(triarch_json("plan", env=env)["architectures"])
    assert set(has.split()) <= planned and planned.isdisjoint(lacks.split())
