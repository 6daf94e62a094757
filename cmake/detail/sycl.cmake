# Enables the sycl backend in the caller's folder, as a language of Triarch's own: ICPX. CMake has
# none before 4.5, and its SYCL would have icpx link the project's programs.

list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/icpx")
enable_language(ICPX)
list(POP_FRONT CMAKE_MODULE_PATH)

# The plan's flags are here and not in the rule, as only a change of flags makes Make rebuild. Those
# of CMAKE_SYCL_FLAGS are given to each source, with those of C++.
get_property(CMAKE_ICPX_FLAGS GLOBAL PROPERTY _TRIARCH_LANGUAGE_FLAGS)
string(PREPEND CMAKE_ICPX_FLAGS "${CMAKE_SYCL_COMPILER_ARG1} ")
