# Programs that check themselves, on NVIDIA and on AMD. See expect.hpp.
cmake_minimum_required(VERSION 3.25)
project(stated CXX)

find_package(Triarch REQUIRED)
triarch_enable_gpu()

add_compile_options(-Wall -Wno-deprecated-declarations)
foreach(name IN ITEMS driver float8 libcudacxx runtime_forms)
  triarch_add_executable(${name} SOURCES ${name}.cu DIALECT CUDA)
endforeach()
target_link_libraries(driver PRIVATE triarch::driver triarch::rtc)
