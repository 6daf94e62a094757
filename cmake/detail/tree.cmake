# What can be done only when the whole project has been read, as it depends on who links what.

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/host_options.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/links.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/openmp.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/separable.cmake")

function(_triarch_watch_folder)
  get_directory_property(watched _TRIARCH_WATCHED)
  if(watched OR CMAKE_SCRIPT_MODE_FILE)
    return()
  endif()
  set_property(DIRECTORY PROPERTY _TRIARCH_WATCHED ON)
  cmake_language(DEFER CALL _triarch_record_imported)
  _triarch_get(WATCHED)
  if(NOT WATCHED)
    set_property(GLOBAL PROPERTY _TRIARCH_WATCHED ON)
    # Twice, so that it comes after all else that is deferred there.
    cmake_language(
      DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
      CALL cmake_language
      DEFER
      CALL _triarch_finish_tree
    )
  endif()
endfunction()

function(_triarch_finish_tree)
  _triarch_record_tree()
  _triarch_get(BACKEND LANGUAGE MISSING_COMPILER)
  if(BACKEND STREQUAL "")
    string(
      CONCAT error
      " Triarch: this needs a backend, and none was chosen.\n"
      "   Call triarch_enable_gpu() after find_package(Triarch)."
    )
    foreach(
      name
      IN
      ITEMS openmp runtime blas fft rand separable
    )
      _triarch_withhold(triarch::${name} "${error}")
    endforeach()
    return()
  endif()

  if(MISSING_COMPILER)
    _triarch_users(triarch::openmp LINK users)
    if(users STREQUAL "")
      message(FATAL_ERROR "${MISSING_COMPILER}")
    endif()
    foreach(
      name
      IN
      ITEMS sort runtime blas fft rand separable
    )
      _triarch_withhold(triarch::${name} "${MISSING_COMPILER}")
    endforeach()
    _triarch_define_openmp()
    _triarch_remember_plan()
    return()
  endif()

  _triarch_hand_on_interfaces()
  _triarch_equip_holders()
  _triarch_get(PLAN_FILE DEVICE_TARGETS)
  if(PLAN_FILE AND DEVICE_TARGETS)
    file(TOUCH "${PLAN_FILE}.device-sources") # so the wheel must hold their code
  endif()
  _triarch_apply_dialects()
  foreach(
    name
    IN
    ITEMS sort runtime blas fft rand
  )
    _triarch_get(MISSING_${name})
    if(MISSING_${name})
      _triarch_withhold(triarch::${name} "${MISSING_${name}}")
    endif()
  endforeach()
  _triarch_define_openmp()
  if(NOT LANGUAGE STREQUAL "CXX")
    _triarch_fit_host_options()
    _triarch_link_device_code()
  endif()
endfunction()

# A variable as the target's folder had it at its end.
function(_triarch_variable_at target name result)
  get_property(folder TARGET "${target}" PROPERTY BINARY_DIR)
  get_directory_property(value DIRECTORY "${folder}" DEFINITION ${name})
  set(${result} "${value}" PARENT_SCOPE)
endfunction()

function(_triarch_require_plan_at target reason)
  _triarch_variable_at("${target}" TRIARCH_BACKEND_USED backend)
  if(NOT backend)
    message(
      FATAL_ERROR
      "Triarch: ${target} ${reason}. Call triarch_enable_gpu() in its folder or one above it."
    )
  endif()
endfunction()
