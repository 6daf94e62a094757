# Enables the cuda backend in the caller's folder.

# CMake would copy CUDAARCHS into the cache, where it would look like an option, and use another
# host compiler than the plan's. NVIDIA's wheels keep their libraries where nvcc does not look.
get_property(_triarch_runtime GLOBAL PROPERTY _TRIARCH_RUNTIME_LIBRARY)
set(_triarch_environment CUDAARCHS= CUDAHOSTCXX= NVCC_CCBIN=)
if(_triarch_runtime MATCHES "^(.*/nvidia/cu[0-9]+/lib)/[^/]*$")
  list(APPEND _triarch_environment "LIBRARY_PATH=${CMAKE_MATCH_1}")
endif()

# A CMake that is older than the suffixes a and f refuses them here, and passes them on later.
list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^([0-9]+)[af]" "\\1")
list(REMOVE_DUPLICATES CMAKE_CUDA_ARCHITECTURES)
_triarch_enable_language(CUDA ${_triarch_environment})
get_property(CMAKE_CUDA_ARCHITECTURES GLOBAL PROPERTY _TRIARCH_CMAKE_CUDA_ARCHITECTURES)

# CMake links the runtime by itself only in a project that has enabled CUDA.
_triarch_describe_backend(
  LANGUAGE CUDA
  MODULE_FOLDER cuda_hip
  EXPORTED_LIBRARIES "${_triarch_runtime}" dl rt pthread
  TARGET_PROPERTIES CUDA_ARCHITECTURES
)

# triarch::runtime must be the one that CMake links too.
get_property(_triarch_files GLOBAL PROPERTY _TRIARCH_FILES_runtime)
if(_triarch_files MATCHES "^[^$;]*cudart_static")
  set(_triarch_shared "$<STREQUAL:$<UPPER_CASE:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>,SHARED>")
  list(POP_FRONT _triarch_files _triarch_runtime)
  string(REGEX REPLACE "_static$" "" _triarch_dynamic "${_triarch_runtime}")
  string(REGEX REPLACE "_static\\.a$" ".so" _triarch_dynamic "${_triarch_dynamic}")
  list(PREPEND _triarch_files "$<IF:${_triarch_shared},${_triarch_dynamic},${_triarch_runtime}>")
  set_property(GLOBAL PROPERTY _TRIARCH_FILES_runtime "${_triarch_files}")
endif()

unset(_triarch_files)
unset(_triarch_shared)
unset(_triarch_dynamic)
unset(_triarch_runtime)
unset(_triarch_environment)
