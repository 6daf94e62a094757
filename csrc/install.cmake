# Installs a tree that can be moved: the CMake package with its planner, the headers and libtriarch.

include(GNUInstallDirs)
# The other components are `module`, a backend's, and `python`.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME core)
if(SKBUILD)
  # The prefix is the Python package, which is the planner.
  set(library_dir lib)
  set(include_dir include)
  set(package_dir cmake)
else()
  set(library_dir "${CMAKE_INSTALL_LIBDIR}")
  set(include_dir "${CMAKE_INSTALL_INCLUDEDIR}")
  set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Triarch")
  install(DIRECTORY src/triarch DESTINATION "${package_dir}/python" PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY presets DESTINATION "${package_dir}/python/triarch")

  cmake_path(
    ABSOLUTE_PATH package_dir
    BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}"
    OUTPUT_VARIABLE from
  )
  file(RELATIVE_PATH headers "${from}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  file(WRITE "${PROJECT_BINARY_DIR}/include.path" "${headers}")
  install(FILES "${PROJECT_BINARY_DIR}/include.path" DESTINATION "${package_dir}/detail")
  install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/licenses/triarch")
endif()

install(DIRECTORY cmake/ DESTINATION "${package_dir}" PATTERN __pycache__ EXCLUDE)
install(DIRECTORY csrc/include/ DESTINATION "${include_dir}")

if(TARGET triarch)
  install(
    TARGETS triarch
    EXPORT TriarchKernelsTargets
    LIBRARY DESTINATION "${library_dir}"
    INCLUDES DESTINATION "${include_dir}"
  )
  install(EXPORT TriarchKernelsTargets NAMESPACE triarch:: DESTINATION "${package_dir}")

  cmake_path(
    ABSOLUTE_PATH library_dir
    BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}"
    OUTPUT_VARIABLE from
  )
  cmake_path(ABSOLUTE_PATH include_dir BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" OUTPUT_VARIABLE to)
  file(RELATIVE_PATH headers_from_library "${from}" "${to}")
  configure_file(csrc/triarch.pc.in triarch.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/triarch.pc" DESTINATION "${library_dir}/pkgconfig")
endif()
if(TARGET triarch_python)
  if(SKBUILD)
    set(python_dir .)
  else()
    set(python_dir "${package_dir}/python/triarch")
  endif()
  cmake_path(ABSOLUTE_PATH library_dir BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" OUTPUT_VARIABLE to)
  cmake_path(
    ABSOLUTE_PATH python_dir
    BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}"
    NORMALIZE
    OUTPUT_VARIABLE from
  )
  file(RELATIVE_PATH to_library "${from}" "${to}")
  set_property(TARGET triarch_python PROPERTY INSTALL_RPATH "$ORIGIN/${to_library}")
  install(TARGETS triarch_python LIBRARY DESTINATION "${python_dir}" COMPONENT python)
endif()
if(TARGET triarch_${TRIARCH_BACKEND_USED})
  install(
    TARGETS triarch_${TRIARCH_BACKEND_USED}
    LIBRARY DESTINATION "${library_dir}" COMPONENT module
  )
endif()
