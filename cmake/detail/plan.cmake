# Hands this tree's variables to the planner, and takes its answer as global properties.

include_guard(GLOBAL)

# The value that the user gave an architecture variable. CMake and ROCm's packages write defaults
# into the same cache entries, and those are no request.
function(_triarch_users_architectures name result)
  set(value "${${name}}")
  get_property(help CACHE ${name} PROPERTY HELPSTRING)
  set(default_helps "CUDA architectures" "HIP architectures")
  list(APPEND default_helps "AMD GPU targets to compile for" "GPU targets to compile for")
  if(help IN_LIST default_helps AND value STREQUAL "$CACHE{${name}}")
    if(NOT DEFINED CACHE{_TRIARCH_DEFAULT_${name}})
      set(default "${value}")
      if(name STREQUAL "CMAKE_CUDA_ARCHITECTURES" AND NOT "$ENV{CUDAARCHS}" STREQUAL "")
        set(default "$ENV{CUDAARCHS}")
      elseif(value STREQUAL "$CACHE{_TRIARCH_GIVEN_${name}}")
        set(default "")
      elseif(name STREQUAL "AMDGPU_TARGETS" OR help STREQUAL "GPU targets to compile for")
        # Older ROCm labels the user's value so too, and its only default is what Triarch set.
        set(default "$CACHE{_TRIARCH_LAST_ARCH}")
      endif()
      set(_TRIARCH_DEFAULT_${name} "${default}" CACHE INTERNAL "")
    endif()
    if(value STREQUAL "$CACHE{_TRIARCH_DEFAULT_${name}}")
      set(value "")
    endif()
  endif()
  set(_TRIARCH_GIVEN_${name} "${value}" CACHE INTERNAL "")
  set(${result} "${value}" PARENT_SCOPE)
endfunction()

function(_triarch_write_variables path)
  set(architectures CMAKE_CUDA_ARCHITECTURES CMAKE_HIP_ARCHITECTURES GPU_TARGETS AMDGPU_TARGETS)
  # All of them, so that what the planner reads is written down only there.
  get_cmake_property(names VARIABLES)
  list(FILTER names INCLUDE REGEX "^(_TRIARCH_TREE|[A-Z][A-Za-z0-9_]*)$")
  list(REMOVE_ITEM names ${architectures})
  set(lines "")
  foreach(name IN LISTS names architectures)
    set(value "${${name}}")
    set_property(GLOBAL PROPERTY _TRIARCH_SEEN_${name} "${value}")
    if(name IN_LIST architectures)
      _triarch_users_architectures(${name} value)
    elseif(value MATCHES "-NOTFOUND$" OR value STREQUAL "NOTFOUND")
      set(value "")
    endif()
    string(HEX "${value}" value)
    string(APPEND lines "${name}=${value}\n")
  endforeach()
  file(WRITE "${path}" "${lines}")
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
  _triarch_get(SETTINGS VARIABLES)
  list(FILTER VARIABLES INCLUDE REGEX "^CMAKE_.*_ARCHITECTURES$")
  foreach(name IN LISTS SETTINGS VARIABLES)
    set(value "${${name}}")
    get_property(seen GLOBAL PROPERTY _TRIARCH_SEEN_${name})
    get_property(planned GLOBAL PROPERTY _TRIARCH_${name})
    if(NOT value STREQUAL "" AND NOT value STREQUAL "${seen}" AND NOT value STREQUAL "${planned}")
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
  _triarch_get(BACKEND ARCH SORT_LIBRARY VARIABLES)
  foreach(name IN LISTS VARIABLES)
    _triarch_get(${name})
    set(${name} "${${name}}" PARENT_SCOPE)
  endforeach()
  set(TRIARCH_BACKEND_USED "${BACKEND}" PARENT_SCOPE)
  set(TRIARCH_ARCH_USED "${ARCH}" PARENT_SCOPE)
  set(TRIARCH_SORT_LIBRARY "${SORT_LIBRARY}" PARENT_SCOPE)
  set(_TRIARCH_BACKEND_FILE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${BACKEND}.cmake" PARENT_SCOPE)
endfunction()

# Only once the language works does the tree belong to it.
function(_triarch_remember_plan)
  _triarch_get(TREE ARCH)
  set(_TRIARCH_LAST_ARCH "${ARCH}" CACHE INTERNAL "")
  set(_TRIARCH_TREE "${TREE}" CACHE INTERNAL "What Triarch configured this tree with")
endfunction()
