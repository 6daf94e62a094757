# Runs Python: once to plan, and once when the whole project has been read.

include_guard(GLOBAL)

# Sets each named variable in the caller's scope to the global property _TRIARCH_<name>.
function(_triarch_get)
  foreach(name IN LISTS ARGN)
    get_property(_triarch_value GLOBAL PROPERTY _TRIARCH_${name})
    set(${name} "${_triarch_value}" PARENT_SCOPE)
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

function(_triarch_find_python)
  if(NOT TRIARCH_PYTHON AND NOT "$ENV{TRIARCH_PYTHON}" STREQUAL "")
    set(TRIARCH_PYTHON "$ENV{TRIARCH_PYTHON}" CACHE FILEPATH "Runs Triarch's planner" FORCE)
  endif()
  # This avoids find_package(Python), which would pre-empt the project's own choice of Python.
  find_program(
    TRIARCH_PYTHON
    NAMES python3 python3.14 python3.13 python3.12 python3.11 python3.10 python3.9 python
    VALIDATOR _triarch_validate_python
    DOC "Runs Triarch's planner"
    NO_CMAKE_FIND_ROOT_PATH
  )
  set_property(GLOBAL PROPERTY _TRIARCH_PYTHON "${TRIARCH_PYTHON}")
endfunction()

# Sets `result` to a command that takes the name of a module in triarch._cmake, and its arguments.
function(_triarch_python_command result)
  _triarch_get(PYTHON)
  set(${result} "${PYTHON}" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/run_module.py" PARENT_SCOPE)
endfunction()

# Runs a Python module, and includes the commands that it writes, with its messages and any error.
function(_triarch_run_python module commands)
  set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/triarch")
  _triarch_python_command(run)
  execute_process(COMMAND ${run} ${module} "${folder}" RESULT_VARIABLE status ERROR_VARIABLE errors)
  if(NOT status STREQUAL "0")
    list(GET run 0 python)
    message(
      FATAL_ERROR
      " Triarch: cannot run the planner with ${python}: ${status}\n"
      "   Set TRIARCH_PYTHON to a Python 3.9 or newer.\n${errors}"
    )
  endif()
  include("${folder}/${commands}")
endfunction()

# Writes out all of CMake's variables, so that only the planner has to list the ones that it reads.
function(_triarch_write_variables _path)
  set(CMAKE_COMMAND "${CMAKE_COMMAND}") # hides that cache entry, for the check below
  get_cmake_property(_names VARIABLES)
  list(FILTER _names INCLUDE REGEX "^(_TRIARCH_|_CMAKE_HIP_ARCH|[A-Za-z])[A-Za-z0-9_]*$")
  string(ASCII 1 _q)
  set(_text "")
  # CMake lists a name twice if an ordinary variable hides a cache entry.
  set(_previous "")
  foreach(_name IN LISTS _names)
    string(COMPARE EQUAL "${_name}" "${_previous}" _is_hidden_${_name})
    set(_previous "${_name}")
  endforeach()
  foreach(_name IN LISTS _names)
    set(_cached "")
    # Reading ${name} would silence CMake's warning about a misspelt -D, and $CACHE{name} does not.
    # CMAKE_COMMAND shows whether this version of CMake does list hidden entries twice.
    if(DEFINED CACHE{${_name}} AND _is_hidden_CMAKE_COMMAND AND NOT _is_hidden_${_name})
      set(_value "$CACHE{${_name}}")
    else()
      set(_value "${${_name}}")
    endif()
    if(DEFINED CACHE{${_name}})
      set_property(GLOBAL PROPERTY _TRIARCH_CACHED_${_name} "$CACHE{${_name}}")
      get_property(_help CACHE ${_name} PROPERTY HELPSTRING)
      set(_cached ",${_q}cached${_q}:${_q}$CACHE{${_name}}${_q},${_q}help${_q}:${_q}${_help}${_q}")
    endif()
    string(REPLACE "${_q}" "" _value "${_value}")
    string(
      APPEND _text
      "{${_q}name${_q}:${_q}${_name}${_q},${_q}value${_q}:${_q}${_value}${_q}${_cached}},\n"
    )
  endforeach()
  _triarch_write_records("${_path}" "${_text}")
endfunction()

# Plans once for the whole tree, and sets the plan's variables in the caller's scope.
function(_triarch_plan)
  get_property(_is_planned GLOBAL PROPERTY _TRIARCH_BACKEND SET)
  if(_is_planned)
    _triarch_report_settings("triarch_enable_gpu()")
  else()
    _triarch_find_python()
    if(NOT TRIARCH_PYTHON)
      message(FATAL_ERROR " Triarch: found no Python 3.9 or newer.\n   Set TRIARCH_PYTHON to one.")
    endif()
    get_property(_TRIARCH_TORCH_PYTHON GLOBAL PROPERTY _TRIARCH_TORCH_PYTHON)
    _triarch_write_variables("${CMAKE_BINARY_DIR}/CMakeFiles/triarch/variables.json")
    _triarch_run_python(plan plan.cmake)
  endif()
  _triarch_get(BACKEND LANGUAGE VARIABLES DEFAULTS)
  foreach(name IN LISTS VARIABLES DEFAULTS)
    if(name IN_LIST VARIABLES OR NOT DEFINED ${name})
      _triarch_get(${name})
      set(${name} "${${name}}" PARENT_SCOPE)
    endif()
  endforeach()
  if(LANGUAGE)
    set(_TRIARCH_BACKEND_FILE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${BACKEND}.cmake" PARENT_SCOPE)
  endif()
endfunction()

# Records the plan in the cache. The tree is tied to a plan only once its language has been enabled.
function(_triarch_remember_plan)
  _triarch_get(TREE)
  set(_TRIARCH_TREE "${TREE}" CACHE INTERNAL "What Triarch configured this tree with")
endfunction()

# Reports the watched settings as `call` sees them, if they have changed since the last call.
function(_triarch_report_settings call)
  _triarch_get(WATCHED_SETTINGS LAST_SETTINGS)
  set(names "")
  set(values "")
  foreach(name IN LISTS WATCHED_SETTINGS)
    set(CACHED_${name} "$CACHE{${name}}")
    list(APPEND names ${name} CACHED_${name})
    string(APPEND values "${${name}}\n")
  endforeach()
  if(NOT values STREQUAL LAST_SETTINGS)
    set_property(GLOBAL PROPERTY _TRIARCH_LAST_SETTINGS "${values}")
    _triarch_report(settings "${call}" VARIABLE ${names})
  endif()
endfunction()
