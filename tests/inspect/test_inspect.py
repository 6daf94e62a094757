"""Binaries from the real compilers."""

import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.machines import H100, Rig
from support.programs import ROOT, holds, run, sample, triarch, triarch_json

from triarch._inspect import containers
from triarch._model.errors import TriarchError

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("inspect")]


@pytest.fixture(scope="module")
def compile_(toolchain, tmp_path_factory):
    folder = tmp_path_factory.mktemp("binaries")

    def build(name, tools, arch, *flags):
        body = f"namespace sim {{ __global__ void {name}(float* p) {{ *p = 1; }} }}"
        if tools == "sycl":
            body = f"void f(int* p) {{ triarch::detail::queue().single_task<class {name}>([=] {{ *p = 1; }}); }}"  # noqa: E501
        (folder / f"{name}.cpp").write_text(f"#include <triarch/device.hpp>\n{body}\n")
        env = toolchain(tools)
        words = triarch_json("flags", "--arch", arch, env=env)
        command = [*words["compiler"], *words["compile"], *(flags or ["-c"]), f"{name}.cpp"]
        run(
            "sh",
            "-c",
            'PATH="$PATH:$CMPLR_ROOT/bin" "$@"',
            "-",
            *command,
            "-o",
            f"{name}.o",
            cwd=folder,
            env=env,
        )
        return folder / f"{name}.o"

    return build


def verdict(path, machine, status):
    snapshot = machine if "/" in str(machine) else sample(machine)
    text = triarch("inspect", path, "--machine", snapshot).text
    assert triarch("inspect", path, "--check", "--machine", snapshot, status=status).text == text
    return text


@pytest.mark.parametrize("tools", ["cuda", "cuda12"])
def test_compressed_cuda_machine_code_and_ptx(compile_, tools):
    path = compile_("a", tools, "8.0+PTX 9.0a", "-c", "-Xfatbin=-compress-all")
    found = triarch_json("inspect", path)
    assert (found["architectures"], found["ptx"]) == (["sm_80", "sm_90a"], ["compute_80"])
    assert [(k["name"], k["arch"], k["uniform"]) for k in found["kernels"]] == [
        ("sim::a(float*)", arch, True) for arch in ("compute_80", "sm_80", "sm_90a")
    ]
    ptx, _, native = found["kernels"]
    assert (ptx["registers"], native["wave_size"], native["spills"]) == (None, 32, 0)
    assert 2 <= native["registers"] <= 16


def test_why_cuda_code_does_not_run(compile_, tmp_path):
    real, virtual = compile_("b", "cuda", "80-real"), compile_("c", "cuda", "80-virtual")
    assert "It has code for" in verdict(real, "laptop-igpu-and-rtx", 0)
    assert "Build it with TRIARCH_ARCH=sm_90" in verdict(real, "a100-and-h100", 1)
    assert "The driver compiles it" in verdict(virtual, "h100", 0)
    assert "does not run on Tesla V100" in verdict(virtual, "v100", 1)
    assert "no usable NVIDIA GPU. AMD Instinct" in verdict(virtual, "mi300a", 1)
    assert "hidden by CUDA_VISIBLE_DEVICES" in verdict(virtual, "nvidia-all-hidden", 1)
    old = Rig().nvidia(H100, driver="550.54").save(tmp_path / "old.json")
    assert "CUDA 13, which needs driver 580" in verdict(virtual, old, 1)

    run("g++", "-r", real, virtual, "-o", tmp_path / "both.o")
    assert "Part of it is built for sm_80" in verdict(tmp_path / "both.o", "h100", 1)


def test_bare_and_relocatable_cuda_code(compile_):
    assert holds(compile_("d", "cuda", "90a-real", "-cubin")) == ["sm_90a"]
    assert holds(compile_("e", "cuda", "86-real", "-dc")) == ["sm_86"]
    assert triarch_json("inspect", compile_("f", "cuda", "75-virtual", "-ptx"))["ptx"] == [
        "compute_75"
    ]


def test_every_bundle_of_an_amd_library_archive_and_wheel(compile_, tmp_path):
    arch = "gfx90a:xnack+ gfx942"
    objects = [
        compile_("g", "hip", arch, "-c", "-fPIC", "--offload-compress"),
        compile_("h", "hip", arch, "-c", "-fPIC", "-fno-offload-uniform-block"),
        compile_("i", "hip", arch, "-c", "-fPIC", "-mcode-object-version=4"),
    ]
    run("g++", "-shared", *objects, "-o", tmp_path / "k.so")
    run("ar", "rcs", tmp_path / "k.a", *objects)
    with zipfile.ZipFile(tmp_path / "k.whl", "w", zipfile.ZIP_DEFLATED) as wheel:
        wheel.write(tmp_path / "k.so", "k/k.so")
    for name in ("k.so", "k.a", "k.whl"):
        found = triarch_json("inspect", tmp_path / name)
        assert found["architectures"] == arch.split()
        uniform = {k["name"][5]: k["uniform"] for k in found["kernels"] if k["arch"] == "gfx942"}
        assert uniform == {"g": True, "h": False, "i": None}
    assert "run with xnack+" in verdict(tmp_path / "k.so", "mi250x", 0)
    assert "TRIARCH_ARCH=gfx950" in verdict(tmp_path / "k.so", "mi355x", 1)
    assert holds(compile_("j", "hip", "gfx1100", "-c", "-fgpu-rdc")) == ["gfx1100"]


def test_sycl_images(compile_):
    native = compile_("k", "sycl", "pvc acm-g10", "-r", "-nostdlib")
    found = triarch_json("inspect", native)
    assert [k["arch"] for k in found["kernels"]] == found["architectures"] == ["acm-g10", "pvc"]
    assert found["kernels"][0]["name"] == "f(int*)::k"
    pvc = found["kernels"][1]
    assert (pvc["wave_size"], pvc["registers"], pvc["spills"]) == (32, 128, 0)
    verdict(native, "intel-max-1550", 0)
    assert "TRIARCH_ARCH=bmg-g21" in verdict(native, "intel-igpu-and-b580", 1)
    portable = compile_("l", "sycl", "spir64", "-r", "-nostdlib")
    assert "The driver compiles it" in verdict(portable, "intel-igpu-and-b580", 0)


def test_files_without_device_code_and_files_that_are_no_binaries(tmp_path):
    assert "no device code" in verdict("/bin/sh", "h100", 0)
    (tmp_path / "empty").touch()
    for path, words in (
        (ROOT / "LICENSE", "not a Linux binary"),
        (tmp_path / "empty", "It is empty"),
        (tmp_path, "not a file"),
        (tmp_path / "none", "no such file"),
    ):
        assert words in triarch("inspect", "--check", path, status=2).stderr


@pytest.fixture(scope="module")
def originals(compile_):
    return [compile_("m", "cuda", "90").read_bytes(), compile_("n", "hip", "gfx942").read_bytes()]


@given(st.data())
def test_a_cut_file_is_refused_and_a_damaged_one_never_crashes(originals, tmp_path_factory, data):
    whole = data.draw(st.sampled_from([0, 1]).map(originals.__getitem__))
    at = data.draw(st.integers(0, len(whole) - 1))
    path = tmp_path_factory.getbasetemp() / "damaged.o"
    path.write_bytes(whole[:at])
    with pytest.raises(TriarchError, match=r"damaged\.o"):
        containers.read(str(path))
    path.write_bytes(whole[:at] + b"\xff" * 4 + whole[at + 4 :])
    try:
        assert all(
            image.backend in ("cuda", "hip") for b in containers.read(str(path)) for image in b
        )
    except TriarchError as error:
        assert "damaged.o" in error.what


def test_sources_that_a_library_chooses_among_at_run_time(compile_, tmp_path):
    parts = {"o": "75-real 80-real 90-real", "p": "75-real", "q": "80-real"}
    general, *special = (compile_(name, "cuda", arch) for name, arch in parts.items())
    run("g++", "-r", general, *special, "-o", tmp_path / "library.o")
    assert "2 of its sources are only for other" in verdict(tmp_path / "library.o", "h100", 0)
    assert "does not run on Tesla V100" in verdict(tmp_path / "library.o", "v100", 1)
    run("g++", "-r", general, special[1], "-o", tmp_path / "stale.o")
    assert "Part of it is built for sm_80" in verdict(tmp_path / "stale.o", "h100", 1)


def test_a_source_without_a_kernel_need_not_be_compiled(compile_, tmp_path):
    empty = compile_("r", "cuda", "75", "-c", "-Dr(x)=r(x); template <int> __global__ void t(x)")
    assert triarch_json("inspect", empty)["kernels"] == []
    run("g++", "-r", empty, compile_("s", "cuda", "90"), "-o", tmp_path / "both.o")
    assert "compiles it" not in verdict(tmp_path / "both.o", "h100", 0)


def test_memory_is_needed_for_one_bundle_at_a_time(originals, tmp_path):
    (tmp_path / "k.o").write_bytes(originals[1])
    run("objcopy", "-O", "binary", "-j", ".hip_fatbin", "k.o", "bundle", cwd=tmp_path)
    bundle, path = (tmp_path / "bundle").read_bytes(), tmp_path / "large"

    def limited(**options):
        within = ["sh", "-c", 'ulimit -v 200000; exec "$@"', "-", sys.executable, "-m", "triarch"]
        return run(*within, "inspect", path, **options).text

    with open(path, "wb") as file:  # most of it holes
        for number in range(40):
            file.seek(number << 23)
            file.write(bundle)
    assert "hip gfx942 machine code 1" in limited()
    # The size of its image comes before the length of that image's name.
    at = bundle.index(b"hipv4-") - 16
    with open(path, "r+b") as file:
        file.write(bundle[:at] + (300 << 20).to_bytes(8, "little"))
    assert "There is not enough memory" in limited(status=2)
