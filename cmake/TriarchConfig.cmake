#[=[
find_package(Triarch [COMPONENTS kernels torch])

Defines the triarch_* functions, each in a file of the same name in this folder. The component
`kernels` is libtriarch, as triarch::kernels; it needs no GPU compiler and no Python. With the
component `torch`, the plan follows the PyTorch of the project's Python, and triarch::torch has its
headers, libraries and ABI. That component also finds Python, for Python_add_library().
#]=]

if(CMAKE_VERSION VERSION_LESS 3.25)
  set(Triarch_FOUND FALSE)
  set(Triarch_NOT_FOUND_MESSAGE "Triarch needs CMake 3.25 or newer, and this is ${CMAKE_VERSION}.")
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.25...4.5)
include("${CMAKE_CURRENT_LIST_DIR}/triarch_enable_gpu.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/triarch_target_sources.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/triarch_target_grids.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/triarch_target_profile.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/triarch_add_library.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/triarch_add_executable.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/triarch_add_grid_test.cmake")
if(NOT TARGET triarch::kernels)
  include("${CMAKE_CURRENT_LIST_DIR}/TriarchKernelsTargets.cmake" OPTIONAL)
endif()
# In a conda environment this CMake package is in site-packages, and libtriarch is a separate conda
# package in the environment's prefix.
cmake_path(SET _triarch_prefix NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../../../..")
if(NOT TARGET triarch::kernels AND EXISTS "${_triarch_prefix}/conda-meta")
  include("${_triarch_prefix}/lib/cmake/Triarch/TriarchKernelsTargets.cmake" OPTIONAL)
endif()
unset(_triarch_prefix)
_triarch_declare_targets()
_triarch_watch_tree()

foreach(_triarch_component IN LISTS Triarch_FIND_COMPONENTS)
  set(Triarch_${_triarch_component}_FOUND FALSE)
  if(_triarch_component STREQUAL "torch")
    _triarch_find_torch()
  elseif(NOT _triarch_component STREQUAL "kernels")
    set(_triarch_reason "The components are 'kernels' and 'torch'.")
  elseif(TARGET triarch::kernels)
    set(Triarch_kernels_FOUND TRUE)
  else()
    string(
      CONCAT _triarch_reason
      "It comes with conda's libtriarch, `pip install .` or `cmake --install` of a Triarch build: "
      "point Triarch_DIR at that installation."
    )
  endif()
  if(Triarch_FIND_REQUIRED_${_triarch_component} AND NOT Triarch_${_triarch_component}_FOUND)
    set(Triarch_FOUND FALSE)
    set(
      Triarch_NOT_FOUND_MESSAGE
      "The Triarch in ${CMAKE_CURRENT_LIST_DIR} has no component '${_triarch_component}'. ${_triarch_reason}"
    )
  endif()
endforeach()
unset(_triarch_component)
unset(_triarch_reason)
cmake_policy(POP)
