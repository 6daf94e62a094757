cmake_minimum_required(VERSION 3.25)
project(saxpy CXX)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
find_package(Triarch REQUIRED)
triarch_enable_gpu()

nanobind_add_module(_saxpy module.cpp)
triarch_target_sources(_saxpy kernel.cpp)
install(TARGETS _saxpy LIBRARY DESTINATION saxpy)
