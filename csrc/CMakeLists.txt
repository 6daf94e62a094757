set(library_dir "${PROJECT_BINARY_DIR}/lib")

# The core loads a module only if both were built from the same shared headers, even between
# releases. A digest of those headers is therefore part of the build's version.
file(GLOB shared_headers support/*.hpp algorithms/*/*.hpp backends/*.hpp include/triarch/triarch.h)
set(digests "")
foreach(header IN LISTS shared_headers)
  file(SHA1 "${header}" digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA1 digest "${digests}")
string(SUBSTRING ${digest} 0 7 digest)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shared_headers})

function(_triarch_configure_library target)
  target_include_directories(${target} PRIVATE . include)
  target_compile_definitions(
    ${target}
    PRIVATE
      "TRIARCH_VERSION=\"${PROJECT_VERSION}\""
      "TRIARCH_BUILD=\"${PROJECT_VERSION}+${digest}\""
  )
  # `-z nodelete` keeps the library loaded. Unloading it would leave the modules' threads and the
  # runtimes' exit handlers without their code.
  target_link_options(
    ${target}
    PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map" LINKER:-z,nodelete
  )
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(
    ${target}
    PROPERTIES
      LIBRARY_OUTPUT_DIRECTORY "${library_dir}"
      LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map"
  )
endfunction()

add_library(
  triarch
  SHARED
  api/arguments.cpp
  api/devices.cpp
  api/energy.cpp
  api/memory.cpp
  api/modules.cpp
  api/dispatch.cpp
  api/scatter.cpp
  api/sort.cpp
  api/status.cpp
  api/vendor_runtime.cpp
  backends/cpu/backend.cpp
  backends/cpu/energy.cpp
  backends/cpu/key_sort/portable.cpp
  backends/cpu/key_sort/sort_keys.cpp
  backends/cpu/radix.cpp
  backends/cpu/scatter.cpp
  backends/cpu/sorts.cpp
)
target_compile_definitions(triarch PRIVATE TRIARCH_DEVICE_CPU=1)
# These flags let the compiler vectorise square roots and branches. Neither changes a result.
set_property(
  SOURCE backends/cpu/energy.cpp
  PROPERTY COMPILE_OPTIONS -fno-math-errno -fno-trapping-math
)
# The key sort accesses keys of any type as integers, which breaks the strict aliasing rule.
file(GLOB key_sort_sources backends/cpu/key_sort/*.cpp)
set_property(SOURCE ${key_sort_sources} PROPERTY COMPILE_OPTIONS -fno-strict-aliasing)
# The AVX2 and AVX-512 kernels are both built, and the library picks what the CPU has at run time.
if(
  CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$"
  AND CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM"
)
  target_sources(triarch PRIVATE backends/cpu/key_sort/avx2.cpp backends/cpu/key_sort/avx512.cpp)
  target_compile_definitions(triarch PRIVATE TRIARCH_HAS_X86_KERNELS)
  set_property(
    SOURCE backends/cpu/key_sort/avx2.cpp
    APPEND
    PROPERTY COMPILE_OPTIONS -mavx2 -mpopcnt
  )
  set_property(
    SOURCE backends/cpu/key_sort/avx512.cpp
    APPEND
    PROPERTY COMPILE_OPTIONS -mavx512f -mavx512bw -mavx512dq -mbmi2 -mpopcnt
  )
endif()
add_library(triarch::kernels ALIAS triarch)
_triarch_configure_library(triarch)
set_target_properties(
  triarch
  PROPERTIES EXPORT_NAME kernels SOVERSION 0 CXX_VISIBILITY_PRESET hidden
)
target_compile_features(triarch PUBLIC cxx_std_17)
target_include_directories(triarch PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
find_package(OpenMP QUIET COMPONENTS CXX)
find_package(Threads REQUIRED)
target_link_libraries(triarch PRIVATE Threads::Threads $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)

set(module triarch_${TRIARCH_BACKEND_USED})
_triarch_get(MODULE_FOLDER NONUNIFORM_GRIDS)
if(MODULE_FOLDER)
  file(GLOB module_sources CONFIGURE_DEPENDS backends/${MODULE_FOLDER}/*.cpp backends/device/*.cpp)
  triarch_add_library(${module} MODULE SOURCES ${module_sources})
  # The grid is uniform because every launch of the module has a whole number of blocks.
  triarch_target_grids(${module} DEFAULT_GRID UNIFORM)
  if(TRIARCH_BUILD_TESTS AND NONUNIFORM_GRIDS)
    triarch_add_grid_test(${module})
  endif()
  _triarch_configure_library(${module})
  target_link_libraries(${module} PRIVATE triarch::sort)
  list(JOIN TRIARCH_ARCH_USED " " built_for)
  target_compile_definitions(${module} PRIVATE "TRIARCH_BUILT_FOR=\"${built_for}\"")
  # The core links the newer libstdc++ that the module's runtime may need, because a program has
  # loaded its libstdc++ long before it loads the module.
  _triarch_get(NEWER_LIBSTDCXX)
  # A wheel's core is exempt: it must be the same for any modules, and name no path of its builder.
  if(NOT SKBUILD_STATE STREQUAL "wheel")
    target_link_libraries(triarch PUBLIC ${NEWER_LIBSTDCXX})
  endif()
  add_dependencies(triarch ${module})
endif()

include(other_vendors.cmake)

# Removes the modules that an earlier configuration of this tree left, as the core would load them.
file(GLOB stale_modules "${library_dir}/libtriarch_*.so" "${library_dir}/*/libtriarch_*.so")
foreach(backend IN ITEMS ${TRIARCH_BACKEND_USED} ${OTHER_VENDORS})
  list(FILTER stale_modules EXCLUDE REGEX "/libtriarch_${backend}\\.so$")
endforeach()
if(stale_modules)
  file(REMOVE ${stale_modules})
endif()
