# Enables the hip backend in the caller's folder.

get_property(_triarch_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
if(NOT "HIP" IN_LIST _triarch_languages)
  set_property(GLOBAL PROPERTY _TRIARCH_OWNS_HIP TRUE)
endif()

# CMake's own checks of the compiler need the same ROCm as the sources, and clang takes it from the
# environment too.
get_property(_triarch_flags GLOBAL PROPERTY _TRIARCH_COMPILE_FLAGS)
set(_triarch_root "${CMAKE_HIP_COMPILER_ROCM_ROOT}")
set(_triarch_variables ROCM_PATH HIP_PATH HIP_DEVICE_LIB_PATH)
foreach(_triarch_name IN LISTS _triarch_variables)
  set(_triarch_users_${_triarch_name} "$ENV{${_triarch_name}}")
endforeach()
set(ENV{ROCM_PATH} "${_triarch_root}")
unset(ENV{HIP_PATH})
if(_triarch_flags MATCHES "--rocm-device-lib-path=([^;]+)")
  set(ENV{HIP_DEVICE_LIB_PATH} "${CMAKE_MATCH_1}")
endif()

# Before 3.28, CMake looks for hip-lang in lib alone, where Debian and Fedora do not have it. Its
# checks also pass -isystem /usr/include, which breaks #include_next.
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

set(CMAKE_HIP_PLATFORM amd)
enable_language(HIP)
set(CMAKE_HIP_COMPILER_ROCM_ROOT "${_triarch_root}")
foreach(_triarch_name IN LISTS _triarch_variables)
  set(ENV{${_triarch_name}} "${_triarch_users_${_triarch_name}}")
  unset(_triarch_users_${_triarch_name})
endforeach()

# Device code is complete in each object, so the project's own compiler links it. CMake would hand
# every program that uses such a library to clang, with clang's own C and OpenMP runtimes.
get_property(_triarch_owns_hip GLOBAL PROPERTY _TRIARCH_OWNS_HIP)
if(_triarch_owns_hip)
  set(CMAKE_HIP_LINKER_PREFERENCE_PROPAGATES 0)
  set(CMAKE_HIP_IMPLICIT_LINK_LIBRARIES ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  set(CMAKE_HIP_IMPLICIT_LINK_DIRECTORIES ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
endif()

_triarch_keep_runtime_path()
_triarch_describe_backend(
  LANGUAGE HIP
  MODULE_FOLDER cuda_hip
  NONUNIFORM_GRIDS
  LINK_LIBRARIES "${_triarch_runtime}"
  TARGET_PROPERTIES HIP_ARCHITECTURES
)

foreach(
  _triarch_name
  IN
  ITEMS languages flags variables lib root owns_hip runtime
)
  unset(_triarch_${_triarch_name})
endforeach()
