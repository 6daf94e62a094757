cmake_minimum_required(VERSION 3.25)
project(queue CXX)

find_package(Triarch REQUIRED)
triarch_enable_gpu()

triarch_add_library(queue SOURCES queue.cpp)
target_link_libraries(queue PRIVATE triarch::sort)

add_executable(queue_demo main.cpp)
target_link_libraries(queue_demo PRIVATE queue)
