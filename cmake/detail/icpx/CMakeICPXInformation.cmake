# Tells CMake how to compile a SYCL source.

set(CMAKE_INCLUDE_FLAG_ICPX "-I")
set(CMAKE_INCLUDE_SYSTEM_FLAG_ICPX "-isystem ")
set(CMAKE_ICPX_COMPILE_OPTIONS_VISIBILITY "-fvisibility=")
set(CMAKE_DEPFILE_FLAGS_ICPX "-MD -MT <DEP_TARGET> -MF <DEP_FILE>")
set(CMAKE_ICPX_DEPFILE_FORMAT gcc)
set(CMAKE_ICPX_DEPENDS_USE_COMPILER TRUE)
# A program in another language needs these when it links a static library of SYCL objects.
set(CMAKE_ICPX_IMPLICIT_LINK_LIBRARIES ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
set(CMAKE_ICPX_IMPLICIT_LINK_DIRECTORIES ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})

if(NOT CMAKE_SYCL_COMPILER_LAUNCHER AND DEFINED ENV{CMAKE_SYCL_COMPILER_LAUNCHER})
  set(CMAKE_SYCL_COMPILER_LAUNCHER "$ENV{CMAKE_SYCL_COMPILER_LAUNCHER}" CACHE STRING "Runs icpx")
endif()
set(_triarch_launcher ${CMAKE_SYCL_COMPILER_LAUNCHER})
list(TRANSFORM _triarch_launcher REPLACE "([\"`\\])" "\\\\\\1")
list(TRANSFORM _triarch_launcher REPLACE "^(.+)$" "\"\\1\" ")
list(JOIN _triarch_launcher "" _triarch_launcher)

# -r links each object's device code at once, so that any compiler can link the objects.
set(
  CMAKE_ICPX_COMPILE_OBJECT
  "${_triarch_launcher}<CMAKE_ICPX_COMPILER> <DEFINES> <INCLUDES> <FLAGS> -r -nostdlib -x c++ <SOURCE> -o <OBJECT>"
)
set(CMAKE_ICPX_INFORMATION_LOADED 1)
unset(_triarch_launcher)
