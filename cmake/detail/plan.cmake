# Hands this tree's variables to the planner, and takes its answer as global properties.

include_guard(GLOBAL)

# All of them, so that what the planner reads is written down only there.
function(_triarch_write_variables _path)
  get_cmake_property(_names VARIABLES)
  list(FILTER _names INCLUDE REGEX "^(_TRIARCH_|_CMAKE_HIP_ARCH|[A-Za-z])[A-Za-z0-9_]*$")
  set(_lines "")
  foreach(_name IN LISTS _names)
    set(_value "${${_name}}")
    set_property(GLOBAL PROPERTY _TRIARCH_SEEN_${_name} "${_value}")
    if(DEFINED CACHE{${_name}})
      set_property(GLOBAL PROPERTY _TRIARCH_CACHED_${_name} "$CACHE{${_name}}")
      if(_value STREQUAL "$CACHE{${_name}}")
        get_property(_help CACHE ${_name} PROPERTY HELPSTRING)
        string(HEX "${_help}" _help)
        string(APPEND _lines "${_name}.help=${_help}\n")
      endif()
    endif()
    if(_value MATCHES "(^|-)NOTFOUND$")
      set(_value "")
    endif()
    string(HEX "${_value}" _value)
    string(APPEND _lines "${_name}=${_value}\n")
  endforeach()
  file(WRITE "${_path}" "${_lines}")
endfunction()

function(_triarch_python_command module result)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/run_module.py")
  set(${result} "${TRIARCH_PYTHON}" "${script}" ${module} PARENT_SCOPE)
endfunction()

function(_triarch_run_planner)
  if(NOT TRIARCH_PYTHON AND NOT "$ENV{TRIARCH_PYTHON}" STREQUAL "")
    set(TRIARCH_PYTHON "$ENV{TRIARCH_PYTHON}" CACHE FILEPATH "Runs Triarch's planner" FORCE)
  endif()
  # Not find_package(Python), which would pre-empt the project's own choice.
  find_program(
    TRIARCH_PYTHON
    NAMES python3 python3.14 python3.13 python3.12 python3.11 python3.10 python3.9 python
    VALIDATOR _triarch_validate_python
    DOC "Runs Triarch's planner"
    NO_CMAKE_FIND_ROOT_PATH
  )
  if(NOT TRIARCH_PYTHON)
    message(FATAL_ERROR " Triarch: found no Python 3.9 or newer.\n   Set TRIARCH_PYTHON to one.")
  endif()

  set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/triarch")
  _triarch_write_variables("${folder}/variables.txt")
  _triarch_python_command(plan run)
  execute_process(
    COMMAND ${run} "${folder}/variables.txt" "${folder}/settings.cmake" "${folder}/plan.cmake"
    RESULT_VARIABLE status
    ERROR_VARIABLE errors
  )
  include("${folder}/settings.cmake" OPTIONAL)
  if(status STREQUAL "2")
    message(FATAL_ERROR "${errors}")
  elseif(NOT status STREQUAL "0")
    message(
      FATAL_ERROR
      " Triarch: cannot run the planner with ${TRIARCH_PYTHON}: ${status}\n"
      "   Set TRIARCH_PYTHON to a Python 3.9 or newer.\n${errors}"
    )
  endif()
  include("${folder}/plan.cmake")

  _triarch_get(SUMMARY WARNINGS SNAPSHOTS PROFILES_FILE)
  message(STATUS "Triarch:\n${SUMMARY}")
  if(NOT WARNINGS STREQUAL "")
    message(WARNING "${WARNINGS}")
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${SNAPSHOTS} ${PROFILES_FILE})
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _triarch_mark_late_entries)
endfunction()

# What the project or a package caches after the plan must not pass for a request the next time.
function(_triarch_mark_late_entries)
  _triarch_get(OTHERS_SETTINGS ARCH_SETTINGS)
  foreach(name IN LISTS OTHERS_SETTINGS)
    set(value "$CACHE{${name}}")
    get_property(before GLOBAL PROPERTY _TRIARCH_CACHED_${name})
    get_property(planned GLOBAL PROPERTY _TRIARCH_${name})
    if(value STREQUAL "${before}")
      continue()
    endif()
    set(_TRIARCH_DEFAULT_${name} "${value}" CACHE INTERNAL "")
    if(name IN_LIST ARCH_SETTINGS AND value AND NOT value STREQUAL "${planned}")
      message(
        STATUS
        "Triarch: note: '${value}' in ${name} has no effect, as it was cached after Triarch had "
        "chosen. Pass it with -D to ask for it."
      )
    endif()
  endforeach()
endfunction()

function(_triarch_validate_python result candidate)
  execute_process(
    COMMAND "${candidate}" -S -c "import sys; sys.exit(sys.version_info < (3, 9))"
    RESULT_VARIABLE status
    OUTPUT_QUIET
    ERROR_QUIET
  )
  if(NOT status STREQUAL "0")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Sets a variable for each of the plan's results that is named.
function(_triarch_get)
  foreach(name IN LISTS ARGN)
    get_property(value GLOBAL PROPERTY _TRIARCH_${name})
    set(${name} "${value}" PARENT_SCOPE)
  endforeach()
endfunction()

# A tree has one plan, so a request that comes after it would be dropped.
function(_triarch_refuse_late_request call)
  _triarch_get(SETTINGS ARCH_SETTINGS)
  foreach(name IN LISTS SETTINGS ARCH_SETTINGS)
    set(value "${${name}}")
    get_property(seen GLOBAL PROPERTY _TRIARCH_SEEN_${name})
    get_property(planned GLOBAL PROPERTY _TRIARCH_${name})
    # OFF, as finding Torch leaves CMake's variable, asks for nothing.
    if(name IN_LIST ARCH_SETTINGS AND (NOT value OR value STREQUAL "$CACHE{${name}}"))
      continue()
    elseif(
      NOT value STREQUAL ""
      AND NOT value STREQUAL "${seen}"
      AND NOT value STREQUAL "${planned}"
    )
      message(
        FATAL_ERROR
        "${call}: ${name} was set to '${value}' after Triarch had chosen. Set it before the first "
        "triarch_enable_gpu(), and before Triarch is added as a subproject."
      )
    endif()
  endforeach()
endfunction()

# Plans once for the whole tree, and sets the plan's variables in the caller's scope.
function(_triarch_plan)
  _triarch_get(BACKEND)
  if(BACKEND STREQUAL "")
    _triarch_run_planner()
  else()
    _triarch_refuse_late_request("triarch_enable_gpu()")
  endif()
  _triarch_get(
    BACKEND
    ARCH
    SORT_LIBRARY
    VARIABLES
    MISSING_COMPILER
  )
  foreach(name IN LISTS VARIABLES)
    _triarch_get(${name})
    set(${name} "${${name}}" PARENT_SCOPE)
  endforeach()
  set(TRIARCH_BACKEND_USED "${BACKEND}" PARENT_SCOPE)
  set(TRIARCH_ARCH_USED "${ARCH}" PARENT_SCOPE)
  set(TRIARCH_SORT_LIBRARY "${SORT_LIBRARY}" PARENT_SCOPE)
  if(NOT MISSING_COMPILER)
    set(_TRIARCH_BACKEND_FILE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${BACKEND}.cmake" PARENT_SCOPE)
  endif()
endfunction()

# Only once the language works does the tree belong to it.
function(_triarch_remember_plan)
  _triarch_get(TREE)
  set(_TRIARCH_TREE "${TREE}" CACHE INTERNAL "What Triarch configured this tree with")
endfunction()
