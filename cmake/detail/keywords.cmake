# The keywords that triarch_add_library(), triarch_add_executable() and triarch_target_sources() share.

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/device_sources.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/dialect.cmake")

# Sets the caller's arg_<keyword>. One that has no value is defined, and empty.
function(_triarch_parse_keywords)
  set(
    lists
    SOURCES
    PROFILE
    DEFAULT_GRID
    UNIFORM_KERNELS
    NONUNIFORM_KERNELS
  )
  cmake_parse_arguments(arg SEPARABLE DIALECT "${lists}" ${ARGN})
  foreach(keyword IN ITEMS SEPARABLE DIALECT UNPARSED_ARGUMENTS ${lists})
    if(DEFINED arg_${keyword} OR keyword IN_LIST arg_KEYWORDS_MISSING_VALUES)
      set(arg_${keyword} "${arg_${keyword}}" PARENT_SCOPE)
    else()
      unset(arg_${keyword} PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Those that the caller has parsed.
function(_triarch_apply_keywords call target usage)
  # A mistyped keyword would pass for a file's name.
  set(keywords "${arg_SOURCES}")
  list(FILTER keywords INCLUDE REGEX "^[A-Z_]+$")
  foreach(keyword IN LISTS keywords)
    if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${keyword}")
      message(FATAL_ERROR "${call}: did not expect '${keyword}' among the sources. ${usage}")
    endif()
  endforeach()

  if(DEFINED arg_DIALECT)
    _triarch_set_dialect("${call}" "${target}" "${arg_DIALECT}")
  endif()
  if(arg_SEPARABLE)
    set_property(TARGET "${target}" PROPERTY _TRIARCH_SEPARABLE ON)
  endif()
  _triarch_add_device_sources("${call}" "${target}" "${arg_SOURCES}")

  get_property(type TARGET "${target}" PROPERTY TYPE)
  foreach(keyword IN ITEMS PROFILE DEFAULT_GRID UNIFORM_KERNELS NONUNIFORM_KERNELS)
    if(NOT DEFINED arg_${keyword})
      continue()
    elseif(type STREQUAL "INTERFACE_LIBRARY")
      message(
        FATAL_ERROR
        "${call}: an INTERFACE library compiles nothing. Give ${keyword} to the targets that link it."
      )
    elseif(keyword STREQUAL "PROFILE")
      triarch_target_profile("${target}" ${arg_PROFILE})
    else()
      triarch_target_grids("${target}" ${keyword} ${arg_${keyword}})
    endif()
  endforeach()
endfunction()
