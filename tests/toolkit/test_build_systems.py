"""A project that knows only nvcc builds for AMD with its own build files, and runs."""

import pytest
from support.programs import EMULATOR, holds, run
from support.trees import Tree, oldest_cmake

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("toolkit")]

SUMS = "1056 3104"
MAKEFILE = """
FLAGS = -std=c++11 -gencode arch=compute_70,code=sm_70 -DFACTOR=2 -Xcompiler -Wall,-Werror -MMD -MP
all: by_nvcc by_gxx by_gfortran
%.o: %.cu
\tnvcc $(FLAGS) -dc $<
libk.a: sum.o scale.o
\tnvcc -lib $^ -o $@
by_nvcc: main.cpp libk.a
\tnvcc main.cpp -L. -lk $(LDFLAGS) -o $@
linked.o: libk.a
\tnvcc -dlink $^ -o $@
by_gxx: main.cpp linked.o
\tg++ -I$(CUDA_HOME)/include $^ libk.a -L$(CUDA_HOME)/lib64 -lcudart -lcuda -o $@
by_gfortran: main.f90 linked.o
\tgfortran $^ libk.a -L$(CUDA_PATH)/lib64 -lcudart_static -o $@
-include *.d
"""
FORTRAN = """
use iso_c_binding
interface
  subroutine sum_on_device(values) bind(c)
    import
    type(c_ptr), value :: values
  end subroutine
  integer function allocate(values, size, flags) bind(c, name="cudaMallocManaged")
    import
    type(c_ptr) :: values
    integer(c_size_t), value :: size
    integer, value :: flags
  end function
end interface
type(c_ptr) :: memory
real, pointer :: values(:)
if (allocate(memory, 256_c_size_t, 1) /= 0) stop 1
call c_f_pointer(memory, values, [64])
values = [(n, n = 1, 64)]
call sum_on_device(memory)
print *, int(values(1)), int(values(33))
end
"""


def test_make(shell, plain):
    (plain / "Makefile").write_text(MAKEFILE)
    (plain / "main.f90").write_text(FORTRAN)
    assert "warning" not in run("make", "-j4", cwd=plain, env=shell).text
    for program in ("by_nvcc", "by_gxx", "by_gfortran"):
        assert run(EMULATOR, plain / program).text == SUMS
        assert "/hip7/lib" in run("readelf", "-d", plain / program).text
    assert holds(plain / "by_gxx") == ["gfx942"]

    run("make", "--question", cwd=plain)
    (plain / "scale.cuh").touch()
    assert "-dc sum.cu" in run("make", "--dry-run", cwd=plain).text


CMAKE = """
cmake_minimum_required(VERSION 3.20...3.25)
project(plain CXX CUDA)
set(CMAKE_CUDA_ARCHITECTURES 70 80)
add_compile_definitions(FACTOR=2)

find_package(CUDAToolkit 11.8 REQUIRED)
add_library(k STATIC sum.cu scale.cu)
set_target_properties(k PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
add_executable(as_language main.cpp)
target_link_libraries(as_language k CUDA::cudart CUDA::cuda_driver CUDA::curand)

add_subdirectory(old)
"""
FIND_CUDA = """
find_package(CUDA 11.8 REQUIRED)
set(CUDA_SEPARABLE_COMPILATION ON)
cuda_add_executable(by_module ../sum.cu ../scale.cu ../main.cpp OPTIONS -arch=sm_70 -DFACTOR=2)
"""


@pytest.mark.parametrize("which", ["oldest", "newest"])
def test_cmake(which, shell, plain, missing):
    (plain / "CMakeLists.txt").write_text(CMAKE)
    (plain / "old").mkdir()
    (plain / "old/CMakeLists.txt").write_text(FIND_CUDA)
    if which == "oldest":
        cmake = oldest_cmake() or missing("needs CMake 3.25")
        tree = Tree(plain, plain / "build", shell, cmake, "Unix Makefiles")
    else:
        tree = Tree(plain, plain / "build", shell)
    assert "identification is NVIDIA 12.0" in tree.configure(package=None).text
    tree.build("-j2")
    for program in ("as_language", "old/by_module"):
        assert run(EMULATOR, tree.folder / program).text == SUMS


MESON = """
project('plain', 'cpp', 'cuda')
flags = import('unstable-cuda').nvcc_arch_flags(meson.get_compiler('cuda'), '8.0')
executable('app', 'main.cpp', 'both.cu', cuda_args: flags + ['-DFACTOR=2'],
           dependencies: dependency('cuda', modules: ['cudart']))
"""
BOTH = '#include "scale.cu"\n#include "sum.cu"\n'


def test_meson(shell, plain, prefix):
    (plain / "meson.build").write_text(MESON)
    (plain / "both.cu").write_text(BOTH)
    # Meson runs a program that it has built, which needs a runtime that loads.
    run(EMULATOR, f"{prefix('buildtools')}/bin/meson", "setup", "build", cwd=plain, env=shell)
    run("ninja", "-C", plain / "build", env=shell)
    assert run(EMULATOR, plain / "build/app").text == SUMS


CONFIGURE = """
AC_INIT([plain], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
AC_PROG_CXX
AC_PATH_PROG([NVCC], [nvcc])
CPPFLAGS="-I$CUDA_HOME/include" LDFLAGS="$LDFLAGS -L$CUDA_HOME/lib64"
AC_CHECK_HEADER([cuda_runtime.h], [], [AC_MSG_ERROR([no header])])
AC_CHECK_LIB([cudart], [cudaMalloc], [], [AC_MSG_ERROR([no runtime])])
AC_CHECK_LIB([cuda], [cuInit], [], [AC_MSG_ERROR([no driver])])
AC_CHECK_LIB([cublas], [cublasCreate_v2], [:], [AC_MSG_ERROR([no BLAS])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
"""
AUTOMAKE = """
bin_PROGRAMS = app
app_SOURCES = main.cpp both.cu
.cu.o:
\t$(NVCC) -arch=sm_70 -DFACTOR=2 -c $< -o $@
"""


def test_autotools(shell, plain, prefix):
    for name, text in {"configure.ac": CONFIGURE, "Makefile.am": AUTOMAKE, "both.cu": BOTH}.items():
        (plain / name).write_text(text)
    env = {**shell, "PATH": f"{shell['PATH']}:{prefix('buildtools')}/bin"}
    run("sh", "-ec", "autoreconf --install; ./configure; make", cwd=plain, env=env)
    assert run(EMULATOR, plain / "app").text == SUMS
