cmake_minimum_required(VERSION 3.25)
project(grids CXX)

# Without optimisation, a file with kernels of both kinds is built for any grid.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(Triarch REQUIRED)
triarch_enable_gpu()
if(NOT TRIARCH_BACKEND_USED MATCHES "^(hip|cuda)$")
  message(FATAL_ERROR "This example has __global__ kernels. Set TRIARCH_ARCH, as to gfx942.")
endif()

triarch_add_library(
  field
  SOURCES
  field.cpp
  DEFAULT_GRID
  UNIFORM
  NONUNIFORM_KERNELS
  field::scale_tail
)

add_executable(field_demo main.cpp)
target_link_libraries(field_demo PRIVATE field)

enable_testing()
triarch_add_grid_test(field)
