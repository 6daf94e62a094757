cmake_minimum_required(VERSION 3.25)
project(my_project CXX)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
find_package(Triarch REQUIRED)
triarch_enable_gpu()

nanobind_add_module(_core src/module.cpp)
triarch_target_sources(_core src/kernel.cpp)
install(TARGETS _core LIBRARY DESTINATION my_project)
