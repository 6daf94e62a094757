# Enables the cuda backend in the caller's folder.

# CMake would copy CUDAARCHS into the cache, where it would look like an option. NVIDIA's wheels
# keep their libraries where nvcc does not look.
get_property(_triarch_runtime GLOBAL PROPERTY _TRIARCH_RUNTIME_LIBRARY)
cmake_path(GET _triarch_runtime PARENT_PATH _triarch_runtime)
set(_triarch_architectures "$ENV{CUDAARCHS}")
set(_triarch_library_path "$ENV{LIBRARY_PATH}")
unset(ENV{CUDAARCHS})
if(_triarch_runtime MATCHES "/nvidia/cu[0-9]+/lib$")
  set(ENV{LIBRARY_PATH} "${_triarch_runtime}")
endif()
enable_language(CUDA)
set(ENV{CUDAARCHS} "${_triarch_architectures}")
set(ENV{LIBRARY_PATH} "${_triarch_library_path}")

# CMake links the runtime by itself only in a project that has enabled CUDA.
get_property(_triarch_runtime GLOBAL PROPERTY _TRIARCH_RUNTIME_LIBRARY)
_triarch_describe_backend(
  LANGUAGE CUDA
  MODULE_FOLDER cuda_hip
  EXPORTED_LIBRARIES "${_triarch_runtime}" dl rt pthread
  TARGET_PROPERTIES CUDA_ARCHITECTURES
)

unset(_triarch_runtime)
unset(_triarch_architectures)
unset(_triarch_library_path)
