cmake_minimum_required(VERSION 3.25)
project(device_api C CXX)

find_package(Triarch REQUIRED)
triarch_enable_gpu()

# A static library of a .cu and a .c file, in a C program.
triarch_add_library(checks STATIC SOURCES checks.cu plain.c)
target_link_libraries(checks PRIVATE triarch::sort)
set_target_properties(checks PROPERTIES CXX_STANDARD 20)
add_executable(device_api main.c)
target_link_libraries(device_api checks)
