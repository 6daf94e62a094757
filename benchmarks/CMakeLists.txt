triarch_add_library(triarch_vendor_sort STATIC SOURCES vendor_sort.cpp)
target_link_libraries(triarch_vendor_sort PRIVATE triarch::sort)

add_executable(triarch_sort_queue sort_queue.cpp)
target_link_libraries(
  triarch_sort_queue
  PRIVATE triarch::kernels triarch_vendor_sort triarch::device
)
target_compile_definitions(triarch_sort_queue PRIVATE BUILT_BACKEND=${built_backend})

# It fails on a wrong result, never on a time.
add_test(NAME sort_queue COMMAND triarch_sort_queue)
set_tests_properties(sort_queue PROPERTIES RUN_SERIAL ON)

# What run.py loads, and builds when it needs it.
triarch_add_library(
  triarch_peers
  MODULE
  SOURCES
  checks.cpp
  inputs.cpp
  pairs_32.cpp
  pairs_64.cpp
  pairs_float.cpp
  pairs_short.cpp
  peers.cpp
  queue_peers.cpp
  record_peers.cpp
  six_kernels.cpp
)
# On the CPU, the peer for keys alone is NumPy.
_triarch_get(MODULE_FOLDER)
if(MODULE_FOLDER)
  triarch_target_sources(triarch_peers keys_alone.cpp)
endif()
target_link_libraries(triarch_peers PRIVATE triarch::kernels triarch::sort triarch_vendor_sort)
set_target_properties(
  triarch_peers
  PROPERTIES EXCLUDE_FROM_ALL ON LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}$<0:>"
)
