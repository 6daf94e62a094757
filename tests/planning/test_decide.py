"""The decision, with toolchains that are simply there or not."""

from itertools import combinations

import pytest
from support.machines import A100, B580, H100, MI210, RAPHAEL, UHD770, Rig

from triarch._model.errors import TriarchError
from triarch._model.request import Request, Setting
from triarch._model.toolchain import NoToolchainError, Toolchain, UnsuitableError
from triarch._planning.decide import decide


def plan(rig=None, toolchains=("cuda", "hip", "sycl"), env=None, without_sort=(), **options):
    def find(target):
        if target.backend not in toolchains:
            raise NoToolchainError(["Found none."], "Install it")
        tools = Toolchain("cc", "cc", "/", (*target.architectures, *target.optional))
        lack = UnsuitableError("It has no sort library.", "Install one")
        return tools._replace(sort_obstacle=lack if target.backend in without_sort else None)

    request = Request({k: Setting(v, f"option {k}") for k, v in options.items()}, env or {})
    return decide([(rig or Rig()).machine()], request, find)


def refusal(*arguments, **options):
    with pytest.raises(TriarchError) as error:
        plan(*arguments, **options).require("compiler")
    return " ".join(str(error.value).split())


def with_settings(rig, settings, **options):
    """A name that starts with $ is an environment variable."""
    env = {name[1:]: value for name, value in settings if name.startswith("$")}
    return plan(rig, env=env, **options, **{n: v for n, v in settings if n[0].isalpha()})


CUDA_ORDER = [
    ("TRIARCH_ARCH", "sm_75"),
    ("CMAKE_CUDA_ARCHITECTURES", "sm_80"),
    ("$TRIARCH_ARCH", "sm_86"),
    ("$CUDAARCHS", "sm_89"),
    ("$TORCH_CUDA_ARCH_LIST", "sm_100"),
    ("-hardware", "sm_90"),
]
HIP_ORDER = [
    ("TRIARCH_ARCH", "gfx906"),
    ("CMAKE_HIP_ARCHITECTURES", "gfx908"),
    ("GPU_TARGETS", "gfx942"),
    ("AMDGPU_TARGETS", "gfx950"),
    ("$TRIARCH_ARCH", "gfx1030"),
    ("$GPU_TARGETS", "gfx1100"),
    ("$PYTORCH_ROCM_ARCH", "gfx1200"),
    ("-hardware", "gfx90a"),
]


@pytest.mark.parametrize(
    "pair", [*combinations(CUDA_ORDER, 2), *combinations(HIP_ORDER, 2)], ids=str
)
def test_precedence_of_architectures(pair):
    rig = Rig().nvidia(H100) if "sm" in pair[0][1] else Rig().amd(MI210)
    assert with_settings(rig, pair).names == (pair[0][1],)


@pytest.mark.parametrize(
    ("settings", "backend"),
    [
        ([("TRIARCH_BACKEND", "CPU"), ("$TRIARCH_BACKEND", "sycl")], "cpu"),
        ([("TRIARCH_BACKEND", "auto"), ("$TRIARCH_BACKEND", "sycl")], "cuda"),
        ([("TRIARCH_BACKEND", ""), ("$TRIARCH_BACKEND", "sycl")], "sycl"),
        ([("TRIARCH_BACKEND", "sycl")], "sycl"),
        ([("TRIARCH_BACKEND", "ROCm"), ("GPU_TARGETS", "gfx942"), ("$TRIARCH_ARCH", "pvc")], "hip"),
        ([("TRIARCH_ARCH", "pvc"), ("$TRIARCH_ARCH", "gfx942")], "sycl"),
        ([("$TRIARCH_ARCH", "gfx942")], "hip"),
        ([("$PYTORCH_ROCM_ARCH", "gfx942"), ("$GPU_TARGETS", "nonsense")], "cuda"),
    ],
    ids=str,
)
def test_precedence_of_backends(settings, backend):
    assert with_settings(Rig().nvidia(H100), settings).backend == backend


def test_a_containers_variables_choose_no_backend():
    assert plan(env={"TORCH_CUDA_ARCH_LIST": "9.0", "CUDAARCHS": "90"}).backend == "cpu"


def test_cmakes_own_variables_are_never_dropped_in_silence():
    assert plan(CMAKE_HIP_ARCHITECTURES="gfx942").names == ("gfx942",)
    both = {"CMAKE_CUDA_ARCHITECTURES": "80", "GPU_TARGETS": "gfx942"}
    assert "option GPU_TARGETS has no effect" in plan(Rig().nvidia(A100), **both).notes[0]
    assert "Set TRIARCH_BACKEND to the one" in refusal(**both)
    assert "The hardware calls for cuda" in refusal(Rig().nvidia(A100), GPU_TARGETS="gfx942")


def test_native_and_all():
    rig = Rig().nvidia(H100)
    assert plan(rig, TRIARCH_ARCH="Native;80", env={"CUDAARCHS": "75"}).names == ("sm_80", "sm_90")
    assert {"sm_80", "sm_90"} < set(plan(rig, TRIARCH_ARCH="all").names)


def test_architectures_that_leave_out_the_card_here_get_a_warning():
    rig = Rig().nvidia(H100)
    assert (
        "will not run on Card 2330 (sm_90)" in plan(rig, env={"CUDAARCHS": "80-real"}).warnings[0]
    )
    assert "must compile the PTX" in plan(rig, TRIARCH_ARCH="sm_80").warnings[0]
    assert not plan(rig, env={"TORCH_CUDA_ARCH_LIST": "9.0a"}).warnings


@pytest.mark.parametrize(
    ("toolchains", "backend"),
    [(("cuda", "hip", "sycl"), "cuda"), (("hip", "sycl"), "hip"), (("sycl",), "sycl")],
)
def test_between_vendors_the_one_with_a_toolchain_then_the_order(toolchains, backend):
    chosen = plan(Rig().intel(B580).amd(MI210).nvidia(H100), toolchains)
    assert chosen.backend == backend and any("there is also" in w for w in chosen.warnings)


def test_a_usable_discrete_card_without_a_toolchain_is_an_error():
    assert refusal(Rig().intel(UHD770).nvidia(H100), ["sycl"]) == (
        "Triarch: cannot build for sm_90 (Card 2330 at 0000:02:00.0). Found none. "
        "Install it, or set TRIARCH_BACKEND=cpu."
    )


def test_a_plan_without_a_compiler_keeps_its_architectures_for_openmp():
    made = plan(Rig().nvidia(H100), ())
    assert (made.names, made.toolchain, [*made.missing]) == (("sm_90",), None, ["compiler"])


@pytest.mark.parametrize("card", [RAPHAEL, MI210])
def test_a_toolchain_without_its_sort_library_is_taken(card):
    made = plan(Rig().amd(card), without_sort=["hip"])
    assert made.backend == "hip" and made.toolchain and [*made.missing] == ["sort"]
    assert "It has no sort library. Install one" in made.caveats()[-1]


def test_between_vendors_the_one_that_lacks_least():
    rig = Rig().amd(MI210).intel(B580)
    whole = plan(rig, without_sort=["hip"])
    assert whole.backend == "sycl" and not whole.missing
    assert "It has no sort library" in whole.warnings[0]
    assert plan(rig, without_sort=["hip", "sycl"]).backend == "hip"
    assert plan(rig, ["sycl"], without_sort=["sycl"]).backend == "sycl"


@pytest.mark.parametrize("rig", [Rig().amd(RAPHAEL), Rig().nvidia(H100, node=False)])
def test_an_integrated_or_unusable_one_means_the_cpu_unless_a_gpu_is_required(rig):
    fallback = plan(rig, ())
    assert fallback.backend == "cpu" and "Install it" in fallback.warnings[0]
    assert "option TRIARCH_REQUIRE_GPU is on" in refusal(rig, (), TRIARCH_REQUIRE_GPU="on")


def test_a_named_backend_takes_its_own_vendors_cards():
    assert plan(Rig().amd(RAPHAEL).nvidia(H100), TRIARCH_BACKEND="hip").names == ("gfx1036",)
    assert plan(TRIARCH_BACKEND="sycl").names == ("spir64",)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (
            {"BACKEND": "cdua"},
            "'cdua' in option TRIARCH_BACKEND is not a backend. Did you mean cuda?",
        ),
        ({"BACKEND": "AMD"}, "Did you mean hip?"),
        (
            {"BACKEND": "cuda"},
            "no usable NVIDIA GPU was found. Name the architecture, as in TRIARCH_ARCH=sm_90",
        ),
        ({"BACKEND": "hip"}, "TRIARCH_ARCH=gfx942"),
        ({"BACKEND": "sycl", "ARCH": "native"}, "no usable Intel GPU"),
        (
            {"BACKEND": "hip", "ARCH": "H100"},
            "the hip backend (from option TRIARCH_BACKEND) cannot",
        ),
        ({"BACKEND": "cpu", "ARCH": "pvc"}, "Unset it, or set TRIARCH_BACKEND=sycl."),
        ({"ARCH": "all"}, "set TRIARCH_BACKEND=cuda, hip or sycl"),
        ({"REQUIRE_GPU": "1"}, "the backend would be cpu (no GPU was found)"),
        ({"REQUIRE_GPU": "maybe"}, "is 'maybe'. Set it to ON or OFF."),
    ],
    ids=str,
)
def test_errors(options, words):
    assert words in refusal(**{f"TRIARCH_{name}": value for name, value in options.items()})


def test_an_unknown_card_is_never_guessed_or_left_out():
    rig = Rig().nvidia(H100).nvidia(0x3FFF)
    assert "(10de:3fff) at 0000:02:00.0 is unknown" in refusal(rig)
    assert plan(rig, TRIARCH_ARCH="90 130").names == ("sm_90", "sm_130")


@pytest.mark.parametrize(
    ("value", "backend", "arch"), [("amd_gfx90a", "hip", "gfx90a"), ("nvidia80", "cuda", "sm_80")]
)
def test_a_crays_accelerator_module(value, backend, arch):
    env = {"CRAY_ACCEL_TARGET": value}
    assert plan(env=env, TRIARCH_BACKEND=backend).names == (arch,)
    fallback = plan(env=env)
    assert fallback.backend == "cpu" and f"TRIARCH_BACKEND={backend} builds it" in fallback.notes[0]
    beside_a_card = plan(Rig().nvidia(H100), env=env)
    assert beside_a_card.names == ("sm_90",) and value in beside_a_card.notes[0]
    assert plan(env={"CRAY_ACCEL_TARGET": "host"}).notes == ()


@pytest.mark.parametrize(
    ("backend", "flags", "names"),
    [
        ("cuda", "-O2 -arch sm_80", "compute_80 sm_80"),
        (
            "cuda",
            "-gencode arch=compute_75,code=sm_75 "
            "--generate-code=arch=compute_80,code=[compute_80,sm_86]",
            "sm_75 compute_80 sm_86",
        ),
        ("cuda", "--gpu-architecture=compute_75 --gpu-code=sm_80,sm_86", "sm_80 sm_86"),
        ("hip", "--offload-arch=gfx908,gfx90a:xnack- -g", "gfx908 gfx90a:xnack-"),
        ("sycl", "-fsycl-targets=spir64,spir64_gen -Xs '-device pvc,dg2'", "spir64 acm-g10 pvc"),
    ],
)
def test_architectures_in_flags(backend, flags, names):
    env = {f"{backend.upper()}FLAGS": flags}
    assert plan(env=env, TRIARCH_BACKEND=backend).names == tuple(names.split())


def test_flags_add_to_the_plan_or_where_they_would_replace_it_are_refused():
    env = {"NVCC_APPEND_FLAGS": "-gencode=arch=compute_80,code=sm_80"}
    assert plan(Rig().nvidia(H100), env=env).names == ("sm_80", "sm_90")
    error = refusal(env={"SYCLFLAGS": "-fsycl-targets=spir64"}, TRIARCH_ARCH="pvc")
    assert "SYCLFLAGS in the environment is '-fsycl-targets=spir64', which names other" in error
