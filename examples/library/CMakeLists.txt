cmake_minimum_required(VERSION 3.25)
project(Median CXX)

find_package(Triarch REQUIRED)
triarch_enable_gpu()

triarch_add_library(median SOURCES median.cpp)
target_link_libraries(median PRIVATE triarch::sort)
target_sources(median PUBLIC FILE_SET HEADERS FILES median.hpp)

install(TARGETS median EXPORT MedianTargets FILE_SET HEADERS)
install(EXPORT MedianTargets NAMESPACE median:: DESTINATION lib/cmake/Median)
install(FILES MedianConfig.cmake DESTINATION lib/cmake/Median)
