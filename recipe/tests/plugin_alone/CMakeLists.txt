cmake_minimum_required(VERSION 3.25)
project(plugin_alone NONE)

find_package(Triarch 0.1 REQUIRED)
if(NOT COMMAND triarch_add_library OR TARGET triarch::kernels)
  message(FATAL_ERROR "Expected the build plugin alone.")
endif()
