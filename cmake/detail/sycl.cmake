# Enables the sycl backend in the caller's folder, as a language of Triarch's own: ICPX. CMake has
# none before 4.5, and its SYCL would have icpx link the project's programs.

list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/icpx")
enable_language(ICPX)
list(POP_FRONT CMAKE_MODULE_PATH)

get_property(_triarch_runtime GLOBAL PROPERTY _TRIARCH_RUNTIME_LIBRARY)
_triarch_include_dir(_triarch_headers)
_triarch_keep_runtime_path()
_triarch_flags_for_no_paths(_triarch_flags)
_triarch_describe_backend(
  LANGUAGE ICPX
  MODULE_FOLDER sycl
  AT_FOLDER_END _triarch_take_sycl_flags
  LINK_LIBRARIES "${_triarch_runtime}"
  SOURCE_FLAGS ${_triarch_flags}
  # With -c, the rule's -r does nothing.
  SEPARABLE_FLAGS
    -c
    -Qunused-arguments
    "--include=${_triarch_headers}/triarch/detail/needs_device_link.hpp"
)
unset(_triarch_runtime)
unset(_triarch_headers)
unset(_triarch_flags)

# As for CMake's own languages, the flags count that a folder has at its end. The plan's are
# among them and not in the rule, as only a change of flags makes Make rebuild.
macro(_triarch_take_sycl_flags)
  get_property(CMAKE_ICPX_FLAGS GLOBAL PROPERTY _TRIARCH_LANGUAGE_FLAGS)
  set(CMAKE_ICPX_FLAGS "${CMAKE_SYCL_COMPILER_ARG1} ${CMAKE_ICPX_FLAGS} ${CMAKE_SYCL_FLAGS}")
  foreach(_triarch_type IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "${_triarch_type}" _triarch_type)
    if(DEFINED CMAKE_SYCL_FLAGS_${_triarch_type})
      set(CMAKE_ICPX_FLAGS_${_triarch_type} "${CMAKE_SYCL_FLAGS_${_triarch_type}}")
    endif()
  endforeach()
endmacro()
_triarch_take_sycl_flags()
