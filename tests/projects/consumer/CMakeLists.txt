cmake_minimum_required(VERSION 3.25)
project(consumer C)

find_package(Triarch 0.1 REQUIRED COMPONENTS kernels)
add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE triarch::kernels)
