add_executable(triarch_sort_queue sort_queue.cpp)
triarch_target_sources(triarch_sort_queue vendor_sort.cpp)
target_link_libraries(triarch_sort_queue PRIVATE triarch::kernels triarch::sort)
target_compile_definitions(triarch_sort_queue PRIVATE BUILT_BACKEND=${built_backend})

# It fails on a wrong result, never on a time.
add_test(NAME sort_queue COMMAND triarch_sort_queue)
set_tests_properties(sort_queue PROPERTIES RUN_SERIAL ON)
