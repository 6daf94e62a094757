# Enables the sycl backend in the caller's folder, as a language of Triarch's own: ICPX. CMake has
# none before 4.5, and its SYCL would have icpx link the project's programs.

list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/icpx")
enable_language(ICPX)
list(POP_FRONT CMAKE_MODULE_PATH)

get_property(_triarch_runtime GLOBAL PROPERTY _TRIARCH_RUNTIME_LIBRARY)
_triarch_keep_runtime_path()
_triarch_describe_backend(LANGUAGE ICPX MODULE_FOLDER sycl LINK_LIBRARIES "${_triarch_runtime}")
unset(_triarch_runtime)
