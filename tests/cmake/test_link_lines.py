"""Real builds of SEPARABLE code, whose libraries reach the link in unusual ways."""

import sys

import pytest
from support.programs import holds, run, script
from support.selection import in_matrix
from support.trees import USE, oldest_cmake, project

pytestmark = pytest.mark.slow

HEADER = """
#include <triarch/device.hpp>
#ifdef TRIARCH_BACKEND_IS_SYCL
#define EXTERNAL SYCL_EXTERNAL
#else
#define EXTERNAL TRIARCH_HOST_DEVICE
#endif
EXTERNAL int thrice(int);
"""
KERNEL = """
#include "k.hpp"
int answer(int x) {
  triarch::device_buffer<int> buffer(1);
  int* p = buffer.data();
  triarch::for_each(1, [=] TRIARCH_HOST_DEVICE(std::size_t) { *p = thrice(x); });
  triarch::copy(p, p + 1, &x);
  return x;
}
"""
FILES = {
    "k_hpp": HEADER,
    "k_cpp": KERNEL,
    "thrice_cpp": '#include "k.hpp"\nEXTERNAL int thrice(int x) { return 3 * x; }\n',
    "main_cpp": '#include <cstdio>\nint answer(int);\nint main() { std::printf("%d", answer(2)); }',
}
LIBRARIES = """
triarch_add_library(functions STATIC SOURCES thrice.cpp SEPARABLE)
triarch_add_library(kernels STATIC SOURCES k.cpp SEPARABLE)
add_library(main OBJECT main.cpp)
"""
# Each is the end of a link line that gives the device function in `functions`.
FORMS = {
    "by_name": "-L${CMAKE_BINARY_DIR} -lfunctions",
    "any_suffix": "-Wl,-L,${CMAKE_BINARY_DIR}/odd -l:functions.lib",
    "thin": "${CMAKE_BINARY_DIR}/odd/libthin.a",
    "script": "-Wl,@${CMAKE_BINARY_DIR}/odd/words",
    "two_copies": "functions ${CMAKE_BINARY_DIR}/odd/libthin.a",
}
PROGRAM = """
add_executable({name} $<TARGET_OBJECTS:main>)
target_link_libraries({name} kernels {form})
"""


@pytest.mark.parametrize("name", ["cuda", "hip7", in_matrix("sycl")])
def test_a_library_in_each_form(name, tree_for, prints, tmp_path):
    programs = "".join(PROGRAM.format(name=name, form=form) for name, form in FORMS.items())
    tree = tree_for(name, project(tmp_path / "p", USE + LIBRARIES + programs, **FILES))
    tree.configure("-DCMAKE_BUILD_TYPE=Release")
    tree.build("-t", "functions")
    odd = tree.folder / "odd"
    odd.mkdir()
    run("cp", "../libfunctions.a", "functions.lib", cwd=odd)
    run("ar", "x", "functions.lib", cwd=odd)
    run("ar", "rcsT", "libthin.a", "thrice.cpp.o", cwd=odd)
    (odd / "functions.ld").write_text("GROUP(functions.lib)")
    (odd / "words").write_text(f"--whole-archive '{odd}/functions.ld' --no-whole-archive")
    tree.build()
    for program in FORMS:
        prints(tree, tree.folder / program, "6")


@pytest.mark.parametrize(
    ("name", "generator", "oldest"),
    [in_matrix("cuda", "Ninja", False), ("cuda", "Unix Makefiles", True), ("hip7", "Ninja", True)],
)
def test_response_files_and_a_comma_and_a_dollar_in_the_path(
    name, generator, oldest, tree_for, prints, tmp_path
):
    source = project(tmp_path / "p", f"{USE}{LIBRARIES}add_subdirectory(app [[c,d]])\n", **FILES)
    (source / "app").mkdir()
    (source / "app/CMakeLists.txt").write_text(PROGRAM.format(name="app", form="functions"))
    cmake = (oldest and oldest_cmake()) or "cmake"
    tree = tree_for(name, source, "a,$b", generator=generator, cmake=cmake)
    python = script(tmp_path / "e,$f/python", f'exec {sys.executable} "$@"')
    tree.configure("-DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON", f"-DTRIARCH_PYTHON={python}")
    tree.build()
    prints(tree, tree.folder / "c,d/app", "6")
    tree.assert_up_to_date()


NESTED_LAUNCH = """
__global__ void child() {}
__global__ void parent() { child<<<1, 1>>>(); }
int main() { parent<<<1, 1>>>(); }
"""


def test_nvcc_links_its_device_runtime_once_and_keeps_its_own_options(tree_for, tmp_path):
    body = """
    triarch_add_executable(app SOURCES app.cu SEPARABLE)
    target_link_options(app PRIVATE $<DEVICE_LINK:-Xnvlink=--verbose>)
    """
    tree = tree_for("cuda", project(tmp_path / "p", USE + body, app_cu=NESTED_LAUNCH))
    tree.configure("-DTRIARCH_CHECK_ARCH=OFF")  # as nvlink keeps no PTX of this program
    assert "Function properties for '_Z6parentv'" in tree.build().text
    assert holds(tree.folder / "app") == ["sm_90"]
