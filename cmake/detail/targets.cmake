# Defines triarch::device, which every target with device sources links, and triarch::sort.

include_guard(GLOBAL)

function(_triarch_include_dir result)
  # A checkout, a wheel, and an installed tree, which records where its headers went.
  set(package "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/..")
  set(places ../csrc/include ../include)
  if(EXISTS "${package}/detail/include.path")
    file(READ "${package}/detail/include.path" places)
  endif()
  foreach(place IN LISTS places)
    cmake_path(ABSOLUTE_PATH place BASE_DIRECTORY "${package}" NORMALIZE)
    if(EXISTS "${place}/triarch/device.hpp")
      set(${result} "${place}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "Triarch: the installation at ${package} has no headers. Install it again.")
endfunction()

# They exist without a plan too, as a static library that was built with Triarch names them when it
# is exported. Such a library brings its own runtime: see triarch_target_sources().
function(_triarch_declare_targets)
  if(TARGET triarch::device OR CMAKE_SCRIPT_MODE_FILE)
    return()
  endif()
  _triarch_include_dir(headers)
  add_library(triarch::device INTERFACE IMPORTED GLOBAL)
  target_include_directories(triarch::device INTERFACE "${headers}")
  add_library(triarch::sort INTERFACE IMPORTED GLOBAL)
  target_link_libraries(triarch::sort INTERFACE triarch::device)
endfunction()

function(_triarch_define_targets)
  _triarch_get(
    TARGETS_DEFINED
    LANGUAGE
    LINK_LIBRARIES
    NEWER_LIBSTDCXX
    SORT_INCLUDE_DIRS
  )
  if(TARGETS_DEFINED)
    return()
  endif()
  set_property(GLOBAL PROPERTY _TRIARCH_TARGETS_DEFINED ON)
  target_link_libraries(triarch::device INTERFACE ${LINK_LIBRARIES} ${NEWER_LIBSTDCXX})

  # The vendors' own targets would put device flags on host sources, and the libraries are headers.
  # As an option too, since CMake leaves out a folder that the compiler searches, however late.
  foreach(folder IN LISTS SORT_INCLUDE_DIRS)
    target_include_directories(
      triarch::sort
      INTERFACE "$<$<COMPILE_LANGUAGE:${LANGUAGE}>:${folder}>"
    )
    target_compile_options(
      triarch::sort
      INTERFACE "$<$<COMPILE_LANGUAGE:${LANGUAGE}>:-isystem${folder}>"
    )
  endforeach()
endfunction()

# Each backend's file calls this to say how device sources are built. MODULE_FOLDER is where in
# csrc/backends its part of libtriarch is. AT_FOLDER_END is a macro for folders with such sources.
function(_triarch_describe_backend)
  set(lists LINK_LIBRARIES EXPORTED_LIBRARIES SOURCE_FLAGS TARGET_PROPERTIES)
  set(values LANGUAGE MODULE_FOLDER AT_FOLDER_END)
  cmake_parse_arguments(PARSE_ARGV 0 arg NONUNIFORM_GRIDS "${values}" "${lists}")
  foreach(name IN ITEMS NONUNIFORM_GRIDS ${values} ${lists})
    set_property(GLOBAL PROPERTY _TRIARCH_${name} "${arg_${name}}")
  endforeach()
endfunction()

# An installed library must still find a vendor's runtime that is seldom on the loader's path.
function(_triarch_keep_runtime_path)
  if(NOT DEFINED CMAKE_INSTALL_RPATH_USE_LINK_PATH)
    set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON PARENT_SCOPE)
  endif()
endfunction()
