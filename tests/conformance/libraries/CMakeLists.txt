# What Triarch passes on to ROCm's libraries and textures, which cannot run on the emulator.
cmake_minimum_required(VERSION 3.25)
project(libraries C CXX)

find_package(Triarch REQUIRED)
triarch_enable_gpu()

# The callees are in plain HIP, and print what they are given.
add_library(callees STATIC callees.cpp)
target_link_libraries(callees PRIVATE triarch::runtime)

triarch_add_executable(blas SOURCES blas.c DIALECT CUDA)
triarch_add_executable(fft SOURCES fft.cpp DIALECT CUDA)
triarch_add_executable(solver SOURCES solver.c DIALECT CUDA)
target_link_libraries(solver PRIVATE callees)
target_link_libraries(blas PRIVATE callees)
target_link_libraries(fft PRIVATE callees)

triarch_add_library(
  only_compiled
  STATIC
  SOURCES
  only_compiled.cu
  DIALECT
  CUDA
)

# Neither has a device source, and only the program links cuRAND.
triarch_add_library(
  draws
  STATIC
  SOURCES
  draws.c
  DIALECT
  CUDA
)
add_executable(print_draws print_draws.c)
target_link_libraries(print_draws PRIVATE draws triarch::rand)
