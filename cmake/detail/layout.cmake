# Reads layout.json, which gives the path of each part of Triarch relative to the CMake package. The
# file has an entry for each way of installing. `cmake --install` writes only its own entry, and
# adds the folder where it put the headers.

include_guard(GLOBAL)

function(_triarch_include_dir result)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH package)
  file(READ "${package}/detail/layout.json" layouts)
  foreach(layout IN ITEMS checkout wheel prefix)
    string(JSON place ERROR_VARIABLE absent GET "${layouts}" ${layout} headers)
    cmake_path(ABSOLUTE_PATH place BASE_DIRECTORY "${package}" NORMALIZE)
    if(NOT absent AND EXISTS "${place}/triarch/device.hpp")
      set(${result} "${place}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "Triarch: the installation at ${package} has no headers. Install it again.")
endfunction()
