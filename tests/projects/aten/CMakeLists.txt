cmake_minimum_required(VERSION 3.25)
project(aten CXX)
find_package(Triarch REQUIRED COMPONENTS torch)
triarch_enable_gpu()

triarch_add_library(
  reduce
  OBJECT
  SOURCES
  reduce.cu
  DIALECT
  CUDA
)
target_link_libraries(reduce PRIVATE triarch::torch)
# The stand-in for a ROCm PyTorch has no libraries, so the program takes only the objects.
triarch_add_executable(sum SOURCES main.cpp DIALECT CUDA)
target_sources(sum PRIVATE $<TARGET_OBJECTS:reduce>)

add_library(context OBJECT context.cpp)
triarch_target_sources(context DIALECT CUDA)
target_link_libraries(context PRIVATE triarch::torch)
