# Helpers for the public functions. They check and report arguments; Python makes the decisions.

include_guard(GLOBAL)

# Stops unless the target is built here. With OWN, it must be defined in the current folder.
function(_triarch_require_target call target)
  _triarch_require_enabled("${call}")
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "${call}: there is no such target. Make it first.")
  endif()
  get_target_property(is_alias "${target}" ALIASED_TARGET)
  get_target_property(is_imported "${target}" IMPORTED)
  get_property(folder TARGET "${target}" PROPERTY BINARY_DIR)
  if(is_alias OR is_imported)
    message(FATAL_ERROR "${call}: it is an alias or is imported. Name a target that is built here.")
  elseif(ARGN STREQUAL "OWN" AND NOT folder STREQUAL CMAKE_CURRENT_BINARY_DIR)
    message(FATAL_ERROR "${call}: call it in the folder that makes the target.")
  endif()
endfunction()

# Adds a build step at `event`, which runs the command that Python later puts in the target's
# property _TRIARCH_<event>. CMake lets only the target's own folder add such a step.
function(_triarch_add_hook target event)
  get_property(folder TARGET "${target}" PROPERTY BINARY_DIR)
  get_property(type TARGET "${target}" PROPERTY TYPE)
  get_property(is_hooked TARGET "${target}" PROPERTY _TRIARCH_${event}_HOOK SET)
  if(
    NOT is_hooked
    AND folder STREQUAL CMAKE_CURRENT_BINARY_DIR
    AND NOT type MATCHES "^(OBJECT|INTERFACE)_"
  )
    set_property(TARGET "${target}" PROPERTY _TRIARCH_${event}_HOOK ON)
    set(command "$<GENEX_EVAL:$<TARGET_PROPERTY:${target},_TRIARCH_${event}>>")
    add_custom_command(
      TARGET "${target}"
      ${event}
      COMMAND "${command}"
      COMMAND_EXPAND_LISTS
      VERBATIM
    )
  endif()
endfunction()

# Sets _triarch_<keyword> in the caller's scope. A keyword given without a value is set to empty.
function(_triarch_parse_keywords)
  set(
    lists
    SOURCES
    PROFILE
    DEFAULT_GRID
    UNIFORM_KERNELS
    NONUNIFORM_KERNELS
  )
  cmake_parse_arguments(_triarch SEPARABLE DIALECT "${lists}" ${ARGN})
  foreach(keyword IN ITEMS SEPARABLE DIALECT UNPARSED_ARGUMENTS ${lists})
    if(DEFINED _triarch_${keyword} OR keyword IN_LIST _triarch_KEYWORDS_MISSING_VALUES)
      set(_triarch_${keyword} "${_triarch_${keyword}}" PARENT_SCOPE)
    else()
      unset(_triarch_${keyword} PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Adds the sources to the target, and sets `result` to them as the target's property spells them.
function(
  _triarch_add_sources
  call
  target
  items
  usage
  result
)
  get_property(type TARGET "${target}" PROPERTY TYPE)
  set(scope PRIVATE)
  set(property SOURCES)
  if(type STREQUAL "INTERFACE_LIBRARY")
    set(scope INTERFACE)
    set(property INTERFACE_SOURCES)
  endif()
  set(located "")
  foreach(item IN LISTS items)
    set(path "${CMAKE_CURRENT_SOURCE_DIR}/${item}")
    if(NOT IS_ABSOLUTE "${item}" AND NOT item MATCHES "[<>]" AND NOT EXISTS "${path}")
      get_source_file_property(is_made_there "${path}" GENERATED)
      if(item MATCHES "^[A-Z_]+$") # a mistyped keyword would pass for a file's name
        message(FATAL_ERROR "${call}: did not expect '${item}' among the sources. ${usage}")
      elseif(NOT is_made_there) # the file must be generated in the build folder
        set(item "${CMAKE_CURRENT_BINARY_DIR}/${item}")
      endif()
    endif()
    list(APPEND located "${item}")
  endforeach()
  get_property(_triarch_before TARGET "${target}" PROPERTY ${property})
  target_sources("${target}" ${scope} ${located})
  get_property(_triarch_after TARGET "${target}" PROPERTY ${property})
  string(LENGTH "${_triarch_before}" length)
  string(SUBSTRING "${_triarch_after}" ${length} -1 added)
  set(${result} "${added}" PARENT_SCOPE)
endfunction()

# Applies to the target the keywords that the caller has parsed with _triarch_parse_keywords().
function(_triarch_apply_keywords call target usage)
  string(TOUPPER "${_triarch_DIALECT}" dialect)
  if(DEFINED _triarch_DIALECT AND NOT dialect MATCHES "^(CUDA|HIP)$")
    message(FATAL_ERROR "${call}: DIALECT is '${_triarch_DIALECT}'. Give CUDA or HIP.")
  endif()
  _triarch_add_sources("${call}" "${target}" "${_triarch_SOURCES}" "${usage}" sources)
  _triarch_report_values(
    call
    "${call}"
    TARGET
    "${target}"
    ADDS_SOURCES
    ON
    SOURCES
    "${sources}"
    DIALECT
    "${dialect}"
    SEPARABLE
    "${_triarch_SEPARABLE}"
  )
  _triarch_get(CHECK_ARCH)
  if(CHECK_ARCH)
    _triarch_add_hook("${target}" POST_BUILD)
  endif()

  get_property(type TARGET "${target}" PROPERTY TYPE)
  foreach(keyword IN ITEMS PROFILE DEFAULT_GRID UNIFORM_KERNELS NONUNIFORM_KERNELS)
    if(NOT DEFINED _triarch_${keyword})
      continue()
    elseif(type STREQUAL "INTERFACE_LIBRARY")
      message(
        FATAL_ERROR
        "${call}: an INTERFACE library compiles nothing. Give ${keyword} to the targets that link it."
      )
    elseif(keyword STREQUAL "PROFILE")
      triarch_target_profile("${target}" ${_triarch_PROFILE})
    else()
      triarch_target_grids("${target}" ${keyword} ${_triarch_${keyword}})
    endif()
  endforeach()
endfunction()
