cmake_minimum_required(VERSION 3.25...4.5)

include(cmake/TriarchConfigVersion.cmake)
project(Triarch VERSION ${PACKAGE_VERSION} LANGUAGES CXX)

option(TRIARCH_BUILD_KERNELS "Define libtriarch, as triarch::kernels" ON)
option(TRIARCH_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TRIARCH_BUILD_TESTS "Build the library's tests" OFF)
option(TRIARCH_BUILD_PYTHON "Build the extension behind triarch.kernels" OFF)
option(TRIARCH_INSTALL "Install Triarch" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set_property(CACHE CMAKE_BUILD_TYPE PROPERTY VALUE Release)
endif()

include(cmake/TriarchConfig.cmake)

if(TRIARCH_BUILD_KERNELS)
  set(_TRIARCH_TAKES_SEVERAL_VENDORS ${PROJECT_IS_TOP_LEVEL})
  triarch_enable_gpu()
  enable_testing()
  # In another project, the library is built only if something links it.
  if(PROJECT_IS_TOP_LEVEL OR TRIARCH_INSTALL)
    add_subdirectory(csrc)
  else()
    add_subdirectory(csrc EXCLUDE_FROM_ALL)
  endif()

  if(TRIARCH_BUILD_PYTHON)
    add_subdirectory(csrc/python)
  endif()

  string(TOUPPER "TRIARCH_BACKEND_${TRIARCH_BACKEND_USED}" built_backend)
  if(TRIARCH_BUILD_BENCHMARKS)
    add_subdirectory(benchmarks)
  endif()
  if(TRIARCH_BUILD_TESTS)
    add_subdirectory(tests/library)
  endif()
endif()

if(TRIARCH_INSTALL)
  include(csrc/install.cmake)
endif()
