# Programs that must print the same on NVIDIA and on AMD. ../record.py runs them on NVIDIA.
cmake_minimum_required(VERSION 3.25)
project(conformance CXX)
option(WITH_RANDOM "Build the programs that need cuRAND or hipRAND" ON)

find_package(Triarch REQUIRED)
triarch_enable_gpu()

# CUDA 13 deprecates double4 and its kin.
add_compile_definitions(__NV_NO_VECTOR_DEPRECATION_DIAG)

file(GLOB sources CONFIGURE_DEPENDS *.cu *.hip)
if(NOT WITH_RANDOM)
  list(FILTER sources EXCLUDE REGEX "/(random|generators).cu$")
endif()
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  if(source MATCHES "\\.hip$")
    triarch_add_executable(${name} SOURCES "${source}" DIALECT HIP)
  else()
    triarch_add_executable(${name} SOURCES "${source}" DIALECT CUDA)
  endif()
endforeach()

# ROCm 6 has the functions with masks only on request.
target_compile_definitions(in_hip PRIVATE HIP_ENABLE_WARP_SYNC_BUILTINS)
target_compile_definitions(beyond_a_warp PRIVATE HIP_ENABLE_WARP_SYNC_BUILTINS)
target_link_libraries(cub PRIVATE triarch::sort)
target_link_libraries(in_hip PRIVATE triarch::sort)
if(WITH_RANDOM)
  target_link_libraries(generators PRIVATE triarch::rand)
endif()
