cmake_minimum_required(VERSION 3.25)
project(transport CXX)

add_executable(transport main.cpp)

# All the GPU glue:
find_package(Triarch REQUIRED COMPONENTS kernels)
triarch_enable_gpu()
triarch_target_sources(transport events.cpp)
target_link_libraries(transport PRIVATE triarch::kernels)
