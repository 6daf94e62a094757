# Waits until the whole project has been read, and then runs the commands that Python decides on.

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/plan.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/report.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/torch.cmake")

# Schedules _triarch_at_end_of_folder(). Deferring twice runs it after the project's deferred calls.
function(_triarch_watch_folder folder)
  get_directory_property(watched DIRECTORY "${folder}" _TRIARCH_WATCHED)
  if(NOT watched)
    set_property(DIRECTORY "${folder}" PROPERTY _TRIARCH_WATCHED ON)
    cmake_language(
      DEFER DIRECTORY "${folder}"
      CALL cmake_language
      DEFER
      CALL _triarch_at_end_of_folder
    )
  endif()
endfunction()

# This is a macro because it changes the folder's own variables.
macro(_triarch_at_end_of_folder)
  if(TRIARCH_BACKEND_USED)
    _triarch_drop_torchs_architectures()
  endif()
  _triarch_finish_folder()
endmacro()

function(_triarch_on_new_target)
  get_property(is_finished GLOBAL PROPERTY _TRIARCH_FINISHED SET)
  if(NOT is_finished)
    _triarch_watch_folder("${CMAKE_CURRENT_BINARY_DIR}")
  endif()
endfunction()

# Watches the folders that CMake is reading now, and each folder that later defines a target.
function(_triarch_watch_tree)
  _triarch_get(WATCHES)
  if(WATCHES OR CMAKE_SCRIPT_MODE_FILE)
    return()
  endif()
  set_property(GLOBAL PROPERTY _TRIARCH_WATCHES ON)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}")
  while(folder)
    _triarch_watch_folder("${folder}")
    get_directory_property(folder DIRECTORY "${folder}" PARENT_DIRECTORY)
  endwhile()
  variable_watch(CMAKE_FOLDER _triarch_on_new_target) # CMake reads it for every new target
endfunction()

# Reports an imported target that is not global, while its folder can still read and change it. The
# properties that Python may have to change are moved to triarch::device, which is global.
function(_triarch_report_local_import target)
  set(moved "")
  foreach(name IN ITEMS INTERFACE_COMPILE_OPTIONS INTERFACE_COMPILE_DEFINITIONS)
    get_property(is_set TARGET "${target}" PROPERTY ${name} SET)
    if(is_set)
      string(MD5 place "${CMAKE_CURRENT_BINARY_DIR} ${target} ${name}")
      set_property(TARGET "${target}" PROPERTY MOVED_${name} _TRIARCH_${place})
      list(APPEND moved MOVED_${name})
    endif()
  endforeach()
  _triarch_report_target(imported "${target}" ${moved})
  foreach(marker IN LISTS moved)
    string(REPLACE MOVED_ "" name ${marker})
    get_property(place TARGET "${target}" PROPERTY ${marker})
    get_property(value TARGET "${target}" PROPERTY ${name})
    set_property(TARGET triarch::device PROPERTY ${place} "${value}")
    set_property(
      TARGET "${target}"
      PROPERTY ${name} "$<GENEX_EVAL:$<TARGET_PROPERTY:triarch::device,${place}>>"
    )
  endforeach()
endfunction()

function(_triarch_finish_folder)
  if(CMAKE_CURRENT_BINARY_DIR STREQUAL CMAKE_BINARY_DIR)
    _triarch_finish_tree()
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY _TRIARCH_FOLDERS "${CMAKE_CURRENT_BINARY_DIR}")
  get_directory_property(targets IMPORTED_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(is_global "${target}" IMPORTED_GLOBAL)
    if(NOT is_global)
      _triarch_report_local_import("${target}")
    endif()
  endforeach()
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    _triarch_report_aliases("${target}")
  endforeach()
endfunction()

function(_triarch_finish_tree)
  set_property(GLOBAL PROPERTY _TRIARCH_FINISHED ON)
  set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/triarch")
  _triarch_get(VENDORS_LIBRARIES)
  set(
    need_a_plan
    openmp
    runtime
    ${VENDORS_LIBRARIES}
    separable
    torch
  )
  _triarch_report_project("${folder}/report.json")
  _triarch_get(BACKEND REPORT)
  # A project that links only libtriarch, or a library that was built with Triarch, needs no Python.
  if(BACKEND)
    _triarch_check_kokkos()
  else()
    string(
      REGEX REPLACE "{[^\n]*triarch::[a-z]*.,.INTERFACE_LINK_LIBRARIES[^\n]*"
      ""
      REPORT
      "${REPORT}"
    )
    list(JOIN need_a_plan "|" any)
    if(NOT REPORT MATCHES "LINK_LIBRARIES[^\n]*triarch::(${any})")
      return()
    endif()
    _triarch_find_python()
  endif()
  _triarch_get(PYTHON)
  if(PYTHON)
    _triarch_run_python(configure commands.cmake)
  else()
    # Without Python, these targets link an undefined one, so CMake fails if any of them is used.
    list(TRANSFORM need_a_plan PREPEND triarch::)
    set_property(
      TARGET ${need_a_plan}
      PROPERTY INTERFACE_LINK_LIBRARIES triarch::call_triarch_enable_gpu
    )
  endif()
endfunction()
