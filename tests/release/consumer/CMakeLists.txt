# Uses each released CMake name.
cmake_minimum_required(VERSION 3.25)
project(consumer C CXX)
enable_testing()

add_subdirectory("${CHECKOUT}" triarch)
triarch_enable_gpu()

foreach(
  name
  IN
  ITEMS
    BACKEND
    ARCH
    MACHINE
    REQUIRE_GPU
    PROFILE
    PYTHON
    BUILD_KERNELS
    BUILD_BENCHMARKS
    BUILD_PYTHON
    BUILD_TESTS
    INSTALL
)
  if(NOT DEFINED CACHE{TRIARCH_${name}})
    message(FATAL_ERROR "There is no option TRIARCH_${name}.")
  endif()
endforeach()
if(NOT "${TRIARCH_BACKEND_USED}/${TRIARCH_ARCH_USED}/${TRIARCH_SORT_LIBRARY}" STREQUAL "cpu//host")
  message(FATAL_ERROR "The plan's variables are not set.")
endif()

triarch_add_library(
  device
  STATIC
  SOURCES
  device.cpp
  PROFILE
  default
  DEFAULT_GRID
  UNIFORM
  NONUNIFORM_KERNELS
  a
)
triarch_target_grids(device UNIFORM_KERNELS b)
triarch_add_grid_test(device)
target_link_libraries(device PRIVATE triarch::sort)

add_executable(wrapper)
triarch_target_sources(wrapper wrapper.cpp)
triarch_target_profile(wrapper fast-math)
target_link_libraries(wrapper PRIVATE device triarch::kernels)
add_test(NAME wrapper COMMAND wrapper)

# As a program that was compiled for the release, and runs with today's library.
add_executable(abi abi.c)
target_include_directories(abi BEFORE PRIVATE released)
target_link_libraries(abi PRIVATE triarch::kernels)
add_test(NAME abi COMMAND abi)
