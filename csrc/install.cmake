# Installs a tree that can be moved: the CMake package with its planner, the headers and libtriarch.

include(GNUInstallDirs)
# The other components are `module`, a backend's, and `python`.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME core)

# Returns the path from one folder of the installation to another.
function(_triarch_path_between from to result)
  cmake_path(ABSOLUTE_PATH from BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" NORMALIZE)
  cmake_path(ABSOLUTE_PATH to BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" NORMALIZE)
  file(RELATIVE_PATH path "${from}" "${to}")
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

# Every other part is placed by its path from the CMake package, which layout.json gives.
file(READ cmake/detail/layout.json layouts)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/detail/layout.json)
if(SKBUILD)
  set(layout wheel)
  set(package_dir cmake)
else()
  set(layout prefix)
  set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Triarch")
  _triarch_path_between("${package_dir}" "${CMAKE_INSTALL_INCLUDEDIR}" headers)
  string(REGEX REPLACE "[\"\\]" "\\\\\\0" headers "${headers}")
  string(JSON layouts SET "${layouts}" prefix headers "\"${headers}\"")
endif()
foreach(
  part
  IN
  ITEMS python presets templates recipe library
)
  string(JSON place GET "${layouts}" ${layout} ${part})
  cmake_path(SET ${part}_dir NORMALIZE "${package_dir}/${place}")
  string(REGEX REPLACE "/$" "" ${part}_dir "${${part}_dir}")
endforeach()

if(SKBUILD)
  # scikit-build-core copies the Python package and its data.
  string(JSON place GET "${layouts}" wheel headers)
  cmake_path(SET include_dir NORMALIZE "${package_dir}/${place}")
else()
  set(include_dir "${CMAKE_INSTALL_INCLUDEDIR}")
  install(DIRECTORY src/triarch/ DESTINATION "${python_dir}" PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY presets/ DESTINATION "${presets_dir}")
  install(DIRECTORY templates/ DESTINATION "${templates_dir}" PATTERN __pycache__ EXCLUDE)
  install(FILES recipe/recipe.yaml DESTINATION "${recipe_dir}")
  install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/licenses/triarch")
endif()
install(
  DIRECTORY cmake/
  DESTINATION "${package_dir}"
  PATTERN __pycache__ EXCLUDE
  PATTERN layout.json EXCLUDE
)
string(JSON own GET "${layouts}" ${layout})
file(WRITE "${PROJECT_BINARY_DIR}/layout.json" "{\"${layout}\": ${own}}\n")
install(FILES "${PROJECT_BINARY_DIR}/layout.json" DESTINATION "${package_dir}/detail")
install(DIRECTORY csrc/include/ DESTINATION "${include_dir}")

if(TARGET triarch)
  install(
    TARGETS triarch
    EXPORT TriarchKernelsTargets
    LIBRARY DESTINATION "${library_dir}"
    INCLUDES DESTINATION "${include_dir}"
  )
  install(EXPORT TriarchKernelsTargets NAMESPACE triarch:: DESTINATION "${package_dir}")

  _triarch_path_between("${library_dir}" "${include_dir}" headers_from_library)
  configure_file(csrc/triarch.pc.in triarch.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/triarch.pc" DESTINATION "${library_dir}/pkgconfig")
endif()
if(TARGET triarch_python)
  _triarch_path_between("${python_dir}" "${library_dir}" to_library)
  set_property(TARGET triarch_python PROPERTY INSTALL_RPATH "$ORIGIN/${to_library}")
  install(TARGETS triarch_python LIBRARY DESTINATION "${python_dir}" COMPONENT python)
endif()
if(TARGET triarch_${TRIARCH_BACKEND_USED})
  install(
    TARGETS triarch_${TRIARCH_BACKEND_USED}
    LIBRARY DESTINATION "${library_dir}" COMPONENT module
  )
endif()
