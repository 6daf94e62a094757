# Enables the hip backend in the caller's folder.

get_property(_triarch_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
if(NOT "HIP" IN_LIST _triarch_languages)
  set_property(GLOBAL PROPERTY _TRIARCH_OWNS_HIP TRUE)
endif()

set(_triarch_root "${CMAKE_HIP_COMPILER_ROCM_ROOT}")

# Before 3.28, CMake looks for the hip-lang package only in lib, where Debian and Fedora do not put
# it. CMake's checks also pass -isystem /usr/include, which breaks #include_next.
get_property(_triarch_runtime GLOBAL PROPERTY _TRIARCH_RUNTIME_LIBRARY)
cmake_path(GET _triarch_runtime PARENT_PATH _triarch_lib)
if(CMAKE_VERSION VERSION_LESS 3.28 AND NOT _triarch_lib STREQUAL "${_triarch_root}/lib")
  set(CMAKE_HIP_COMPILER_ROCM_ROOT "${CMAKE_BINARY_DIR}/CMakeFiles/triarch/rocm")
  file(
    CONFIGURE
    OUTPUT "${CMAKE_HIP_COMPILER_ROCM_ROOT}/lib/cmake/hip-lang/hip-lang-config.cmake"
    CONTENT
      [=[
include([==[@_triarch_lib@/cmake/hip-lang/hip-lang-config.cmake]==])
list(APPEND CMAKE_HIP_IMPLICIT_INCLUDE_DIRECTORIES /usr/include)
]=]
    @ONLY
  )
endif()

# CMake identifies the compiler by linking without the linker flags. If that fails, it drops the
# plan's flags too, and ends up with a compiler that it cannot drive. With -c, it skips the link.
set(CMAKE_HIP_COMPILER_ID_TEST_FLAGS_FIRST "-v -c")
set(CMAKE_HIP_PLATFORM amd)
_triarch_enable_language(HIP)
unset(CMAKE_HIP_COMPILER_ID_TEST_FLAGS_FIRST)
set(CMAKE_HIP_COMPILER_ROCM_ROOT "${_triarch_root}")

# For HIP alone, the Makefile generators find headers with CMake's own scanner. It misses headers
# that a macro names or a flag leads to, so changing them would not trigger a rebuild.
if(
  CMAKE_GENERATOR MATCHES "Makefiles"
  AND (NOT DEFINED CMAKE_DEPENDS_USE_COMPILER OR CMAKE_DEPENDS_USE_COMPILER)
)
  set(CMAKE_HIP_DEPFILE_FORMAT gcc)
  set(CMAKE_HIP_DEPENDS_USE_COMPILER TRUE)
endif()

# Gives hip::device the plan's architectures. ROCm's package may have been found before the plan was
# made, and have picked architectures of its own.
function(_triarch_retarget_hip_device property condition)
  get_property(flags TARGET hip::device PROPERTY ${property})
  list(FILTER flags EXCLUDE REGEX "--offload-arch=")
  foreach(arch IN LISTS CMAKE_HIP_ARCHITECTURES)
    list(APPEND flags "$<$<${condition}:CXX>:--offload-arch=${arch}>")
  endforeach()
  set_property(TARGET hip::device PROPERTY ${property} ${flags})
endfunction()
if(TARGET hip::device)
  _triarch_retarget_hip_device(INTERFACE_COMPILE_OPTIONS COMPILE_LANGUAGE)
  _triarch_retarget_hip_device(INTERFACE_LINK_LIBRARIES LINK_LANGUAGE)
endif()

# The CMake package of a ROCm PyTorch fails if it finds neither a GPU nor this variable.
if("$ENV{PYTORCH_ROCM_ARCH}" STREQUAL "")
  set(ENV{PYTORCH_ROCM_ARCH} "${CMAKE_HIP_ARCHITECTURES}")
endif()

# Device code is linked before host code, so the project's own compiler can do the final link. By
# default CMake would link every user of a HIP library with clang, and so with clang's C and OpenMP
# runtimes.
get_property(_triarch_owns_hip GLOBAL PROPERTY _TRIARCH_OWNS_HIP)
if(_triarch_owns_hip)
  set(CMAKE_HIP_LINKER_PREFERENCE_PROPAGATES 0)
endif()
set(CMAKE_HIP_IMPLICIT_LINK_LIBRARIES ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
set(CMAKE_HIP_IMPLICIT_LINK_DIRECTORIES ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})

foreach(
  _triarch_name
  IN
  ITEMS languages lib root owns_hip runtime
)
  unset(_triarch_${_triarch_name})
endforeach()
