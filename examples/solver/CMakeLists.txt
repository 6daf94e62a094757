cmake_minimum_required(VERSION 3.25)
project(solver CXX)
option(SOLVER_USE_BLAS "Take dot products from the vendor's BLAS" ON)

# All the GPU glue. The sources are plain CUDA, and build for AMD as they are.
find_package(Triarch REQUIRED)
triarch_enable_gpu()
triarch_add_executable(
  solver
  SOURCES
  main.cpp
  material.cu
  stencil.cu
  vectors.cu
  statistics.cu
  SEPARABLE
  DIALECT
  CUDA
)
target_link_libraries(solver PRIVATE triarch::sort)

if(SOLVER_USE_BLAS)
  target_compile_definitions(solver PRIVATE SOLVER_USE_BLAS)
  target_link_libraries(solver PRIVATE triarch::blas)
endif()
