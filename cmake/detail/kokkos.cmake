# Reports a project's Kokkos to _cmake/kokkos.py, and runs the commands that come back.

include_guard(GLOBAL)

function(_triarch_report_kokkos step folder)
  get_cmake_property(names VARIABLES)
  list(FILTER names INCLUDE REGEX "^Kokkos_(ENABLE|ARCH|IMPL)_")
  set(options "")
  foreach(name IN LISTS names)
    # An option that an earlier configure's plan cached must not be taken for the user's request.
    if(step STREQUAL "configuring" AND DEFINED _TRIARCH_SET_${name})
      get_property(help CACHE ${name} PROPERTY HELPSTRING)
      if(_TRIARCH_SET_${name} STREQUAL "$CACHE{${name}}" AND NOT help MATCHES "command line")
        unset(${name} CACHE)
      endif()
      unset(_TRIARCH_SET_${name} CACHE)
    endif()
    list(APPEND options "${name}=${${name}}")
  endforeach()
  _triarch_get(KOKKOS)
  _triarch_python_command(run)
  execute_process(
    COMMAND ${run} kokkos "${KOKKOS}" ${step} "${folder}" ${options}
    OUTPUT_VARIABLE commands
    COMMAND_ERROR_IS_FATAL ANY
  )
  cmake_language(EVAL CODE "${commands}")
endfunction()

# Makes a Kokkos that is added from the caller's folder include kokkos_project.cmake.
function(_triarch_await_kokkos)
  set(file "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kokkos_project.cmake")
  if(NOT CMAKE_PROJECT_Kokkos_INCLUDE STREQUAL file)
    set_property(GLOBAL PROPERTY _TRIARCH_USERS_KOKKOS_INCLUDE "${CMAKE_PROJECT_Kokkos_INCLUDE}")
    set(CMAKE_PROJECT_Kokkos_INCLUDE "${file}" PARENT_SCOPE)
  endif()
endfunction()

function(_triarch_check_kokkos)
  get_property(steered GLOBAL PROPERTY _TRIARCH_KOKKOS_STEERED SET)
  get_property(packages GLOBAL PROPERTY PACKAGES_FOUND)
  if(steered)
    _triarch_report_kokkos(steered "${Kokkos_BINARY_DIR}")
  elseif(TARGET kokkoscore AND Kokkos_BINARY_DIR)
    _triarch_report_kokkos(unsteered "${Kokkos_BINARY_DIR}")
  elseif("Kokkos" IN_LIST packages)
    _triarch_report_kokkos(installed "${Kokkos_DIR}")
  endif()
endfunction()
