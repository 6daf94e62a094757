cmake_minimum_required(VERSION 3.25)
project(offload CXX)

add_executable(offload main.cpp events.cpp)

# All the GPU glue. Every source is compiled by the project's own compiler.
find_package(Triarch REQUIRED COMPONENTS kernels)
triarch_enable_gpu()
target_link_libraries(offload PRIVATE triarch::openmp triarch::kernels)
