# Enables the cuda backend in the caller's folder.

# A CMake that predates the architecture suffixes a and f refuses them while it enables CUDA, but
# passes them on afterwards. So they are stripped for this step only.
list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^([0-9]+)[af]" "\\1")
list(REMOVE_DUPLICATES CMAKE_CUDA_ARCHITECTURES)
_triarch_enable_language(CUDA)
get_property(CMAKE_CUDA_ARCHITECTURES GLOBAL PROPERTY _TRIARCH_CMAKE_CUDA_ARCHITECTURES)

# With Makefiles, CMake would put the include folders into a file that clangd cannot read.
set(CMAKE_CUDA_USE_RESPONSE_FILE_FOR_INCLUDES OFF)
