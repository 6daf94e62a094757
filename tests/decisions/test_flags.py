"""A device source gets the flags of the languages that it is written in, fitted to its compiler."""

import pytest
from support.reports import Picky, Report

from triarch._model.errors import TriarchError

RELEASE = {"CMAKE_BUILD_TYPE": "Release"}
RELEASE.update((f"CMAKE_{name}_FLAGS_RELEASE", "-O3 -DNDEBUG") for name in ("CXX", "CUDA", "HIP"))


def flags(backend, source, properties=None, **variables):
    report = Report(backend, **{**RELEASE, **variables})
    return report.device_target("app", source, **(properties or {})).decide().flags(source)


@pytest.mark.parametrize("backend", ["cuda", "hip", "sycl"])
def test_cxx_flags_reach_a_cpp_source_and_no_other(backend):
    assert "-DUSE_DOUBLE" in flags(backend, "k.cpp", CMAKE_CXX_FLAGS="-DUSE_DOUBLE")
    assert "-DUSE_DOUBLE" not in flags(backend, "k.cu", CMAKE_CXX_FLAGS="-DUSE_DOUBLE")


@pytest.mark.parametrize("backend", ["cuda", "hip"])
@pytest.mark.parametrize("source", ["k.cpp", "k.cu", "k.hip"])
def test_cmakes_defaults_add_nothing(backend, source):
    assert flags(backend, source) == ""


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("-DBLOCK=128 --fmad=false", "-DBLOCK=128 -Xarch_device -ffp-contract=off"),
        ("-fmad false", "-Xarch_device -ffp-contract=off"),
        ("--fmad=false --fmad=true", ""),
        ("--default-stream per-thread", "-fgpu-default-stream=per-thread"),
        ("--define-macro A,B=2 -I/a,/c", "-DA -DB=2 -I/a -I/c"),
        ("'-DPAIR=1\\,2' '-DTEXT=\"a,b\"'", '-DPAIR=1,2 -DTEXT="a,b"'),
        ("-Xcompiler -Wall,-DHOST -Xcompiler='-g -fPIC'", "-Wall -DHOST -g -fPIC"),
        ("-Xcompiler=-ffast-math", "-Xarch_host -ffast-math"),
        ("-march=native", "-march=native"),
        ("-gencode arch=compute_80,code=sm_80 -Xptxas -v --expt-relaxed-constexpr -t0", ""),
        ("-Xptxas=-v,--fmad=false", "-Xarch_device -ffp-contract=off"),
        ("-Werror all-warnings -Werror=format", "-Werror=format"),
        ("-G", "-g -Xarch_device -O0 -D__CUDACC_DEBUG__"),
    ],
)
def test_nvccs_options_on_amd(given, expected):
    assert flags("hip", "k.cu", CMAKE_CUDA_FLAGS=given) == expected


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("-ffp-contract=off", "--fmad=false -Xcompiler=-ffp-contract=off"),
        ("-Xarch_device -ffp-contract=off", "--fmad=false"),
        ("-fgpu-default-stream=per-thread", "--default-stream=per-thread"),
        ("-DPAIR=1,2", "-DPAIR=1\\,2"),
        ("--offload-arch=gfx90a -munsafe-fp-atomics -mllvm -amdgpu-early-inline-all=true", ""),
        ("-Werror -Wl,--as-needed", "-Xcompiler=-Werror"),
    ],
)
def test_clangs_options_on_nvidia(given, expected):
    assert flags("cuda", "k.hip", CMAKE_HIP_FLAGS=given) == expected


@pytest.mark.parametrize(
    ("backend", "source", "language", "option", "cause"),
    [
        ("cuda", "k.cpp", "CXX", "-fshort-enums", "the usual layout of types"),
        ("cuda", "k.hip", "HIP", "-mwavefrontsize64", "a warp has 32 lanes"),
        ("hip", "k.cu", "CUDA", "--no-align-double", "the layout of structures"),
        ("hip", "k.cu", "CUDA", "--never-heard-of", "neither it nor the C++ compiler knows"),
        ("hip", "k.cpp", "CXX", "-fsingle-precision-constant", "does not take that option"),
        ("cpu", "k.cu", "CUDA", "--ftz=true", "flush the subnormal numbers"),
    ],
)
def test_an_option_that_changes_results_and_has_no_equal(backend, source, language, option, cause):
    report = Report(backend, **{f"CMAKE_{language}_FLAGS": option}).device_target("app", source)
    report.device, report.host = Picky([option]), Picky(["--never-heard-of"])
    with pytest.raises(TriarchError) as caught:
        report.decide()
    for part in (f"'{option}', from CMAKE_{language}_FLAGS", f"/s/{source}", cause, "Take it out"):
        assert part in str(caught.value)


def test_a_project_may_give_such_an_option_to_the_hosts_half_itself():
    given = {"CMAKE_CXX_FLAGS": "-fwrapv", "CMAKE_CUDA_FLAGS": "-Xcompiler=-fwrapv"}
    assert flags("cuda", "k.cpp", **given) == ""


@pytest.mark.parametrize(
    ("source", "variables", "is_optimised"),
    [
        ("k.cu", {}, True),
        ("k.cpp", {}, True),
        ("k.cu", {"CMAKE_CUDA_FLAGS": "-g -O0"}, True),
        ("k.cu", {"CMAKE_CUDA_FLAGS": "-G"}, False),
        ("k.cu", {"CMAKE_HIP_FLAGS": "-O0"}, False),
        ("k.cpp", {"CMAKE_CXX_FLAGS": "-g"}, False),
        ("k.hip", {"CMAKE_HIP_FLAGS": "-O1"}, False),
    ],
)
def test_kernels_are_optimised_as_their_own_compiler_would(source, variables, is_optimised):
    added = flags("hip", source, CMAKE_BUILD_TYPE="", **variables)
    assert added.endswith("-Xarch_device -O3") == is_optimised


def test_a_source_keeps_its_assertions_where_the_hosts_do():
    assert flags("hip", "k.cpp", CMAKE_CXX_FLAGS_RELEASE="-O2") == "-UNDEBUG -O2"


def test_the_backends_own_flags_and_the_targets_outweigh_those_of_cxx():
    variables = {"CMAKE_CXX_FLAGS": "-DN=1 -DM=1 -march=a", "CMAKE_HIP_FLAGS": "-DN=2"}
    assert flags("hip", "k.cpp", {"COMPILE_OPTIONS": "-march=b"}, **variables) == "-DM=1"


def test_a_later_option_still_undoes_part_of_an_earlier_one():
    own = {"COMPILE_OPTIONS": "-fno-finite-math-only"}
    added = flags("hip", "k.cpp", own, CMAKE_CXX_FLAGS="-ffast-math")
    assert added == "-ffast-math -fno-finite-math-only"


def test_each_configuration_has_its_own():
    variables = {
        "CMAKE_CXX_FLAGS_DEBUG": "-g -DCHECKS",
        "CMAKE_CONFIGURATION_TYPES": "Debug;Release",
    }
    decided = Report(**RELEASE, **variables).device_target("app", "k.cpp").decide()
    assert (decided.flags("k.cpp", "Debug"), decided.flags("k.cpp", "Release")) == (
        "-g -DCHECKS",
        "",
    )


def test_a_condition_that_only_cmake_can_evaluate_is_kept():
    own = "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<PLATFORM_ID:Linux>>:LINUX>"
    decided = Report(**RELEASE).device_target("app", "k.cpp", COMPILE_DEFINITIONS=own).decide()
    assert decided.of("/s/k.cpp", "COMPILE_OPTIONS") == ["$<$<AND:1,$<PLATFORM_ID:Linux>>:-DLINUX>"]


def test_an_imported_targets_options_are_fitted_for_its_device_users_alone():
    report = Report(**RELEASE).imported("MPI::F", INTERFACE_COMPILE_OPTIONS="-Wall;-fallow-it")
    report.device = Picky(["-fallow-it"])
    report.device_target("app", "k.cpp", LINK_LIBRARIES="MPI::F")
    decided = report.target("host", "main.cpp", LINK_LIBRARIES="MPI::F").decide()
    (key,), (options,) = (
        decided.of("app", "_TRIARCH_WITHHELD"),
        decided.of("MPI::F", "INTERFACE_COMPILE_OPTIONS"),
    )
    assert f"$<IN_LIST:{key}," in options and options.endswith(":-Wall;-fallow-it>")
    assert decided.flags("k.cpp") == "-Wall" and not decided.of("host", "_TRIARCH_WITHHELD")
    assert "only host sources get -fallow-it" in decided.notes


@pytest.mark.parametrize("given", ["-Werror -fa -Wb -fc", "-fa -Wb -fc -Werror"])
def test_options_that_fail_only_together_are_found(given):
    report = Report(**RELEASE, CMAKE_CXX_FLAGS=given).device_target("app", "k.cpp")
    report.device = Picky(clashes=[["-Werror", "-Wb"]])
    assert report.decide().flags("k.cpp") == given.replace(" -Wb", "")


def test_targets_that_share_a_source_keep_their_own_flags():
    report = Report(**RELEASE)
    for name in "ab":
        report.device_target(
            name, "k.cpp", COMPILE_DEFINITIONS=f"$<$<COMPILE_LANGUAGE:CXX>:{name}>"
        )
    assert report.decide().of("/s/k.cpp", "COMPILE_OPTIONS") == [
        f"$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,{name}>:-D{name}>" for name in "ab"
    ]


@pytest.mark.parametrize(
    ("variables", "own", "standard"),
    [
        ({"CMAKE_CXX_FLAGS": "-std=gnu++2a"}, {}, ["20"]),
        ({"CMAKE_CXX_FLAGS": "-std=c++11"}, {}, []),
        ({}, {"CUDA_STANDARD": "20", "DIALECT": "CUDA"}, ["20"]),
        ({}, {"CUDA_STANDARD": "20"}, []),
    ],
)
def test_the_standard_of_each_language_counts(variables, own, standard, tmp_path):
    decided = (
        Report(**RELEASE, **variables).device_target("app", "k.cpp", **own).decide(str(tmp_path))
    )
    assert decided.of("app", "HIP_STANDARD") == standard and decided.flags("k.cpp") == ""


@pytest.mark.parametrize(
    ("variables", "own", "words"),
    [
        ({"CMAKE_CXX_FLAGS": "`pkg-config --cflags x`"}, {}, "which a shell would expand"),
        ({"CMAKE_CXX_FLAGS": "-DA='b"}, {}, "Mend its quotes"),
        ({}, {"COMPILE_OPTIONS": "$<GENEX_EVAL:$<TARGET_PROPERTY:MINE>>"}, "cannot tell what"),
        ({"IMPORTED_TARGETS": "Z::z"}, {"LINK_LIBRARIES": "Z::z"}, "before Triarch was found"),
        ({"CMAKE_HIP_FLAGS": "-w", "CMAKE_CXX_FLAGS": "-fopenmp"}, {}, "Take -w out"),
    ],
)
def test_flags_that_cannot_be_followed_are_refused(variables, own, words):
    with pytest.raises(TriarchError, match=words):
        Report(**variables).device_target("app", "k.cpp", **own).decide()


@pytest.mark.parametrize(
    "link", ["$<TARGET_PROPERTY:other,INTERFACE_LINK_LIBRARIES>", "$<$<LINK_LANGUAGE:C,CXX>:face>"]
)
def test_a_library_is_followed_through_a_links_expression(link):
    report = Report(**RELEASE).imported("other", INTERFACE_LINK_LIBRARIES="face")
    report.imported("face", INTERFACE_COMPILE_DEFINITIONS="$<$<COMPILE_LANGUAGE:CXX>:FACE>")
    decided = report.device_target("app", "k.cpp", LINK_LIBRARIES=link).decide()
    assert decided.flags("k.cpp") == "-DFACE"
    assert "LINK_LANGUAGE" not in str(decided.of("/s/k.cpp", "COMPILE_OPTIONS"))


def test_options_that_add_up_are_all_kept_in_their_order():
    given = "-Ia -Ib -Ia -mllvm -x -mllvm 1 -mllvm -y -mllvm 1"
    assert flags("hip", "k.cpp", CMAKE_CXX_FLAGS=given) == given


def test_the_last_of_three_rivals_counts():
    own = {"COMPILE_OPTIONS": "-DN=2;$<$<COMPILE_LANGUAGE:CXX>:-DN=3>"}
    assert flags("hip", "k.cpp", own, CMAKE_HIP_FLAGS="-DN=1") == "-UN -DN=3"
