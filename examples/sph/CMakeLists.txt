cmake_minimum_required(VERSION 3.25)
project(sph CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(Triarch REQUIRED COMPONENTS kernels)
triarch_enable_gpu()

add_executable(sph main.cpp)
triarch_target_sources(sph solver.cpp)
target_link_libraries(sph PRIVATE triarch::kernels)
