cmake_minimum_required(VERSION 3.25)
project(assembly Fortran)

find_package(Triarch REQUIRED COMPONENTS kernels)

add_executable(assembly triarch.f90 assembly.f90)
target_link_libraries(assembly PRIVATE triarch::kernels)
