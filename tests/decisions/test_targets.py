"""Which files are device sources, and what their targets and those targets' users get."""

import pytest
from support.reports import Report

from triarch._model.errors import TriarchError

INTERFACE = {"TYPE": "INTERFACE_LIBRARY"}
STATIC = {"TYPE": "STATIC_LIBRARY"}


def refusal(report):
    with pytest.raises(TriarchError) as caught:
        report.decide()
    return " ".join(str(caught.value).split())


def test_every_vendors_file_of_a_target_is_a_device_source():
    report = Report().target("app", "main.cpp;a.cu;b.cu;c.CU;k.cpp;list.cu")
    report.source("list.cu", HEADER_FILE_ONLY="ON")
    decided = report.call("app", ADDS_SOURCES="ON", SOURCES="k.cpp;a.cu").decide()
    made = [c[2] for c in decided.commands if c[-2:] == ("LANGUAGE", "HIP")]
    assert made == ["/s/a.cu", "/s/b.cu", "/s/c.CU", "/s/k.cpp"]


@pytest.mark.parametrize(
    ("enabled", "fate"), [((), "leave it out"), (["CUDA"], "build it as CUDA")]
)
def test_a_plain_targets_cuda_source_is_refused_on_amd(enabled, fate):
    said = refusal(Report(enabled=enabled).target("k", "k.cu"))
    assert f"/s/k.cu, and CMake would {fate}" in said
    assert "triarch_target_sources(k <source>... DIALECT CUDA)" in said


def test_such_a_target_fails_only_when_built_if_it_is_not_built_by_default():
    decided = Report().target("k", "k.cu", EXCLUDE_FROM_ALL="ON").decide()
    assert ("add_dependencies", "k", "k_cannot_be_built") in decided.commands


def test_a_source_in_a_language_that_is_not_enabled_is_refused():
    assert "Add Fortran to the languages" in refusal(Report().device_target("a", "k.cpp;m.f90"))


def test_a_file_cannot_be_a_device_source_and_a_host_source():
    said = refusal(Report().device_target("gpu", "k.cpp").target("app", "k.cpp"))
    assert "a device source of gpu, and a host source of app" in said
    decided = Report("cpu").device_target("gpu", "k.cpp").target("app", "k.cpp").decide()
    assert not decided.of("/s/k.cpp", "LANGUAGE")


@pytest.mark.parametrize(
    ("link", "is_used"),
    [
        ("face", True),
        ("alias", True),
        ("$<BUILD_INTERFACE:$<TARGET_NAME_IF_EXISTS:face>>", True),
        ("$<$<PLATFORM_ID:Linux>:face>", True),
        ("$<$<BOOL:OFF>:face>", False),
        ("$<$<CONFIG:Debug>:face>", False),
        ("$<LINK_ONLY:face>", False),
        ("$<INSTALL_INTERFACE:face>", False),
        ("/usr/lib/face;-lface", False),
    ],
)
def test_an_interface_library_hands_its_settings_to_its_users_alone(link, is_used):
    report = Report().device_target("face", "k.cpp", SEPARABLE="ON", **INTERFACE)
    report.add("alias", "alias", ALIASED_TARGET="face")
    report.target("between", INTERFACE_LINK_LIBRARIES=link, **INTERFACE)
    decided = report.target("app", "main.cpp", LINK_LIBRARIES="between").decide()
    assert bool(decided.of("/s/k.cpp", "LANGUAGE")) == is_used
    assert ("triarch::separable" in decided.of("app", "LINK_LIBRARIES")) == is_used


@pytest.mark.parametrize(
    ("source", "own"),
    [
        ("k.cpp", {"SEPARABLE": "ON"}),
        ("k.cpp", {"CUDA_SEPARABLE_COMPILATION": "ON"}),
        ("k.cpp", {"COMPILE_OPTIONS": "$<$<COMPILE_LANGUAGE:HIP>:-fgpu-rdc>"}),
        ("k.cu", {"COMPILE_OPTIONS": "$<$<COMPILE_LANGUAGE:CUDA>:-rdc;true>"}),
    ],
)
def test_separable_code_is_linked_where_it_ends_up(source, own):
    report = Report().device_target("parts", source, TYPE="OBJECT_LIBRARY", **own)
    report.target("k", **STATIC).records[-1]["SOURCES"] = "$<TARGET_OBJECTS:parts>"
    report.target("plugin", TYPE="SHARED_LIBRARY", LINK_LIBRARIES="k")
    decided = report.target("app", "main.cpp", LINK_LIBRARIES="plugin").decide()
    assert decided.of("parts", "COMPILE_OPTIONS") == ["$<$<COMPILE_LANGUAGE:HIP>:-fgpu-rdc>"]
    assert "$<LINK_ONLY:triarch::separable>" in decided.of("k", "INTERFACE_LINK_LIBRARIES")
    linked = [name for name in ("k", "plugin", "app") if decided.of(name, "RULE_LAUNCH_LINK")]
    assert linked == ["plugin"]


def test_a_flag_under_a_false_condition_asks_for_nothing():
    report = Report().device_target("app", "k.cpp", COMPILE_OPTIONS="$<0:-fgpu-rdc>")
    assert not report.decide().of("app", "RULE_LAUNCH_LINK")


@pytest.mark.parametrize(
    ("sources", "own", "linker"),
    [
        ("k.cpp", {}, ["CXX"]),
        ("k.cpp;m.f90", {}, ["Fortran"]),
        ("k.cpp", {"LINKER_LANGUAGE": "C"}, []),
    ],
)
def test_the_projects_own_compiler_links(sources, own, linker):
    report = Report(enabled=["Fortran"]).device_target("app", sources, **own)
    assert report.decide().of("app", "LINKER_LANGUAGE") == linker


@pytest.mark.parametrize(("own", "given"), [("", ["gfx942"]), ("OFF", ["gfx942"]), ("gfx90a", [])])
def test_a_target_has_the_plans_architectures_or_its_own(own, given):
    decided = Report().device_target("k", "k.cpp", HIP_ARCHITECTURES=own).decide()
    assert decided.of("k", "HIP_ARCHITECTURES") == given
    assert ("k is built for its own HIP_ARCHITECTURES, gfx90a" in decided.notes) == (not given)


@pytest.mark.parametrize(
    ("own", "stops"),
    [
        ({"LINK_LIBRARIES": "triarch::fft"}, "configuring"),
        ({"LINK_LIBRARIES": "$<$<CONFIG:Debug>:triarch::fft>"}, "building"),
        ({"LINK_LIBRARIES": "triarch::fft", "EXCLUDE_FROM_ALL": "ON"}, "building"),
        ({"LINK_LIBRARIES": "$<$<CONFIG:Release>:triarch::fft>"}, "nothing"),
    ],
)
def test_a_missing_library_stops_only_what_links_it(own, stops):
    report = Report(CMAKE_BUILD_TYPE="Debug").imported("triarch::fft").target("app", "m.cpp", **own)
    report.setup = report.setup._replace(missing={"fft": ["it is not installed."]})
    if stops == "configuring":
        assert "it is not installed. The target app links triarch::fft" in refusal(report)
    else:
        assert ("triarch_fft_cannot_be_built" in str(report.decide().commands)) == (
            stops == "building"
        )


@pytest.mark.parametrize(("backend", "dialect"), [("cpu", "CUDA"), ("sycl", "HIP")])
def test_a_dialect_needs_a_vendors_backend(backend, dialect):
    said = refusal(Report(backend).device_target("app", "k.cpp", DIALECT=dialect))
    assert f"needs the cuda or the hip backend, and this tree has {backend}" in said


def test_a_target_has_one_dialect():
    report = Report().device_target("face", "", DIALECT="CUDA", **INTERFACE)
    said = refusal(report.device_target("app", "k.cpp", DIALECT="HIP", LINK_LIBRARIES="face"))
    assert "app, which links face: its DIALECT is already HIP" in said


def test_a_cycle_of_static_libraries_ends():
    report = Report().device_target(
        "a", "k.cpp", LINK_LIBRARIES="b", INTERFACE_LINK_LIBRARIES="b", **STATIC
    )
    own = "$<$<COMPILE_LANGUAGE:CXX>:B>;$<TARGET_PROPERTY:b,INTERFACE_COMPILE_DEFINITIONS>"
    report.target("b", INTERFACE_LINK_LIBRARIES="a", INTERFACE_COMPILE_DEFINITIONS=own, **STATIC)
    assert report.decide().flags("k.cpp") == "-DB -Xarch_device -O3"


@pytest.mark.parametrize("options", ["$<$<COMPILE_LANGUAGE:CXX>:-fsycl>", ""])
def test_a_kokkos_that_cannot_be_linked_with_device_sources(options):
    report = Report("sycl").target("kokkoscore", INTERFACE_COMPILE_OPTIONS=options, **STATIC)
    report.setup = report.setup._replace(links_with_kokkos=False, architectures=["pvc"])
    report.device_target("app", "k.cpp", LINK_LIBRARIES="kokkoscore")
    if options:
        assert "cannot link the two for pvc. Make app with plain" in refusal(report)
    else:  # it is built for the host alone
        assert report.decide().of("app", "LINKER_LANGUAGE") == ["CXX"]
