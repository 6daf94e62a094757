cmake_minimum_required(VERSION 3.25)
project(consumer C)

find_package(Triarch REQUIRED COMPONENTS kernels)
add_executable(consumer consumer.c)
target_link_libraries(consumer PRIVATE triarch::kernels)
