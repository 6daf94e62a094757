cmake_minimum_required(VERSION 3.25)
project(my_project CXX)

find_package(Triarch REQUIRED COMPONENTS torch)
triarch_enable_gpu()

add_library(_ops MODULE src/ops.cpp)
set_target_properties(_ops PROPERTIES PREFIX "")
triarch_target_sources(_ops src/kernel.cpp)
target_link_libraries(_ops PRIVATE triarch::torch)
install(TARGETS _ops LIBRARY DESTINATION my_project)
