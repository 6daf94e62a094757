# Enables the sycl backend in the caller's folder, as a language that Triarch defines: ICPX. CMake
# has no SYCL language before 4.5, and that one would make icpx link the project's programs.

list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/icpx")
enable_language(ICPX)
list(POP_FRONT CMAKE_MODULE_PATH)

# The plan's flags go here and not in the compile rule, because Make rebuilds only when flags
# change. CMAKE_SYCL_FLAGS is applied to each source instead, together with the C++ flags.
get_property(CMAKE_ICPX_FLAGS GLOBAL PROPERTY _TRIARCH_LANGUAGE_FLAGS)
string(PREPEND CMAKE_ICPX_FLAGS "${CMAKE_SYCL_COMPILER_ARG1} ")
