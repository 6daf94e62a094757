# Enables the hip backend in the caller's folder.

get_property(_triarch_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
if(NOT "HIP" IN_LIST _triarch_languages)
  set_property(GLOBAL PROPERTY _TRIARCH_OWNS_HIP TRUE)
endif()

# CMake's own checks of the compiler need the same ROCm as the sources.
get_property(_triarch_flags GLOBAL PROPERTY _TRIARCH_COMPILE_FLAGS)
list(FILTER _triarch_flags INCLUDE REGEX "^--rocm-path=")
set(_triarch_rocm_path "$ENV{ROCM_PATH}")
if(_triarch_flags)
  set(ENV{ROCM_PATH} "${CMAKE_HIP_COMPILER_ROCM_ROOT}")
endif()
set(CMAKE_HIP_PLATFORM amd)
enable_language(HIP)
set(ENV{ROCM_PATH} "${_triarch_rocm_path}")

# Device code is complete in each object, so the project's own compiler links it. CMake would hand
# every program that uses such a library to clang, with clang's own C and OpenMP runtimes.
get_property(_triarch_owns_hip GLOBAL PROPERTY _TRIARCH_OWNS_HIP)
if(_triarch_owns_hip)
  set(CMAKE_HIP_LINKER_PREFERENCE_PROPAGATES 0)
  set(CMAKE_HIP_IMPLICIT_LINK_LIBRARIES ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  set(CMAKE_HIP_IMPLICIT_LINK_DIRECTORIES ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
endif()

get_property(_triarch_runtime GLOBAL PROPERTY _TRIARCH_RUNTIME_LIBRARY)
_triarch_describe_backend(
  LANGUAGE HIP
  LINK_LIBRARIES "${_triarch_runtime}"
  TARGET_PROPERTIES HIP_ARCHITECTURES
)

foreach(
  _triarch_name
  IN
  ITEMS languages flags rocm_path owns_hip runtime
)
  unset(_triarch_${_triarch_name})
endforeach()
