cmake_minimum_required(VERSION 3.25)
project(my_project CXX)

find_package(Triarch REQUIRED)
triarch_enable_gpu()

triarch_add_library(my_project_kernels STATIC SOURCES src/kernel.cpp)
target_include_directories(my_project_kernels PUBLIC src)

add_executable(my_project src/main.cpp)
target_link_libraries(my_project PRIVATE my_project_kernels)

enable_testing()
add_executable(test_axpy tests/test_axpy.cpp)
target_link_libraries(test_axpy PRIVATE my_project_kernels)
add_test(NAME axpy COMMAND test_axpy)
