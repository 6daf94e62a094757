# Defines triarch::device, which every target with device sources links, and the vendor's libraries.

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
# is exported. Such a library brings its own runtime: see _triarch_link_runtime().
function(_triarch_declare_targets)
  if(TARGET triarch::device OR CMAKE_SCRIPT_MODE_FILE)
    return()
  endif()
  _triarch_include_dir(headers)
  foreach(
    name
    IN
    ITEMS device sort separable openmp runtime blas fft rand
  )
    add_library(triarch::${name} INTERFACE IMPORTED GLOBAL)
  endforeach()
  target_include_directories(triarch::device INTERFACE "${headers}")
  set_property(
    TARGET triarch::sort triarch::separable
    PROPERTY INTERFACE_LINK_LIBRARIES triarch::device
  )
  set_property(
    TARGET triarch::blas triarch::fft triarch::rand
    PROPERTY INTERFACE_LINK_LIBRARIES triarch::runtime
  )
endfunction()

function(_triarch_define_library name)
  _triarch_get(INCLUDE_DIRS_${name} FILES_${name} DEFINITIONS_${name})
  target_include_directories(triarch::${name} INTERFACE ${INCLUDE_DIRS_${name}})
  target_compile_definitions(triarch::${name} INTERFACE ${DEFINITIONS_${name}})
  target_link_libraries(triarch::${name} INTERFACE ${FILES_${name}})
endfunction()

function(_triarch_define_targets)
  _triarch_get(
    TARGETS_DEFINED
    BACKEND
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
  foreach(name IN ITEMS runtime blas fft rand)
    _triarch_define_library(${name})
  endforeach()
  target_link_libraries(triarch::runtime INTERFACE ${NEWER_LIBSTDCXX})
  string(TOUPPER "${BACKEND}" name)
  set_property(
    TARGET triarch::device triarch::openmp triarch::runtime
    APPEND
    PROPERTY INTERFACE_COMPILE_DEFINITIONS TRIARCH_BACKEND_IS_${name}
  )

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
  set(
    lists
    LINK_LIBRARIES
    EXPORTED_LIBRARIES
    SOURCE_FLAGS
    SEPARABLE_FLAGS
    TARGET_PROPERTIES
  )
  set(values LANGUAGE MODULE_FOLDER AT_FOLDER_END)
  cmake_parse_arguments(PARSE_ARGV 0 arg NONUNIFORM_GRIDS "${values}" "${lists}")
  foreach(name IN ITEMS NONUNIFORM_GRIDS ${values} ${lists})
    set_property(GLOBAL PROPERTY _TRIARCH_${name} "${arg_${name}}")
  endforeach()
endfunction()

# An installed library must still find a vendor's runtime that is seldom on the loader's path. A wheel
# from triarch.build is for other machines, and looks for the runtime when it is imported.
function(_triarch_keep_runtime_path)
  _triarch_get(PLAN_FILE)
  if(
    NOT DEFINED CMAKE_INSTALL_RPATH_USE_LINK_PATH
    AND NOT (PLAN_FILE AND SKBUILD_STATE STREQUAL "wheel")
  )
    set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON PARENT_SCOPE)
  endif()
endfunction()

# The vendors' headers name their own files in assertions, which would put this machine's paths into
# the binaries.
function(_triarch_flags_for_no_paths result)
  _triarch_get(INCLUDE_DIRS_runtime SORT_INCLUDE_DIRS)
  set(folders ${INCLUDE_DIRS_runtime} ${SORT_INCLUDE_DIRS})
  list(REMOVE_DUPLICATES folders)
  list(TRANSFORM folders REPLACE "^(.+)$" "-fmacro-prefix-map=\\1=include")
  set(${result} "${folders}" PARENT_SCOPE)
endfunction()
