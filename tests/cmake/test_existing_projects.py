"""Projects as they are, before they come to Triarch."""

import pytest
from support.programs import EMULATOR, holds, run
from support.selection import in_matrix
from support.trees import USE, Tree, oldest_cmake, project

pytestmark = pytest.mark.slow


def kernel(name, value):
    return f"""
#include <triarch/device.hpp>
int {name}() {{
  triarch::device_buffer<int> buffer(1);
  int *p = buffer.data(), result = 0;
  triarch::for_each(1, [=] TRIARCH_HOST_DEVICE(std::size_t) {{ *p = {value}; }});
  triarch::copy(p, p + 1, &result);
  return result;
}}
"""


def main(*names):
    declared = "".join(f"int {name}();\n" for name in names)
    calls = " + ".join(f"{name}()" for name in names)
    return f'#include <cstdio>\n{declared}int main() {{ std::printf("%d", {calls}); }}\n'


SHAPES = """
add_library(warnings INTERFACE)
target_compile_options(warnings INTERFACE -Wall -Werror -Wlogical-op
                       $<$<CONFIG:Release>:-march=x86-64>)
add_compile_options(-fno-omit-frame-pointer -ftree-loop-distribution)

triarch_add_library(objects OBJECT SOURCES one.cpp $<IF:$<CONFIG:Debug>,debug.cpp,release.cpp>)
target_link_libraries(objects PRIVATE warnings)
triarch_add_library(sources INTERFACE SOURCES shared.cpp)
add_library(p::sources ALIAS sources)
triarch_add_library(made STATIC SOURCES made.cpp)
add_custom_command(OUTPUT made.cpp
                   COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/made.in made.cpp)
add_subdirectory(programs)
"""
PROGRAMS = """
add_executable(app ../main.cpp $<TARGET_OBJECTS:objects>)
target_link_libraries(app PRIVATE made p::sources warnings)
"""


@pytest.mark.parametrize(
    ("name", "generator"),
    [
        ("cuda", "Ninja Multi-Config"),
        ("hip7", "Ninja Multi-Config"),
        ("sycl", "Unix Makefiles"),
        ("cpu", "Ninja"),
    ],
)
def test_every_kind_of_library_source_and_option(name, generator, tree_for, prints, tmp_path):
    source = project(
        tmp_path / "p",
        USE + SHAPES,
        one_cpp=kernel("one", 1),
        release_cpp=kernel("chosen", 20),
        debug_cpp="#error the other configuration",
        shared_cpp=kernel("shared", 300),
        made_in=kernel("made", 4000),
        main_cpp=main("one", "chosen", "shared", "made"),
    )
    (source / "programs").mkdir()
    (source / "programs/CMakeLists.txt").write_text(PROGRAMS)
    cmake = (name == "cpu" and oldest_cmake()) or "cmake"
    tree = tree_for(name, source, generator=generator, cmake=cmake)
    said = tree.configure("-DCMAKE_BUILD_TYPE=Release").text
    commands = tree.build("-v").stdout.splitlines()
    prints(tree, tree.file("app"), "4321")
    (host,) = (line for line in commands if " -c " in line and line.endswith("main.cpp"))
    assert "-Wlogical-op" in host and "-ftree-loop-distribution" in host
    assert ("only host sources get" in said) == (name in ("hip7", "sycl"))


@pytest.mark.parametrize(("name", "language"), [("cuda", "CUDA"), ("hip7", "HIP")])
def test_a_project_that_enables_the_language_itself(
    name, language, prefix, tree_for, prints, tmp_path
):
    suffix = "cu" if name == "cuda" else "hip"
    body = f"""
    add_library(own STATIC own.{suffix})
    target_link_libraries(own PRIVATE triarch::device)
    triarch_add_executable(app SOURCES main.cpp one.cpp SEPARABLE)
    target_link_libraries(app PRIVATE own)
    """
    own = "#include <triarch/device.hpp>\n__global__ void k() {}\nint own() { return 20; }"
    files = {
        f"own_{suffix}": own,
        "one_cpp": kernel("one", 1),
        "main_cpp": main("one", "own"),
    }
    tree = tree_for(name, project(tmp_path / "p", USE + body, f"CXX {language}", **files))
    compiler = [f"-DCMAKE_HIP_COMPILER={prefix('hip7')}/llvm/bin/clang++"] if name != "cuda" else []
    tree.configure("-DCMAKE_BUILD_TYPE=Release", *compiler)
    tree.build()
    prints(tree, tree.folder / "app", "21")


FIXED_FORM = """
      program main
      interface
        integer function one() bind(c)
        end function
      end interface
      print '(i0)', one()
      end
"""


def test_a_fortran_program_is_linked_by_its_own_compiler(tree_for, prints, tmp_path):
    sources = {"a": "a.f", "b": "b.for", "c": "$<$<BOOL:1>:c.FPP>"}
    body = USE + "triarch_add_library(objects OBJECT SOURCES k.cpp)\n"
    for name, source in sources.items():
        body += f"add_executable({name} {source} $<TARGET_OBJECTS:objects>)\n"
    files = dict.fromkeys(("a_f", "b_for", "c_FPP"), FIXED_FORM)
    files["k_cpp"] = kernel("one", 7).replace("int one", 'extern "C" int one')
    tree = tree_for("hip7", project(tmp_path / "p", body, "CXX Fortran", **files))
    tree.configure("-DCMAKE_BUILD_TYPE=Release")
    assert tree.build().text.count("Linking Fortran executable") == len(sources)
    for name in sources:
        prints(tree, tree.folder / name, "7")


WITH_MPI = """
#include <mpi.h>
#include <cstdio>
int main(int count, char** words) {
  MPI_Init(&count, &words);
  int own = one(), sum = 0;
  MPI_Allreduce(&own, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  std::printf("%d", sum);
  return MPI_Finalize();
}
"""


@pytest.mark.parametrize(
    ("name", "wrapper"), [in_matrix("cuda", False), in_matrix("hip7", False), ("hip7", True)]
)
def test_mpi_in_a_device_source(name, wrapper, prefix, tree_for, tmp_path):
    body = "find_package(MPI REQUIRED COMPONENTS CXX)\n" + USE
    body += "triarch_add_executable(app SOURCES main.cpp)\n"
    body += "target_link_libraries(app PRIVATE MPI::MPI_CXX)\n"
    tree = tree_for(name, project(tmp_path / "p", body, main_cpp=kernel("one", 7) + WITH_MPI))
    mpi = {"MPICH_CXX": "g++", **({"CXX": f"{prefix('mpi')}/bin/mpicxx"} if wrapper else {})}
    tree.configure(f"-DMPI_HOME={prefix('mpi')}", "-DCMAKE_BUILD_TYPE=Release", env=mpi)
    tree.build(env=mpi)
    assert holds(tree.folder / "app") == [tree.env["TRIARCH_ARCH"]]
    if name == "hip7":
        libraries = {"LD_LIBRARY_PATH": f"{prefix('mpi')}/lib"}
        assert run(EMULATOR, tree.folder / "app", env=libraries).text == "7"


OPTIONAL = """
option(USE_GPU "" OFF)
add_executable(app main.cpp)
if(USE_GPU)
  find_package(Triarch REQUIRED)
  triarch_enable_gpu()
  triarch_target_sources(app one.cpp)
else()
  target_sources(app PRIVATE host.cpp)
endif()
"""


def test_a_gpu_that_is_an_option(tree_for, prints, tmp_path):
    files = {"one_cpp": kernel("one", 1), "host_cpp": "int one() { return 2; }"}
    source = project(tmp_path / "p", OPTIONAL, main_cpp=main("one"), **files)
    tree = tree_for("hip7", source)
    for switch, answer in (("OFF", "2"), ("ON", "1"), ("OFF", "2")):
        tree.configure(f"-DUSE_GPU={switch}", "-DCMAKE_BUILD_TYPE=Release")
        tree.build()
        prints(tree, tree.folder / "app", answer)
    assert "amdhip" not in run("readelf", "-d", tree.folder / "app").text


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("triarch_add_executable(a k.cpp)", "did not expect 'k.cpp'"),
        ("triarch_add_executable(a SOURCES)", "it has no sources"),
        ("triarch_add_executable(a SOURCES k.cpp SEPERABLE)", "did not expect 'SEPERABLE'"),
        ("triarch_add_library(a INTERFACE PROFILE fast-math)", "to the targets that link it"),
        ("triarch_add_library(a SOURCES k_$<IF:1,a,b>.cpp)", "Write each name whole"),
        ("triarch_add_library(a SOURCES $<TARGET_PROPERTY:b,SOURCES>)", "Write each name whole"),
    ],
)
def test_a_call_that_cannot_be_followed(line, words, tmp_path):
    tree = Tree(project(tmp_path / "p", f"{USE}{line}\n"), tmp_path / "b")
    assert words in tree.configure("-DTRIARCH_BACKEND=cpu", status="failure").text
