"""What a project or its user tells CMake is built, or named in a note."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from support.programs import holds, run, sample, script, triarch_json
from support.selection import in_matrix
from support.trees import KERNEL, LIBRARY, USE, Tree, oldest_cmake, project

from triarch._planning.resolve import ALL_SETTINGS

pytestmark = pytest.mark.slow

ARCH = {"cuda": "sm_90", "hip": "gfx942", "sycl": "spir64"}
CACHED_80 = 'set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "CUDA architectures")\n'
OFF = "set(CMAKE_CUDA_ARCHITECTURES OFF)\n"


@pytest.fixture
def tree(toolchain, tmp_path):
    def make(tools, body=USE + LIBRARY, env=None, cmake="cmake", **files):
        env = {**toolchain(tools), **(env or {})}
        return Tree(project(tmp_path / "p", body, **files), tmp_path / "b", env, cmake)

    return make


@pytest.fixture
def old_cmake(missing):
    return oldest_cmake() or missing("needs CMake 3.25")


@pytest.mark.parametrize(
    ("body", "arch", "words"),
    [
        in_matrix(CACHED_80 + USE + LIBRARY, "sm_80", "from the option CMAKE_CUDA_ARCHITECTURES"),
        (CACHED_80 + "enable_language(CUDA)\n" + USE + LIBRARY, "sm_80", "from the option"),
        in_matrix(OFF + USE + LIBRARY, "sm_90", "from the hardware"),
        (USE + OFF + LIBRARY, "sm_90", "from the hardware"),
        (USE + CACHED_80 + LIBRARY, "sm_90", "CMAKE_CUDA_ARCHITECTURES has no effect"),
        (
            USE + "add_library(k SHARED)\nset_property(TARGET k PROPERTY CUDA_ARCHITECTURES 86)\n"
            "triarch_target_sources(k k.cpp)\n",
            "sm_86",
            "k is built for its own CUDA_ARCHITECTURES, 86",
        ),
    ],
    ids=["cached", "cached-then-enabled", "off-before", "off-after", "cached-late", "property"],
)
def test_a_projects_own_cuda_architectures(body, arch, words, tree):
    built = tree("cuda", body, {"TRIARCH_MACHINE": sample("h100")})
    for _ in range(2):
        assert words in built.configure().text
    built.build()
    assert holds(built.file("libk.so")) == [arch]


@pytest.mark.parametrize(
    ("name", "help_text"),
    [
        ("CMAKE_HIP_ARCHITECTURES", "HIP architectures"),
        ("GPU_TARGETS", "AMD GPU targets to compile for"),
    ],
)
def test_a_projects_own_hip_architectures(name, help_text, tree):
    body = f'set({name} gfx908 CACHE STRING "{help_text}")\n' + USE
    built = tree("hip", body, {"TRIARCH_MACHINE": sample("mi300a")})
    for _ in range(2):
        assert "<hip gfx908>" in built.configure().text


@pytest.mark.parametrize(
    ("option", "tools", "variable", "other", "arch"),
    [
        in_matrix("CUDA_PATH", "cuda12", "CUDA_HOME", "cuda11", "sm_90"),
        ("HIP_PATH", "hip7", "ROCM_PATH", "hip", "gfx942"),
        in_matrix("DPLROOT", "sycl2024", "DPL_ROOT", "sycl", "spir64"),
    ],
)
def test_an_option_names_the_toolkit(option, tools, variable, other, arch, tree, prefix, onedpl_of):
    named = (onedpl_of if "DPL" in option else prefix)(tools)
    body = USE + LIBRARY + "target_link_libraries(k PRIVATE triarch::sort)\n"
    built = tree(other, body, {variable: prefix(other), "TRIARCH_ARCH": arch})
    output = built.configure(f"-D{option}={named}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON").text
    assert f"in {variable} in the environment has no effect" in output or option == "DPLROOT"
    assert f"{named}/" in built.file("compile_commands.json").read_text()
    # Many projects still set HIP_PATH to a folder that only ROCm 5 had.
    status = int(option != "HIP_PATH")
    output = built.configure("--fresh", f"-D{option}=/nowhere", status=status).text
    assert f"the option {option} {'is' if status else 'has no effect'}" in output


@pytest.mark.parametrize("first", [True, in_matrix(False)], ids=["found-before", "found-after"])
def test_hip_device_follows_the_plan(first, tree, prefix):
    find = "find_package(hip REQUIRED)\n"
    body = (find + USE if first else USE + find) + "add_library(plain plain.cpp)\n"
    env = {"CMAKE_PREFIX_PATH": prefix("hip"), "CXX": f"{prefix('hip')}/bin/clang++"}
    source = "#include <hip/hip_runtime.h>\n__global__ void k() {}\n"
    built = tree("hip", body + "target_link_libraries(plain hip::device)\n", env, plain_cpp=source)
    for arch in ("gfx90a", "gfx1100"):
        assert "no effect" not in built.configure(env={"TRIARCH_ARCH": arch}).text
        built.build()
        assert holds(built.file("libplain.a")) == [arch]


@pytest.mark.parametrize(
    ("tools", "old", "asked", "given"),
    [
        in_matrix("cuda", True, 20, 20),
        ("cuda", True, 23, 20),
        in_matrix("cuda12", False, 23, 20),
        in_matrix("cuda11", False, 20, 17),
        in_matrix("hip", True, 23, 23),
        ("sycl", True, 23, 23),
    ],
)
def test_device_sources_get_the_newest_standard_there_is(tools, old, asked, given, tree, old_cmake):
    check = f"static_assert(__cplusplus / 100 == 20{given});\n"
    body = f"set(CMAKE_CXX_STANDARD {asked})\n" + USE + LIBRARY
    env = {"TRIARCH_ARCH": ARCH[tools.rstrip("012")]}
    built = tree(tools, body, env, old_cmake if old else "cmake", k_cpp=check + KERNEL)
    output = built.configure().text
    assert (f"asks for C++{asked}, and its device sources get C++{given}" in output) == (
        asked > given
    )
    built.build()


@pytest.mark.parametrize("backend", ARCH)
def test_a_dependencys_standard_and_later_flags_reach_device_sources(backend, tree, old_cmake):
    body = USE + LIBRARY + f'string(APPEND CMAKE_{backend.upper()}_FLAGS " -DLATER=1")\n'
    body += "add_library(new INTERFACE)\ntarget_compile_features(new INTERFACE cxx_std_20)\n"
    source = "static_assert(__cplusplus / 100 == 2020 && LATER);\n" + KERNEL
    env = {"TRIARCH_ARCH": ARCH[backend]}
    built = tree(backend, body + "target_link_libraries(k new)\n", env, old_cmake, k_cpp=source)
    built.configure()
    built.build()


@pytest.mark.parametrize("backend", ["cuda", in_matrix("hip"), in_matrix("sycl")])
def test_the_probes_use_what_the_build_uses(backend, tree, toolchain, tmp_path):
    """The compilers are named as CMake allows, with a launcher and with arguments."""
    env = {**toolchain(backend), "TRIARCH_ARCH": ARCH[backend]}
    compiler = Path(triarch_json("plan", env=env)["compiler"])
    log = tmp_path / "calls"
    logged = script(tmp_path / "bin" / compiler.name, f'echo "$@" >> {log}; exec {compiler} "$@"')
    ccache = script(tmp_path / "bin/ccache", f'echo "$1" >> {tmp_path}/launched; exec "$@"')
    language = backend.upper()
    env.update({f"{language}CXX": f"{ccache} {logged} -DNAMED", f"{language}FLAGS": "-DFLAG"})
    env.update(CXX=f"{ccache} g++", TRIARCH_PROFILE="fast-math")
    body = (
        "set(CMAKE_CXX_STANDARD 20)\n" + USE + LIBRARY + "target_link_libraries(k triarch::sort)\n"
    )
    built = tree(backend, body, env)
    built.configure("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    probes = [line.split() for line in log.read_text().splitlines() if "probe.cpp" in line]
    built.build()
    assert str(logged) in (tmp_path / "launched").read_text()

    def plain(words):
        """Less what CMake spells in its own way."""
        own = ("-I", "-isystem", "-gencode", "--generate-code", "-o", "-c", "-r", "-nostdlib", "-x")
        own += ("-fPIC", "-Xcompiler=-fPIC", "-Dk_EXPORTS", "-forward-unknown", "-D__HIP_ROCclr__")
        own += ("-DTRIARCH_BACKEND_IS_", "-fmacro-prefix-map")
        own += ("-idirafter", "-DTRIARCH_DEVICE_SYCL")  # which tell clangd what icpx implies
        flags = (word.replace("=gnu++", "=c++") for word in words if word.startswith("-"))
        return {flag for flag in flags if not flag.startswith(own) or flag.startswith("-ccbin")}

    (entry,) = json.loads(built.file("compile_commands.json").read_text())
    used = plain(shlex.split(entry["command"].rpartition(str(logged))[2]))
    assert {"-DNAMED", "-DFLAG", "-std=c++20", "-O3"} <= used
    assert any(used <= plain(probe) for probe in probes), used - plain(probes[-1])


@pytest.mark.parametrize(
    "name", ["CMAKE_CUDA_HOST_COMPILER", in_matrix("NVCC_CCBIN"), in_matrix("NVCC_PREPEND_FLAGS")]
)
def test_each_way_to_name_nvccs_host_compiler(name, tree, tmp_path):
    host = script(tmp_path / "bin/g++", 'exec g++ -DOURS "$@"')
    built = tree(
        "cuda", env={"TRIARCH_ARCH": "sm_90"}, k_cpp="#ifndef OURS\n#error\n#endif\n" + KERNEL
    )
    if name.startswith("CMAKE"):
        output = built.configure(f"-D{name}={host}", env={"CUDAHOSTCXX": "g++"}).text
        assert "'g++' in CUDAHOSTCXX in the environment has no effect" in output
    else:
        built.configure(env={name: f"-ccbin {host}" if "FLAGS" in name else host.parent})
    built.build()


@pytest.mark.matrix
def test_a_newer_gcc_without_cxx_headers(tree, prefix, tmp_path):
    """As on an Ubuntu that has the newest gcc, and only an older g++."""
    own = Path(run("g++", "-print-libgcc-file-name").stdout.strip()).parent
    newer = tmp_path / "gcc/lib/gcc" / own.parent.name / "99"
    newer.mkdir(parents=True)
    shutil.copy(own / "crtbegin.o", newer)
    clang = f'exec {prefix("hip7")}/llvm/bin/clang++ --gcc-toolchain={tmp_path}/gcc "$@"'
    wrapper = script(tmp_path / "clang++", clang)
    run(wrapper, "-xc++", "-fsyntax-only", "-include", "cmath", "/dev/null", status=1)
    built = tree("hip7", env={"HIPCXX": wrapper, "TRIARCH_ARCH": "gfx942"})
    built.configure()
    built.build()


@pytest.mark.matrix
def test_nvidias_thrust_on_the_include_path_of_a_clang_without_a_config_file(tree, prefix):
    (nvidia,) = Path(prefix("cuda12")).glob("targets/*/include")
    env = {"CPLUS_INCLUDE_PATH": nvidia, "HIPCXX": f"{prefix('clang23')}/bin/clang++"}
    source = "#include <triarch/sort.hpp>\n"  # which refuses the other vendor's Thrust
    body = USE + LIBRARY + "target_link_libraries(k PRIVATE triarch::sort)\n"
    built = tree("hip7", body, {**env, "TRIARCH_ARCH": "gfx942"}, k_cpp=KERNEL + source)
    built.configure()
    built.build(env=env)


@pytest.mark.matrix
def test_suffixes_that_are_newer_than_cmake(tree, old_cmake):
    built = tree("cuda", env={"TRIARCH_ARCH": "90a 100f"}, cmake=old_cmake)
    built.configure()
    built.build()
    assert holds(built.file("libk.so")) == ["sm_90a", "sm_100f"]


@pytest.mark.parametrize(
    ("backend", "kind", "flag", "words"),
    [
        (
            "cuda",
            "SHARED",
            "-gencode=arch=compute_80,code=sm_80",
            "for compute_90 sm_80 sm_90, and",
        ),
        ("hip", "OBJECT", "--offload-arch=gfx908", "for gfx908 gfx942, and the plan is for gfx942"),
    ],
)
def test_a_binary_that_is_not_the_plans_fails_the_check(backend, kind, flag, words, tree):
    body = f"add_library(k {kind})\ntriarch_target_sources(k k.cpp)\n"
    built = tree(backend, USE + body + f"target_compile_options(k PRIVATE {flag})\n")
    output = built.configure(f"-DTRIARCH_ARCH={ARCH[backend]}").text
    assert "k has flags that name architectures" in output
    assert f"k holds code {words}" in built.build(status="failure").text
    built.configure("-DTRIARCH_CHECK_ARCH=OFF")
    built.build()


@pytest.mark.parametrize(
    ("backend", "flags", "architectures"),
    [
        ("cuda", "-arch=sm_80", "sm_80"),
        in_matrix("hip", "--offload-arch=gfx908", "gfx908"),
        ("sycl", "-fsycl-targets=spir64_gen -Xs '-device pvc'", "pvc"),
    ],
)
def test_architectures_in_the_flags_are_the_plans(backend, flags, architectures, tree):
    env = {"TRIARCH_BACKEND": backend, "TRIARCH_MACHINE": sample("login-node")}
    built = tree(backend, env=env)
    output = built.configure(f"-DCMAKE_{backend.upper()}_FLAGS={flags}").text
    assert f"{architectures}>" in output and "not in the plan" not in output
    built.build()
    assert holds(built.file("libk.so")) == [architectures]


def unused(configured):
    """Returns the options that CMake's own warning lists."""
    return set(configured.stderr.partition("not used by the project:")[2].split())


@pytest.mark.parametrize("age", ["oldest", "newest"])
def test_cmake_still_warns_of_a_misspelt_option_and_of_none_that_triarch_reads(
    age, tree, old_cmake
):
    made = tree("cpu", "set(HIDDEN 1)\n" + USE, cmake=old_cmake if age == "oldest" else "cmake")
    read = [f"-D{name}=" for name in ALL_SETTINGS]
    said = made.configure("-DTRIARCH_ARHC=sm_90", "-DOWN=1", "-DHIDDEN=2", *read)
    assert unused(said) == {"TRIARCH_ARHC", "OWN"}


@pytest.mark.parametrize("age", ["oldest", "newest"])
def test_an_ordinary_variable_hides_the_option_of_its_name(age, tree, old_cmake):
    body = "set(TRIARCH_BACKEND cpu)\n" + USE
    made = tree("cpu", body, cmake=old_cmake if age == "oldest" else "cmake")
    assert "<cpu >" in made.configure("-DTRIARCH_BACKEND=no-such-backend").text


@pytest.mark.parametrize(("name", "root"), [("cuda", "CUDAToolkit_ROOT"), ("hip7", "ROCM_PATH")])
def test_a_toolchains_options_count_as_used(name, root, tree, prefix):
    arch = "-DTORCH_CUDA_ARCH_LIST=9.0" if name == "cuda" else "-DGPU_TARGETS=gfx942"
    options = [f"-DTRIARCH_BACKEND={name.rstrip('7')}", f"-D{root}={prefix(name)}", arch]
    options += ["-DCMAKE_CUDA_FLAGS=-O2", "-DCMAKE_HIP_FLAGS=-O2", "-DTYPO=1"]
    assert unused(tree("cpu").configure(*options)) == {"TYPO"}


def test_a_libtriarch_with_no_module_for_the_plan_is_warned_of(tree, tmp_path):
    core = tmp_path / "libtriarch.so.0"
    body = f"""add_library(triarch::kernels SHARED IMPORTED)
set_property(TARGET triarch::kernels PROPERTY IMPORTED_CONFIGURATIONS RELEASE)
set_property(TARGET triarch::kernels PROPERTY IMPORTED_LOCATION_RELEASE {core})
{USE}{LIBRARY}target_link_libraries(k PRIVATE triarch::kernels)
"""
    made, warning = tree("hip7", body), f"k links {core}, which has no module for hip"
    assert warning in made.configure("-DTRIARCH_ARCH=gfx942").text
    assert "no module" not in made.configure(env={"CONDA_BUILD": "1"}).text
    core.with_name("libtriarch_hip.so").touch()
    assert "no module" not in made.configure().text
    assert "no module" not in made.configure("--fresh", "-DTRIARCH_BACKEND=cpu").text
