# As a top-level project, this folder builds against an installed libtriarch, and installs into the
# Python package.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.25...4.5)
  project(TriarchPython CXX)
  find_package(Triarch REQUIRED COMPONENTS kernels)
  # A package for other machines uses the stable ABI, which nanobind supports from Python 3.12 on.
  set(stable_abi_component OPTIONAL_COMPONENTS Development.SABIModule)
  set(stable_abi STABLE_ABI)
endif()

find_package(Python 3.9 COMPONENTS Interpreter Development.Module ${stable_abi_component})
if(NOT Python_FOUND)
  message(
    FATAL_ERROR
    "Triarch: triarch.kernels needs Python's headers, from a package such as python3-dev. "
    "Install them, or leave it out with TRIARCH_BUILD_PYTHON=OFF or -Ctriarch.kernels=off."
  )
endif()
execute_process(
  COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT
  OUTPUT_STRIP_TRAILING_WHITESPACE
  ERROR_QUIET
)
find_package(nanobind CONFIG QUIET)
if(NOT nanobind_FOUND OR nanobind_VERSION VERSION_LESS 2.10)
  message(
    FATAL_ERROR
    "Triarch: triarch.kernels needs nanobind 2.10 or newer. "
    "Run `${Python_EXECUTABLE} -m pip install --upgrade nanobind`."
  )
endif()

nanobind_add_module(triarch_python NB_DOMAIN triarch ${stable_abi} FREE_THREADED module.cpp scatter.cpp sorts.cpp view.cpp)
target_link_libraries(triarch_python PRIVATE triarch::kernels)
set_target_properties(
  triarch_python
  PROPERTIES
    OUTPUT_NAME _kernels
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/python/triarch$<0:>"
)

if(PROJECT_NAME STREQUAL "TriarchPython")
  install(TARGETS triarch_python LIBRARY DESTINATION .)
elseif(NOT SKBUILD)
  # Links to the Python sources let the build tree's `python` folder go on PYTHONPATH.
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/python/triarch")
  file(GLOB parts RELATIVE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/src/triarch/*")
  foreach(part IN LISTS parts)
    if(NOT part MATCHES "__pycache__")
      file(
        CREATE_LINK "${PROJECT_SOURCE_DIR}/src/${part}" "${PROJECT_BINARY_DIR}/python/${part}"
        SYMBOLIC
      )
    endif()
  endforeach()
endif()
