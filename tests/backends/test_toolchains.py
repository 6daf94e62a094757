"""The real compilers, questioned through `triarch plan`."""

import os
from itertools import combinations
from pathlib import Path

import pytest
from support.machines import H100, Rig
from support.programs import sample, script, triarch, triarch_json
from support.trees import USE, Tree, project

from triarch._backends.common import search
from triarch._backends.cuda import toolchain as cuda
from triarch._model.errors import TriarchError
from triarch._model.request import Request, Setting
from triarch._planning.decide import plan_here


def refusal(*arguments, env):
    return triarch("plan", *arguments, env=env, status=2).text


def lack_of_sort(*arguments, env):
    return triarch_json("plan", *arguments, env=env)["missing"]["sort"]


def mirror(prefix, folder, *without):
    """A toolchain made of links to a real one, less some paths."""
    folder.mkdir()
    for entry in Path(prefix).iterdir():
        below = [path.partition("/")[2] for path in without if path.split("/")[0] == entry.name]
        if not below:
            (folder / entry.name).symlink_to(entry)
        elif all(below):
            mirror(entry, folder / entry.name, *below)
    return folder


PLACES = [
    "CMAKE_CUDA_COMPILER",
    "CUDACXX",
    "CUDA_HOME",
    "CMAKE_PREFIX_PATH",
    "CONDA_PREFIX",
    "PATH",
    "usual",
    "wheels",
]


@pytest.mark.parametrize("pair", list(combinations(PLACES, 2)), ids="-over-".join)
def test_precedence_of_compilers(pair, tmp_path, monkeypatch):
    options, env, paths = {}, {}, {}
    monkeypatch.setattr(cuda.SOURCE, "usual", (str(tmp_path / "usual"),))
    monkeypatch.setattr("sys.path", [str(tmp_path / "wheels")])
    for place in pair:
        root = tmp_path / place / ("nvidia/cu13" if place == "wheels" else "")
        paths[place] = str(script(root / "bin/nvcc", ""))
        if place == "CMAKE_CUDA_COMPILER":
            options[place] = Setting(paths[place], place)
        else:
            env[place] = {"CUDACXX": paths[place], "PATH": str(root / "bin")}.get(place, str(root))
    assert next(search.candidates(Request(options, env), cuda.SOURCE)).path == paths[pair[0]]


@pytest.fixture
def cuda13(toolchain):
    env = toolchain("cuda")
    nvcc = f"{env['CUDA_HOME']}/bin/nvcc"
    return {"CUDACXX": nvcc}


@pytest.fixture
def both_cudas(cuda13, prefix):
    first = os.path.dirname(cuda13["CUDACXX"])
    return {"PATH": f"{first}:{os.environ['PATH']}:{prefix('cuda12')}/bin"}


def test_a_v100_gets_cuda_12_though_13_comes_first(both_cudas):
    plan = triarch_json("plan", "--machine", sample("v100"), env=both_cudas)
    assert "cuda12" in plan["compiler"] and any("Passed over: nvcc 13" in n for n in plan["notes"])
    assert "cuda12" not in triarch_json("plan", "--arch=sm_90", env=both_cudas)["compiler"]


def test_the_users_compiler_is_never_passed_over(both_cudas, cuda13):
    error = refusal("--machine", sample("v100"), env={**both_cudas, **cuda13})
    assert "cannot build for sm_70 (Tesla V100-SXM2-32GB at 0000:11:00.0)" in error
    assert "(from CUDACXX in the environment) builds sm_75 to" in error
    assert "Point CUDACXX at a CUDA 12 nvcc, or set TRIARCH_BACKEND=cpu." in error


def test_a_driver_older_than_the_toolkit(both_cudas, cuda13, tmp_path):
    old = f"--machine={Rig().nvidia(H100, driver='550.54.15').save(tmp_path / 'old.json')}"
    assert "cuda12" in triarch_json("plan", old, env=both_cudas)["compiler"]
    error = refusal(old, env=cuda13)
    assert "needs driver 580 or newer, and the machine has 550.54.15" in error
    assert "Update the driver or point CUDACXX at a CUDA 12 nvcc" in error
    assert "will not run there" in triarch_json("plan", old, "--arch=90", env=cuda13)["warnings"][0]


def test_a_host_compiler_that_nvcc_refuses(cuda13, tmp_path):
    future = script(tmp_path / "g++", 'exec g++ -U__GNUC__ -D__GNUC__=99 "$@"')
    error = refusal("--arch=90", env={**cuda13, "CUDAHOSTCXX": future})
    assert f"refuses the host compiler {future}: unsupported GNU version" in error
    assert "Point CUDAHOSTCXX" in error


def test_names_that_nvcc_does_not_take(cuda13):
    assert "whose --list-gpu-code shows sm_190" in refusal("--arch=sm_190", env=cuda13)
    assert "compute_80a" in refusal("--arch=80a", env=cuda13)


def test_an_architecture_that_cuda_13_renamed(cuda13):
    error = refusal("--backend=cuda", env={**cuda13, "TORCH_CUDA_ARCH_LIST": "10.1+PTX"})
    assert "has no sm_101, as that architecture is now called sm_110. Name sm_110" in error


def test_another_compiler_in_the_place_of_nvcc(prefix):
    error = refusal("--arch=90", env={"CUDACXX": f"{prefix('hip')}/bin/clang++"})
    assert "is not nvcc, but 'clang version 20" in error and "with nvcc alone" in error
    assert "Take it out of CUDACXX in the environment" in error


def test_nvcc_compiles_once_with_the_newest_standard_that_it_has(cuda13, tmp_path):
    nvcc = script(tmp_path / "nvcc", f'echo "$*" >> {tmp_path}/log; exec {cuda13["CUDACXX"]} "$@"')

    def compiled(**options):
        (tmp_path / "log").write_text("")
        given = {name: Setting(value, name) for name, value in options.items()}
        env = {**os.environ, "CUDACXX": str(nvcc), "TRIARCH_ARCH": "sm_90"}
        assert plan_here(Request(given, env)).tools.standards == (17, 20)
        calls = (tmp_path / "log").read_text().splitlines()
        return [call.split()[0] for call in calls if " -o " in call]

    assert compiled() == ["-std=c++17"]
    assert compiled(CMAKE_CXX_STANDARD="23")[-1] == "-std=c++20"


def test_a_plan_for_each_vendor(cuda13, toolchain):
    env = {**cuda13, **toolchain("hip")}
    both = triarch_json("plan", "--arch=sm_90,gfx942", env=env)
    assert [plan["architectures"] for plan in both["builds"]] == [["sm_90"], ["gfx942"]]
    assert both["format"] == 2 and "has no effect" not in str(both)
    text = triarch("plan", env={**env, "TRIARCH_ARCH": "H100 MI300X"}).text
    assert "backend: cuda" in text and "backend: hip" in text
    assert "mixes vendors" in triarch("flags", "--arch=sm_90,gfx942", env=env, status=2).text


def test_a_plan_has_each_library_or_why_not(toolchain):
    plan = plan_here(Request({}, {**os.environ, **toolchain("cuda12"), "TRIARCH_ARCH": "sm_90"}))
    assert [*plan.libraries] == ["runtime", "driver"]
    assert [*plan.missing] == ["blas", "fft", "rand", "sparse", "solver", "rtc"]
    assert "Install the package libcublas-dev-12-9" in str(plan.missing["blas"])


def test_all_is_what_the_compiler_accepts(cuda13, toolchain):
    names = triarch_json("plan", "--backend=cuda", "--arch=all", env=cuda13)["architectures"]
    assert "sm_90" in names and "sm_70" not in names
    names = triarch_json("plan", "--backend=hip", "--arch=all", env=toolchain("hip"))[
        "architectures"
    ]
    assert "gfx942" in names and "gfx950" not in names


def test_a_compiler_that_is_not_one(tmp_path):
    assert "is 'nothing', which is not a program" in refusal(
        "--arch=90", env={"CUDACXX": "nothing"}
    )
    crashing = script(tmp_path / "nvcc", "kill -SEGV $$")
    assert "crashed with signal 11" in refusal("--arch=90", env={"CUDACXX": crashing})
    hipcc = script(tmp_path / "hipcc", "")
    assert "Name the amdclang++" in refusal("--arch=gfx942", env={"HIPCXX": hipcc})


def test_the_other_vendors_thrust(cuda13, toolchain, prefix, tmp_path):
    (tmp_path / "amd").mkdir()
    (tmp_path / "amd/thrust").symlink_to(f"{prefix('hip')}/include/thrust")
    error = refusal("--arch=90", env={**cuda13, "CPATH": tmp_path / "amd"})
    assert f"finds rocThrust at {tmp_path}/amd/thrust" in error and "out of CPATH" in error
    (nvidia,) = Path(prefix("cuda12")).glob("targets/*/include")
    error = lack_of_sort("--arch=gfx942", env={**toolchain("hip"), "CPATH": nvidia})
    assert "finds NVIDIA's Thrust" in error and f"Take {nvidia} out of CPATH" in error


def test_what_rocm_cannot_build(toolchain, prefix):
    env = {"HIPCXX": f"{prefix('hip')}/bin/clang++"}
    error = lack_of_sort("--machine", sample("mi355x"), env=env)
    assert "The rocPRIM of clang++ 20" in error and "supports gfx950 (7.0 or later)" in error
    assert "does not know gfx1210. Did you mean gfx1201?" in refusal("--arch=gfx1210", env=env)
    assert "Did you mean gfx942?" in refusal("--arch=gfx9420", env=env)
    assert "with and without a feature" in refusal("--arch=gfx90a gfx90a:xnack+", env=env)


def test_hip_headers_of_another_version_than_the_runtime(prefix, tmp_path):
    rocm = mirror(prefix("hip"), tmp_path / "rocm", "lib/libamdhip64.so")
    (rocm / "lib/libamdhip64.so.7.2.0").touch()
    (rocm / "lib/libamdhip64.so").symlink_to("libamdhip64.so.7.2.0")
    error = refusal("--arch=gfx942", env={"HIPCXX": rocm / "bin/clang++"})
    assert "are version 6, but the runtime there is version 7" in error
    assert "have the same major version" in error


def test_amds_own_layout(prefix, tmp_path):
    rocm = mirror(prefix("hip"), tmp_path / "rocm", "bin")
    script(rocm / "llvm/bin/clang++", f'exec "{prefix("hip")}/bin/clang++" "$@"')
    plan = triarch_json("plan", "--arch=MI300X", env={"ROCM_PATH": rocm})
    assert plan["compiler"] == f"{rocm}/llvm/bin/clang++"


def test_missing_sort_libraries_name_their_package(prefix, tmp_path):
    rocm = mirror(prefix("hip"), tmp_path / "rocm", "include/thrust")
    env = {"HIPCXX": rocm / "bin/clang++"}
    assert "Install the package rocthrust" in lack_of_sort("--arch=gfx942", env=env)
    bare = mirror(prefix("sycl"), tmp_path / "oneapi", "include/oneapi", "lib/cmake", "bin/icpx")
    moved = f'"{prefix("sycl")}/bin/icpx" "$@" | sed "s|^/.*/libsycl.so|{bare}/lib/libsycl.so|"'
    env = {"SYCLCXX": script(bare / "bin/icpx", moved)}
    assert "Install the package onedpl-devel" in lack_of_sort("--backend=sycl", env=env)


@pytest.mark.slow
def test_rocm_without_rocthrust_gives_one_answer(prefix, tmp_path):
    rocm = mirror(prefix("hip7"), tmp_path / "rocm", "include/thrust")
    env = {"ROCM_PATH": rocm, "TRIARCH_MACHINE": sample("strix-halo")}
    plan = triarch_json("plan", env=env)
    assert (plan["backend"], plan["architectures"]) == ("hip", ["gfx1151"])
    assert f"has no rocThrust under {rocm}" in plan["missing"]["sort"]
    assert "Install the package rocthrust" in triarch("flags", env=env).stderr

    lists = USE + "add_library(k)\ntriarch_target_sources(k k.cpp)\n"
    tree = Tree(project(tmp_path / "p", lists, k_cpp=""), tmp_path / "b", env)
    assert "architectures: gfx1151" in tree.configure().text
    project(tmp_path / "p", lists + "target_link_libraries(k PRIVATE triarch::sort)\n")
    assert "Install the package rocthrust" in tree.configure(status=1).text


def test_no_toolchain_names_the_package(tmp_path, monkeypatch):
    from triarch._backends import GPU_BACKENDS
    from triarch._model.errors import TriarchError

    packages = {"h100": "cuda-toolkit", "mi250x": "rocm-hip-sdk", "intel-max-1550": "dpcpp"}
    monkeypatch.setattr("sys.path", [])
    for backend in GPU_BACKENDS.values():
        monkeypatch.setattr(backend.toolchain, "usual", ())
    for name, package in packages.items():
        with pytest.raises(TriarchError, match=f"(?s)Found no .*{package}.*TRIARCH_BACKEND=cpu"):
            plan_here(Request({}, {"TRIARCH_MACHINE": sample(name)})).require("compiler")


def test_without_ocloc_a_detected_card_gets_spir64_and_a_named_one_an_error(prefix, tmp_path):
    env = {"CMPLR_ROOT": mirror(prefix("sycl"), tmp_path / "oneapi", "bin/ocloc")}
    plan = triarch_json("plan", "--machine", sample("intel-max-1550"), env=env)
    assert plan["architectures"] == ["spir64"] and "needs ocloc to build pvc" in plan["notes"][-1]
    assert "Install intel-ocloc, or set TRIARCH_ARCH=spir64" in refusal("--arch=pvc", env=env)


def test_a_wrapper_of_icpx_outside_its_installation(prefix, tmp_path):
    wrapper = script(tmp_path / "bin/icpx", f'exec "{prefix("sycl")}/bin/icpx" "$@"')
    assert (
        f"{prefix('sycl')}/include"
        in triarch("flags", "--arch=spir64", env={"SYCLCXX": wrapper}).text
    )


def test_a_name_that_icpx_does_not_know(toolchain):
    error = refusal("--arch=bmg-g12", env=toolchain("sycl"))
    assert "does not know bmg-g12. Did you mean bmg-g21?" in error


def test_a_math_h_that_declares_what_cuda_12_does(prefix, tmp_path):
    """As that of glibc 2.41 and later."""
    declared = 'extern "C" double sinpi(double) noexcept(true);'
    (tmp_path / "bits").mkdir()
    (tmp_path / "bits/math-vector.h").write_text(
        f"#include_next <bits/math-vector.h>\n{declared}\n"
    )
    error = refusal("--arch=90", env={"CUDACXX": f"{prefix('cuda12')}/bin/nvcc", "CPATH": tmp_path})
    assert "declares sinpi, and so does the <math.h>" in error and "a newer CUDA" in error


def test_debians_nvcc(toolchain, prefix):
    flags = triarch_json("flags", "--arch=90", env=toolchain("cuda11"))
    assert (
        flags["link"][0].startswith(f"-L{prefix('cuda11')}/lib/")
        and "linux-gnu" in flags["link"][0]
    )
    # The project's compiler is too new for it, and it has one of its own.
    notes = triarch_json("plan", "--arch=90", env=toolchain("cuda11"))["notes"]
    assert "So it uses its own default" in notes[0] and "-ccbin" not in " ".join(flags["compile"])


@pytest.mark.parametrize(("tools", "arch"), [("cuda", "90"), ("hip", "gfx942"), ("sycl", "spir64")])
def test_a_flag_that_the_compiler_refuses(tools, arch, toolchain):
    variable = f"{tools.upper()}FLAGS"
    assert "no-such" in refusal("--arch", arch, env={**toolchain(tools), variable: "--no-such"})
    strict = "-Werror all-warnings" if tools == "cuda" else "-Werror -Wall -Wmissing-prototypes"
    triarch("plan", "--arch", arch, env={**toolchain(tools), variable: strict})


def test_what_only_compiling_for_amd_shows(toolchain, prefix):
    assert "needs the program amd-llvm-spirv" in refusal(
        "--arch=amdgcnspirv", env=toolchain("hip7")
    )
    newer = {"HIP_DEVICE_LIB_PATH": f"{prefix('hip7')}/amdgcn/bitcode", **toolchain("hip")}
    error = refusal("--arch=gfx942", env={**newer, "HIPCXX": f"{prefix('clang18')}/bin/clang++"})
    assert "device libraries that are no newer than the compiler" in error


def test_a_flag_names_the_rocm(prefix):
    env = {"HIPFLAGS": f"--rocm-path={prefix('hip7')}", "ROCM_PATH": prefix("hip")}
    plan = triarch_json("plan", "--arch=gfx942", env=env)
    assert plan["compiler"].startswith(prefix("hip7"))
    assert "in ROCM_PATH in the environment has no effect" in " ".join(plan["notes"])


def test_another_onedpl_than_the_one_meant_or_too_old_a_one(toolchain, prefix, tmp_path):
    old = mirror(
        f"{prefix('sycl2024')}/include/oneapi", tmp_path / "oneapi", "dpl/pstl/onedpl_config.h"
    )
    config = Path(prefix("sycl2024"), "include/oneapi/dpl/pstl/onedpl_config.h").read_text()
    (old / "dpl/pstl/onedpl_config.h").write_text(config.replace("_MINOR 6", "_MINOR 1"))
    env = {**toolchain("sycl"), "CPATH": tmp_path}
    assert "is version 2022.1, and Triarch needs 2022.6" in lack_of_sort("--arch=spir64", env=env)
    error = lack_of_sort("--arch=spir64", env={**env, "DPL_ROOT": prefix("sycl")})
    assert f"finds the oneDPL in {tmp_path} before that of DPL_ROOT" in error
    error = lack_of_sort("--arch=spir64", env={**toolchain("sycl"), "DPL_ROOT": prefix("sycl2024")})
    assert f"another compiler's SYCL headers in {prefix('sycl2024')}/include" in error


@pytest.mark.slow
@pytest.mark.parametrize(("name", "arch"), [("cuda", "sm_91"), ("hip7", "gfx999")])
def test_no_toolkit_is_recommended_for_an_unknown_chip(name, arch, toolchain):
    said = triarch("plan", f"--arch={arch}", env=toolchain(name), status=2).text
    assert f"cannot build for {arch}" in said and "would do" not in said


def test_a_targets_name_keeps_its_case_in_a_sentence():
    assert TriarchError("triarch::fft is absent.").as_sentences() == "triarch::fft is absent."
    assert TriarchError("it is absent.", "Get it.").as_sentences() == "It is absent. Get it."
